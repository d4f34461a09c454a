"""Has the stages read sentences for teaching, and remembers what they said from one round to the next."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from factwalk.core.batching import chunks
from factwalk.core.document import Document
from factwalk.core.facts import Statement
from factwalk.core.lessons import Vectors
from factwalk.core.parse import Sentence
from factwalk.core.schema import Schema, parse_example
from factwalk.core.stages import Extractor, Grounder, Parser, Task
from factwalk.teach.marking import nearest_pair

SLICE = 50
"""Sentences in one call. Their vectors make a large answer."""
REMEMBERED = 700
"""Sentences from the store, and as many examples: some 100 MB at most."""

_ONLY_VECTORS = Task(target="business", min_confidence=1, vectors=True)

Value = TypeVar("Value")


class Seen(NamedTuple):
    """A sentence with at least one pair, as the stages see it."""

    sentence: Sentence
    vectors: Vectors
    patterns: dict[tuple[int, int], str]
    statements: list[Statement]


class Located(NamedTuple):
    """One directed pair of a sentence."""

    seen: Seen
    row: int

    @property
    def pattern(self) -> str | None:
        """The shortest dependency path between its ends."""
        subject, object_ = self.seen.vectors.ends[self.row].tolist()
        return self.seen.patterns.get((subject, object_))


class Reader:
    """The three stages, asked for vectors and patterns."""

    def __init__(self, parser: Parser, extractor: Extractor, grounder: Grounder) -> None:
        self._parser, self._extractor, self._grounder = parser, extractor, grounder
        self._sentences: _Memory[Seen | None] = _Memory()
        self._texts: _Memory[list[Seen]] = _Memory()

    def sentences(self, sentences: Sequence[Sentence], schema: Schema | None) -> list[Seen]:
        """Those of some parsed sentences that have a pair; given a schema, with all that they might state in it."""
        task = Task(target=schema, min_confidence=0, vectors=True) if schema else _ONLY_VECTORS
        keys = [hash((schema, sentence.model_dump_json())) for sentence in sentences]
        found = self._sentences.get(keys, lambda rows: self._read([sentences[row] for row in rows], task))
        return [seen for seen in found if seen]

    def texts(self, texts: Sequence[str]) -> list[list[Seen]]:
        """The sentences of each text that have a pair."""
        return self._texts.get(texts, lambda rows: self._parse([texts[row] for row in rows]))

    def examples(self, examples: Sequence[str]) -> list[Located | None]:
        """The pair that each example marks, or None where its ends are no pair of mentions."""
        parsed = [parse_example(example) for example in examples]
        return [
            _locate(sentences, example.subject, example.object)
            for example, sentences in zip(parsed, self.texts([example.text for example in parsed]), strict=True)
        ]

    def _parse(self, texts: list[str]) -> list[list[Seen]]:
        parses = self._parser.parse([Document(text=text) for text in texts])
        read = iter(self._read([sentence for parse in parses for sentence in parse.sentences], _ONLY_VECTORS))
        return [[seen for seen in islice(read, len(parse.sentences)) if seen] for parse in parses]

    def _read(self, sentences: list[Sentence], task: Task) -> list[Seen | None]:
        read: list[Seen | None] = []
        for part in chunks(sentences, SLICE):
            batch = self._extractor.extract(part, task)
            for sentence, candidates, facts in zip(part, batch, self._grounder.ground(part, batch, task), strict=True):
                patterns = {(subject, object_): pattern for subject, object_, pattern in candidates.patterns}
                named = [statement for statement in facts.statements if statement.relation]
                read.append(Seen(sentence, facts.vectors, patterns, named) if facts.vectors else None)
        return read


def features(pairs: Sequence[Located]) -> np.ndarray:
    """One row for each pair: its own vector, its subject's and its object's."""
    return np.array(
        [
            np.concatenate((seen.vectors.pairs[row], *seen.vectors.mentions[seen.vectors.ends[row]]))
            for seen, row in pairs
        ]
    )


def _locate(sentences: list[Seen], subject: tuple[int, int], object_: tuple[int, int]) -> Located | None:
    for seen in sentences:
        if (row := nearest_pair(seen.sentence, seen.vectors.ends.tolist(), subject, object_)) is not None:
            return Located(seen, row)
    return None


class _Memory(Generic[Value]):
    """Keeps the values used last, and has all that are missing made in one batch."""

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, Value] = OrderedDict()

    def get(self, keys: Sequence[Hashable], make: Callable[[list[int]], list[Value]]) -> list[Value]:
        if missing := {key: row for row, key in enumerate(keys) if key not in self._values}:
            self._values.update(zip(missing, make(list(missing.values())), strict=True))
        for key in keys:
            self._values.move_to_end(key)
        found = [self._values[key] for key in keys]
        while len(self._values) > REMEMBERED:
            self._values.popitem(last=False)
        return found
