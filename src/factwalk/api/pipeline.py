"""The way of a batch through the three stages: the same in the caller's process, in a worker, and over HTTP."""

import pkgutil
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from factwalk.core.assembly import assemble
from factwalk.core.batching import batches
from factwalk.core.document import Document
from factwalk.core.facts import Facts
from factwalk.core.parse import Parse, Sentence
from factwalk.core.result import Result
from factwalk.core.stages import Extractor, Grounder, Parser, Task
from factwalk.core.tracing import trace
from factwalk.kb.enrichment import enrich
from factwalk.kb.packing import pack_parse
from factwalk.serving.metrics import timed

if TYPE_CHECKING:
    from factwalk.teach.tutor import Tutor

SLICE_TOKENS = 8_000
"""Bounds the candidates held at once, and the size of a request to a service, however long the document.

A usual batch is one slice, and so one call to each service.
"""


class Reading(NamedTuple):
    """What the stages made of a document."""

    result: Result
    parse: bytes
    """Packed for the store, so that no other process holds its objects. Empty where it will not be stored."""


class Pipeline:
    """Documents to results. A stage is an object, the address of its service, or None for the built-in one."""

    def __init__(
        self, parser: Parser | str | None, extractor: Extractor | str | None, grounder: Grounder | str | None
    ) -> None:
        self.parser: Parser = _stage("parser", parser)
        self.extractor: Extractor = _stage("extractor", extractor)
        self.grounder: Grounder = _stage("grounder", grounder)

    def __call__(self, documents: list[Document], task: Task, keep_parses: bool) -> list[Reading]:
        """One reading for each document, with its links and what follows from it alone."""
        with timed("parser"):
            parses = self.parser.parse(documents)
        packed = [pack_parse(parse) if keep_parses else b"" for parse in parses]
        return list(map(Reading, self.results(documents, parses, task), packed))

    @cached_property
    def tutor(self) -> "Tutor":
        """What learns a schema's taught relations, with these stages."""
        from factwalk.teach.tutor import Tutor

        return Tutor(self.parser, self.extractor, self.grounder)

    def results(self, documents: list[Document], parses: list[Parse], task: Task) -> list[Result]:
        """The way from the parser onwards."""
        custom = () if isinstance(task.target, str) or task.method == "paper" else task.target.relations
        asked = self.tutor.prepared(task) if any(relation.taught for relation in custom) else task
        facts = self._facts((sentence for parse in parses for sentence in parse.sentences), asked)
        stated = [assemble(parse, [next(facts) for _ in parse.sentences], task) for parse in parses]
        return list(map(trace, documents, parses, map(partial(enrich, task=task), documents, parses, stated)))

    def _facts(self, sentences: Iterable[Sentence], task: Task) -> Iterator[Facts]:
        for part in batches(sentences, lambda sentence: len(sentence.words), SLICE_TOKENS):
            with timed("extractor"):
                candidates = self.extractor.extract(part, task)
            with timed("grounder"):
                facts = self.grounder.ground(part, candidates, task)
            yield from facts


def _stage(name: str, given: object) -> Any:
    """A stage is imported only to run it here, so a gateway that calls services needs none of their libraries."""
    if isinstance(given, str):
        from factwalk.transport.client import Remote

        return Remote(name, given)
    return given or pkgutil.resolve_name(f"factwalk.{name}:{name.title()}")()
