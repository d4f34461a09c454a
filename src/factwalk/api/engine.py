"""The public class: the stages and the knowledge base, together."""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import chain, groupby
from os import PathLike, fspath
from typing import TYPE_CHECKING, Unpack

from factwalk.api.gathering import Gathering
from factwalk.api.inputs import Source, documents_of
from factwalk.api.options import Keywords, Options, options_of
from factwalk.api.pipeline import Pipeline
from factwalk.api.reader import Outcomes, Reader
from factwalk.api.runner import Item, Runner, characters_of, isolated
from factwalk.api.version import model_version, own_stages
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, BadSchemaError
from factwalk.core.problem import Failure
from factwalk.core.result import Result
from factwalk.core.schema import Schema
from factwalk.core.schema_files import BUILT_IN, resolve
from factwalk.core.stages import Extractor, Grounder, Parser, Task
from factwalk.kb.views import Extraction
from factwalk.serving.metrics import timed
from factwalk.serving.resources import collecting_seldom

if TYPE_CHECKING:
    from factwalk.api.teaching import Teacher
    from factwalk.kb.store import KnowledgeBase
    from factwalk.transport.client import Remote


class Factwalk(Reader):
    """Reads documents and, given a database, gathers their facts there. Any thread may use it.

    Args:
        db: A SQLite file or a PostgreSQL URL. Without one nothing is stored.
        workers: How many processes run the stages. With none they run in this one.
        parser, extractor, grounder: The address of a stage's service, or an object to use in its place.
    """

    def __init__(
        self,
        db: str | PathLike[str] | None = None,
        *,
        workers: int = 0,
        parser: Parser | str | None = None,
        extractor: Extractor | str | None = None,
        grounder: Grounder | str | None = None,
    ) -> None:
        if workers < 0:
            raise BadInputError("workers: use 0 or more.")
        self._stages = {"parser": parser, "extractor": extractor, "grounder": grounder}
        self._own_stages = own_stages(self._stages.values())
        self.workers = workers
        calls_out = any(isinstance(stage, str) for stage in self._stages.values())
        build = partial(Pipeline, parser, extractor, grounder)
        self._runner = Runner(build, workers, calls_out, built_in=not self._own_stages)
        self._kb = None if db is None else _open(fspath(db))
        self._storing: Gathering[Extraction | Failure, Result | Failure] = Gathering(
            partial(isolated, partial(self._kept, store=True)), self._runner.place.has_queue
        )

    @property
    def kb(self) -> "KnowledgeBase":
        """The knowledge base, to query, correct and export."""
        if self._kb is None:
            raise BadInputError("There is no knowledge base. Name one: Factwalk('facts.db').")
        return self._kb

    @cached_property
    def teacher(self) -> "Teacher":
        """Teaches relations from the stored documents, and applies schemas to them."""
        from factwalk.api.teaching import Teacher

        return Teacher(self, self._runner, model_version(self._own_stages))

    def stream(self, documents: Source | Iterable[Source], **options: Unpack[Keywords]) -> Outcomes:
        """A result or a failure for each document, in order, as they are done. Each is stored before it is given.

        What the store already has is given from there, so a run that was cut short goes on where it stopped.
        """
        chosen = options_of(options)
        return self._outcomes(documents_of(documents), self.task(chosen), chosen.store, resume=not self._own_stages)

    def run(self, items: Iterable[Item], options: Options) -> Outcomes:
        """What `stream` does, for input that is already checked. Nothing given here is ever taken for a path."""
        return self._outcomes(items, self.task(options), options.store)

    def task(self, options: Options) -> Task:
        """What the options ask of the stages."""
        return Task(
            target=self.target(options.target),
            method=options.method,
            min_confidence=options.min_confidence,
            unasserted=options.unasserted,
        )

    def reextract(self) -> Outcomes:
        """Extracts again, as each was first asked for, what another model or an older reference KB extracted."""
        for task, outdated in groupby(self.kb.outdated(model_version(self._own_stages)), lambda pair: pair[1]):
            yield from self._outcomes((document for document, _ in outdated), task, store=True)

    def target(self, schema: str | Schema) -> str | Schema:
        """A built-in schema's name as it is; a stored schema's name as that schema."""
        if isinstance(schema, Schema):
            return resolve(schema)
        if schema in BUILT_IN:
            return schema
        if self._kb and (stored := self._kb.schema(schema)):
            return stored
        raise BadSchemaError(f"No schema is named {schema[:200]!r}. The built-in ones are {', '.join(BUILT_IN)}.")

    def start(self) -> None:
        """Loads the models now, and not for the first document."""
        self._runner.place.start()

    def check(self) -> None:
        """Raises UnavailableError unless the store and each stage's service answer."""
        if self._kb:
            self._kb.ping()
        for service in self._services:
            service.check()

    def close(self) -> None:
        """Ends the workers and lets go of the database."""
        self._runner.place.close()
        if self._kb:
            self._kb.close()

    @cached_property
    def _services(self) -> list["Remote"]:
        from factwalk.transport.client import Remote

        return [Remote(name, stage) for name, stage in self._stages.items() if isinstance(stage, str)]

    def _outcomes(self, items: Iterable[Item], task: Task, store: bool, resume: bool = False) -> Outcomes:
        if self._kb is None:
            results = partial(isolated, partial(self._results, task=task))
            return chain.from_iterable(self._runner.each_batch(results, items))
        extractions = partial(self._resumed if resume else self.extractions, task=task)
        extracted = self._runner.each_batch(partial(isolated, extractions), items)
        # Stored here and not by the threads that wait on workers, so that of two texts with one id the later stays.
        if store:
            return chain.from_iterable(self._storing(batch, sum(map(characters_of, batch))) for batch in extracted)
        return chain.from_iterable(isolated(partial(self._kept, store=False), batch) for batch in extracted)

    def _results(self, documents: list[Document], task: Task) -> list[Result]:
        return [reading.result for reading in self._runner.read(documents, task, keep_parses=False)]

    def extractions(self, documents: list[Document], task: Task) -> list[Extraction]:
        """One batch through the stages, all or none, for a caller that links and stores it itself."""
        readings = self._runner.read(self.kb.with_known_names(documents), task, keep_parses=True)
        return [
            Extraction(document, parse, result, task, model_version(self._own_stages))
            for document, (result, parse) in zip(documents, readings, strict=True)
        ]

    def _resumed(self, documents: list[Document], task: Task) -> list[Extraction]:
        stored = self.kb.finished(documents, task, model_version(self._own_stages))
        rest = [document for document, extraction in zip(documents, stored, strict=True) if not extraction]
        fresh = iter(self.extractions(rest, task) if rest else ())
        return [extraction or next(fresh) for extraction in stored]

    def _kept(self, extractions: list[Extraction], store: bool) -> list[Result]:
        with timed("store"), collecting_seldom():
            self.kb.link(extractions)
            if store:
                self.kb.put(extractions)
        return [extraction.result for extraction in extractions]


def _open(db: str) -> "KnowledgeBase":
    from factwalk.kb.store import KnowledgeBase  # Without a store, SQLAlchemy is never loaded.

    return KnowledgeBase(db)
