"""OpenKN 4.1's inverted index, from a sentence's words and types to the patterns that could match it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from factwalk.core.parse import Sentence
from factwalk.extractor.bitsets import members
from factwalk.extractor.votes.rules import DEMONYM, is_demonym

T = TypeVar("T")
Needs = Sequence[Iterable[str]]
"""A sentence must hold one symbol of each."""


def symbols_of(sentence: Sentence) -> set[str]:
    """Its lemmas, and the types and kinds of its mentions."""
    symbols = set(sentence.lemmas)
    for mention in sentence.mentions:
        symbols.add(mention.type)
        symbols.add(DEMONYM if is_demonym(mention) else mention.kind)
    return symbols


class Triggers(Generic[T]):
    """Each symbol has an integer with a bit for each need that it meets: all first needs, all second needs, ..."""

    def __init__(self, patterns: Iterable[tuple[T, Needs]]) -> None:
        listed = list(patterns)
        self._patterns = [pattern for pattern, _ in listed]
        self._shifts = [slot * len(listed) for slot in range(max((len(needs) for _, needs in listed), default=1))]
        self._met: dict[str, int] = {}
        self._free = 0
        for index, (_, needs) in enumerate(listed):
            self._free |= sum(1 << (shift + index) for shift in self._shifts[len(needs) :])
            for shift, need in zip(self._shifts, needs, strict=False):
                for symbol in need:
                    self._met[symbol] = self._met.get(symbol, 0) | 1 << (shift + index)

    def possible(self, symbols: set[str]) -> Iterator[T]:
        """The patterns whose needs are all met."""
        met, complete = self._free, (1 << len(self._patterns)) - 1
        for symbol in self._met.keys() & symbols:
            met |= self._met[symbol]
        for shift in self._shifts:
            complete &= met >> shift
        return map(self._patterns.__getitem__, members(complete))
