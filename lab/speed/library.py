"""factwalk and stock spaCy in this process. They take turns, so that a busy machine slows both alike."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import spacy

from factwalk.api import Document, Factwalk, Failure, Result, Schema
from factwalk.core import limits
from factwalk.core.batching import chunks
from factwalk.core.schema_files import resolve
from factwalk.core.spacy_model import model_path
from factwalk.extractor import Extractor
from factwalk.grounder import Grounder
from factwalk.parser import Parser
from lab.speed.texts import OPENING
from lab.speed.timing import cost_of

BATCH_SIZES = (8, 32, 128)
TURN = max(BATCH_SIZES)
REST = "linking, inference and the rest"
SCHEMA_SIZES = 15, 2000


class Race(NamedTuple):
    """CPU seconds over the same documents. Tokens are spaCy's, for both."""

    documents: int
    tokens: int
    batch_size: int
    stock: float
    stages: dict[str, float]

    @property
    def ours(self) -> float:
        """From text to results."""
        return sum(self.stages.values())


class _Timed:
    """A stage that adds up the CPU time of its calls."""

    def __init__(self, stage: object, name: str, seconds: Counter[str]) -> None:
        self._stage, self._name, self._seconds = stage, name, seconds

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            start = time.process_time()
            answer = getattr(self._stage, method)(*arguments)
            self._seconds[self._name] += time.process_time() - start
            return answer

        return call


class Library:
    """Both, loaded and warm."""

    def __init__(self) -> None:
        self._seconds = Counter[str]()
        stages = {"parser": Parser(), "extractor": Extractor(), "grounder": Grounder()}
        self._factwalk = Factwalk(**{name: _Timed(stage, name, self._seconds) for name, stage in stages.items()})
        self._factwalk.extract(OPENING)
        self.nlp = spacy.load(model_path())
        self.nlp.max_length = limits.DOCUMENT_CHARACTERS
        self.nlp(OPENING)
        gc.freeze()  # Or each would pay for the collector's walks through the other's models.

    def results(self, documents: list[Document], **options: Any) -> Iterator[Result]:
        """A failure would pass for speed, so it is raised."""
        for outcome in self._factwalk.stream(documents, **options):
            if isinstance(outcome, Failure):
                raise outcome.error.exception()
            yield outcome

    def race(self, documents: list[Document]) -> Race:
        """spaCy's batch size is the best on the first turn's documents."""
        size = self._best_batch_size([document.text for document in documents[:TURN]])
        self._seconds.clear()
        tokens = stock = ours = 0
        for turn in chunks(documents, TURN):
            count, seconds = self._stock([document.text for document in turn], size)
            tokens, stock, ours = tokens + count, stock + seconds, ours + self.seconds(turn)
        return Race(len(documents), tokens, size, stock, {**self._seconds, REST: ours - self._seconds.total()})

    def schema_seconds(self, documents: list[Document]) -> dict[int, float]:
        """By the size of a custom schema. Its one embedding is not timed, nor is the first sight of each word."""
        schemas, seconds = {size: _schema(size) for size in SCHEMA_SIZES}, dict.fromkeys(SCHEMA_SIZES, 0.0)
        for schema in schemas.values():
            self.seconds(documents, schema=schema)
        for turn in chunks(documents, 32):
            for size, schema in schemas.items():
                seconds[size] += self.seconds(turn, schema=schema)
        return seconds

    def _best_batch_size(self, texts: list[str]) -> int:
        sizes = sorted({min(size, len(texts)) for size in BATCH_SIZES})
        if len(sizes) == 1:
            return sizes[0]
        list(map(self.nlp.tokenizer, texts))  # The first size would pay for each new word.
        return min(sizes, key=lambda size: self._stock(texts, size)[1])

    def _stock(self, texts: list[str], size: int) -> tuple[int, float]:
        start = time.process_time()
        return sum(map(len, self.nlp.pipe(texts, batch_size=size))), time.process_time() - start

    def seconds(self, documents: list[Document], **options: Any) -> float:
        """The CPU time of their results."""
        return cost_of(lambda: sum(1 for _ in self.results(documents, **options))).cpu


def _schema(size: int) -> Schema:
    """Wikidata's most used properties as a user would write them, with those that prose states first."""
    ranked = sorted(resolve("wikidata").relations, key=lambda relation: (not relation.offered, -relation.uses))
    told = {"name", "description", "aliases", "subject", "object"}
    return Schema(name=f"most-used-{size}", relations=[each.model_dump(include=told) for each in ranked[:size]])
