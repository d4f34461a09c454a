"""The part of teaching that runs beside the stages."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from importlib.resources import files

from factwalk.core.lessons import Lesson
from factwalk.core.parse import Sentence
from factwalk.core.schema import RelationType, Schema
from factwalk.core.stages import Extractor, Grounder, Parser, Task
from factwalk.teach.answers import LISTS
from factwalk.teach.asking import candidates_of, choose
from factwalk.teach.learning import learn
from factwalk.teach.reading import Reader, Seen
from factwalk.teach.views import KnownPair, Round

_UNTAUGHT = dict.fromkeys(LISTS, ())


class Tutor:
    """Turns a schema's sentences into weights for the model at hand, and thinks of what to ask next."""

    def __init__(self, parser: Parser, extractor: Extractor, grounder: Grounder) -> None:
        self._reader = Reader(parser, extractor, grounder)
        self._lesson = lru_cache(256)(self._learn)
        self.prepared = lru_cache(16)(self._prepare)
        """A task as the stages need it: each taught relation has a lesson, in place of its row of glosses."""

    def ask(
        self,
        relation: RelationType,
        sentences: Sequence[Sentence],
        pairs: Sequence[KnownPair],
        skipped: Collection[str],
        size: int,
    ) -> Round:
        """The most informative questions about some parsed sentences."""
        accepted, rejected = self._reader.examples(relation.examples), self._reader.examples(relation.counterexamples)
        lesson = self._lesson(relation) if any(accepted) else None
        # Without its answers the relation stays the same from round to round, so that sentences are read only once.
        described = Schema(name="teaching", relations=(relation.model_copy(update=_UNTAUGHT | {"inverse": None}),))
        candidates = candidates_of(relation, lesson, self._reader.sentences(sentences, None if lesson else described))
        questions = choose(relation, candidates, [pair for pair in rejected if pair], pairs, set(skipped), size)
        lost = [example for example, pair in zip(relation.examples, accepted, strict=True) if not pair]
        notices = [f"Its ends are not both names, terms, dates or numbers, so this teaches little: {e}" for e in lost]
        return Round(relation=relation, questions=questions, notices=notices)

    def _prepare(self, task: Task) -> Task:
        assert isinstance(task.target, Schema)
        relations = task.target.relations
        lessons = tuple(self._lesson(relation) for relation in relations if relation.taught)
        rest = tuple(self._left_to_the_index(relation) if relation.taught else relation for relation in relations)
        return task.model_copy(
            update={"target": task.target.model_copy(update={"relations": rest}), "lessons": lessons}
        )

    def _left_to_the_index(self, relation: RelationType) -> RelationType:
        """One with no example to learn from is still found by its description."""
        learned = any(self._reader.examples(relation.examples))
        return relation.model_copy(update=_UNTAUGHT | {"offered": False} if learned else {})

    def _learn(self, relation: RelationType) -> Lesson:
        accepted, rejected = self._reader.examples(relation.examples), self._reader.examples(relation.counterexamples)
        return learn(relation, list(filter(None, accepted)), list(filter(None, rejected)), self._background)

    @cached_property
    def _background(self) -> list[Seen]:
        lines = files("factwalk.teach").joinpath("background.txt").read_text("utf-8").splitlines()
        texts = self._reader.texts([line for line in lines if not line.startswith("#")])
        return [seen for text in texts for seen in text]
