"""Sentences of like length as one set of arrays. On a single sentence numpy's calls cost more than their work."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter
from typing import NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from factwalk.core.batching import chunks
from factwalk.core.candidates import OFF_PATH, TOP
from factwalk.core.parse import MentionKind, Sentence
from factwalk.extractor import walk
from factwalk.extractor.walk import Indexes, Mask

MOST_CELLS = 2**17
"""Of a stack's (sentences, tokens, tokens) arrays: they should stay in the processor's cache."""
_KINDS = {kind: 1 << bit for bit, kind in enumerate(get_args(MentionKind))}

T = TypeVar("T")


class Pairs(NamedTuple):
    """Pairs of mentions, sorted by sentence."""

    sentence: Indexes
    first: Indexes
    second: Indexes


class Stack:
    """Columns of (sentences, tokens) and of (sentences, mentions)."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.width = _padded(sentences[0])
        self._unpadded = np.arange(self.width) < np.array([len(s.heads) for s in sentences])[:, None]
        self.heads = np.tile(np.arange(self.width), (len(sentences), 1))
        self.heads[self._unpadded] = np.fromiter(chain.from_iterable(s.heads for s in sentences), np.intp)
        self.tree = walk.grow_tree(self.heads)
        counts = np.array([len(sentence.mentions) for sentence in sentences])
        self.real = np.arange(counts.max()) < counts[:, None]
        table = np.zeros((*self.real.shape, 5), np.intp)
        table[self.real] = np.reshape(_mention_table(sentences), (-1, 5))
        self.firsts, self.stops, self.mention_heads, self._kinds, self._chains = np.moveaxis(table, 2, 0)
        self._columns: dict[str, tuple[list[str], Indexes]] = {}
        self.names, self.entities = self._of_kinds("name"), self._of_kinds("name", "nominal", "pronoun")
        self.terms = self._of_kinds("term")

    def _of_kinds(self, *kinds: MentionKind) -> Mask:
        flags: Mask = self._kinds & sum(_KINDS[kind] for kind in kinds) > 0
        return flags

    def having(self, column: str, values: Container[str]) -> Mask:
        """(sentences, tokens) whether a token's entry in a column of `Sentence` is among the values."""
        distinct, codes = self._coded(column)
        return np.array([value in values for value in distinct]).take(codes)

    def _coded(self, column: str) -> tuple[list[str], Indexes]:
        """A column's distinct entries, and each token's as an index into them. Padding is the empty string."""
        if column not in self._columns:
            codes: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
            entries = chain.from_iterable(map(attrgetter(column), self.sentences))
            coded = np.zeros(self.heads.shape, np.intp)
            coded[self._unpadded] = np.fromiter(map(codes.__getitem__, entries), np.intp)
            self._columns[column] = list(codes), coded
        return self._columns[column]

    def at_head(self, flags: Mask) -> Mask:
        """(sentences, tokens) the flag of each token's head."""
        return np.take_along_axis(flags, self.heads, 1)

    def heads_of(self, flags: Mask) -> Mask:
        """(sentences, tokens) whether a token has a flagged dependent."""
        heads = np.zeros_like(flags)
        heads[flags.nonzero()[0], self.heads[flags]] = True
        return heads

    @cached_property
    def covers(self) -> Mask:
        """(sentences, mentions, tokens) the tokens of each mention."""
        tokens = np.arange(self.width)
        covers: Mask = (self.firsts[..., None] <= tokens) & (tokens < self.stops[..., None])
        return covers

    @cached_property
    def named(self) -> Mask:
        """(sentences, tokens) the heads of names, pronouns and literals."""
        named = np.zeros(self.heads.shape, np.bool_)
        rows, mentions = self._of_kinds("name", "pronoun", "literal").nonzero()
        named[rows, self.mention_heads[rows, mentions]] = True
        return named

    @cached_property
    def above(self) -> walk.Reals:
        """(sentences, mentions, tokens) 1 for each mention's head and its ancestors."""
        return walk.rows_of(self.tree.above, self.mention_heads)

    @cached_property
    def same_entity(self) -> Mask:
        """(sentences, mentions, mentions) whether two stand for one entity."""
        same: Mask = self._chains[..., None] == self._chains[:, None]
        return same

    def outside(self, pairs: Pairs) -> Mask:
        """(pairs, tokens) the tokens in neither mention."""
        return ~(self.covers[pairs.sentence, pairs.first] | self.covers[pairs.sentence, pairs.second])

    def paths(self, pairs: Pairs) -> NDArray[np.int8]:
        """(pairs, tokens) each token's place on the path between the heads of a pair."""
        above = self.above.astype(np.int8)
        path: NDArray[np.int8] = above[pairs.sentence, pairs.first] + 2 * above[pairs.sentence, pairs.second]
        shared = path == TOP
        lowest = (shared * (self.tree.depths.astype(np.int16) + 1)[pairs.sentence]).argmax(1)
        np.copyto(path, OFF_PATH, where=shared)
        path[np.arange(len(path)), lowest] = TOP
        return path


def _mention_table(sentences: Sequence[Sentence]) -> list[int]:
    """Five numbers for each mention: first, stop, head, kind and entity."""
    table: list[int] = []
    chains: dict[str | int, int] = {}
    for sentence in sentences:
        for m in sentence.mentions:
            table += m.first, m.stop, m.head, _KINDS[m.kind], chains.setdefault(m.entity or len(table), len(chains))
    return table


def in_stacks(
    sentences: Sequence[Sentence], work: Callable[[Stack], list[T]], otherwise: Callable[[Sentence], T]
) -> list[T]:
    """Each sentence's answer, in order: by `work` on its stack, or by `otherwise` where it has no two mentions."""
    answers: dict[int, T] = {}
    for group in _groups(sentences):
        answers.update(zip(group, work(Stack([sentences[index] for index in group])), strict=True))
    return [answers[index] if index in answers else otherwise(sentence) for index, sentence in enumerate(sentences)]


def _groups(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    by_width: dict[int, list[int]] = defaultdict(list)
    for index, sentence in enumerate(sentences):
        if len(sentence.mentions) > 1:
            by_width[_padded(sentence)].append(index)
    for width, group in by_width.items():
        group.sort(key=lambda index: len(sentences[index].mentions))
        size = max(1, MOST_CELLS // width**2)
        yield from chunks(group, size)


def _padded(sentence: Sentence) -> int:
    """A multiple of eight. It is the same whatever the sentence's neighbours, so they cannot move its last digits."""
    step = 8 if 16 < len(sentence.words) <= 32 else 16
    return -(-len(sentence.words) // step) * step
