"""The way of a batch through the three stages: the same in the caller's process, in a worker, and over HTTP."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from factwalk.core.assembly import assemble
from factwalk.core.document import Document
from factwalk.core.facts import Facts
from factwalk.core.parse import Parse, Sentence
from factwalk.core.result import Result
from factwalk.core.stages import Extractor, Grounder, Parser, Task
from factwalk.core.tracing import trace
from factwalk.kb.enrichment import enrich

SLICE_TOKENS = 4_000
"""Bounds the candidates held at once, and the size of a request to a service, however long the document."""

Item = TypeVar("Item")


class Reading(NamedTuple):
    """What the stages made of a document."""

    result: Result
    parse: Parse | None
    """Only where it will be stored: it is most of the cost of an answer from a worker."""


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
        parses = self.parser.parse(documents)
        facts = self._facts((sentence for parse in parses for sentence in parse.sentences), task)
        readings = []
        for document, parse in zip(documents, parses, strict=True):
            stated = assemble(parse, [next(facts) for _ in parse.sentences], task)
            result = trace(document, parse, enrich(document, parse, stated, task))
            readings.append(Reading(result, parse if keep_parses else None))
        return readings

    def _facts(self, sentences: Iterable[Sentence], task: Task) -> Iterator[Facts]:
        for part in batches(sentences, lambda sentence: len(sentence.words), SLICE_TOKENS):
            yield from self.grounder.ground(part, self.extractor.extract(part, task), task)


def batches(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """The items in order, in lists whose sizes add up to `most` or less. A larger item goes alone."""
    batch: list[Item] = []
    total = 0
    for item in items:
        total += size(item)
        if batch and total > most:
            yield batch
            batch, total = [], size(item)
        batch.append(item)
    if batch:
        yield batch


def _stage(name: str, given: object) -> Any:
    """A stage is imported only to run it here, so a gateway that calls services needs none of their libraries."""
    if isinstance(given, str):
        from factwalk.transport.client import Remote

        return Remote(name, given)
    return given or pkgutil.resolve_name(f"factwalk.{name}:{name.title()}")()
