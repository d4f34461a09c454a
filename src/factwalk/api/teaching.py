"""Teaching relations from the stored documents, and applying what was taught."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from factwalk.api.pipeline import Pipeline
from factwalk.api.runner import Runner, batched, isolated
from factwalk.core.document import Document
from factwalk.core.parse import Parse, Sentence
from factwalk.core.problem import Failure
from factwalk.core.result import Result
from factwalk.core.schema import RelationType, Schema
from factwalk.core.stages import Task
from factwalk.kb.corpus import Corpus, Parsed
from factwalk.kb.views import Extraction, Paging
from factwalk.teach import explaining
from factwalk.teach.answers import relation_in, taught
from factwalk.teach.marking import Offsets
from factwalk.teach.search import shortlist
from factwalk.teach.views import QUESTIONS, Answer, Explanation, KnownPair, Round

if TYPE_CHECKING:
    from factwalk.api.engine import Factwalk

DOCUMENTS_AT_ONCE = 50


class Teacher:
    """Asks about the stored documents, none of which is parsed again. It is `Factwalk.teacher`."""

    def __init__(self, factwalk: "Factwalk", runner: Runner, model: str) -> None:
        self._factwalk, self._runner, self._model = factwalk, runner, model
        self.corpus = Corpus(factwalk.kb.database)

    def note(self, schema: str, relation: RelationType, answers: Iterable[Answer] = ()) -> RelationType:
        """Defines or extends a relation of a stored schema, which is made if need be, and returns the relation."""
        changed = self.corpus.change_schema(schema, lambda stored: taught(stored, schema, relation, answers))
        return relation_in(changed, relation.name)

    def ask(
        self,
        relation: RelationType,
        pairs: Sequence[KnownPair] = (),
        skipped: Collection[str] = (),
        size: int = QUESTIONS,
    ) -> Round:
        """The next questions. `skipped` holds the keys of questions that are not to come again."""
        if not size:
            return Round(relation=relation, questions=[], notices=[])
        sentences = shortlist(self.corpus, relation, pairs)
        characters = sum(len(sentence.text) for sentence in sentences)
        asked = self._runner.call(_ask, relation, sentences, pairs, skipped, size, characters=characters)
        if not sentences:
            asked.notices.append("There is nothing to ask about. Store some documents of your field first.")
        return asked

    def apply(self, schema: str | Schema) -> Iterator[Result | Failure]:
        """Reads every stored document in a schema, and stores and gives each result."""
        paging: Paging | None = Paging(limit=DOCUMENTS_AT_ONCE)
        while paging:
            outcomes, cursor = self.apply_to_page(schema, paging)
            yield from outcomes
            paging = Paging(cursor=cursor, limit=DOCUMENTS_AT_ONCE) if cursor else None

    def apply_to_page(self, schema: str | Schema, paging: Paging) -> tuple[list[Result | Failure], str | None]:
        """The same for one page of the documents, with the cursor of the next."""
        task = Task(target=self._factwalk.target(schema))
        page, cursor = self.corpus.page(paging)
        restate = partial(self._restate, {parsed.document.id: parsed for parsed in page}, task)
        batches = batched(parsed.document for parsed in page)
        return [outcome for batch in batches for outcome in isolated(restate, batch)], cursor

    def explain(self, document: str, subject: Offsets, object_: Offsets) -> Explanation:
        """The tree and the walk's weights behind two spans of a stored document."""
        sentence = explaining.sentence_with(self._factwalk.kb.parse(document), subject, object_)
        return self._runner.call(_explain, sentence, subject, object_, characters=len(sentence.text))

    def explain_text(self, document: Document, subject: Offsets, object_: Offsets) -> Explanation:
        """The same for a text that is not stored."""
        return self._runner.call(_parse_and_explain, document, subject, object_, characters=len(document.text))

    def _restate(self, stored: dict[str, Parsed], task: Task, documents: list[Document]) -> list[Result]:
        batch = [stored[document.id] for document in documents]
        characters = sum(len(document.text) for document in documents)
        results = self._runner.call(_read, documents, [each.parse for each in batch], task, characters=characters)
        # A result from an older parse takes that parse's version, so that `reextract` still finds it out of date.
        extractions = [
            Extraction(document, parse, result, task, self._model if self._model in models else min(models))
            for (document, parse, models), result in zip(batch, results, strict=True)
        ]
        self._factwalk.kb.link(extractions)
        self.corpus.restate(extractions)
        return results


# These run wherever the pipeline does.


def _ask(
    pipeline: Pipeline,
    relation: RelationType,
    sentences: list[Sentence],
    pairs: Sequence[KnownPair],
    skipped: Collection[str],
    size: int,
) -> Round:
    return pipeline.tutor.ask(relation, sentences, pairs, skipped, size)


def _read(pipeline: Pipeline, documents: list[Document], parses: list[Parse], task: Task) -> list[Result]:
    return pipeline.results(documents, parses, task)


def _explain(pipeline: Pipeline, sentence: Sentence, subject: Offsets, object_: Offsets) -> Explanation:
    return explaining.explain(pipeline.extractor, sentence, subject, object_)


def _parse_and_explain(pipeline: Pipeline, document: Document, subject: Offsets, object_: Offsets) -> Explanation:
    (parse,) = pipeline.parser.parse([document])
    return _explain(pipeline, explaining.sentence_with(parse, subject, object_), subject, object_)
