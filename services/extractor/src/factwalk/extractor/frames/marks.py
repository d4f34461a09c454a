"""Scope. A cue marks tokens, and a mark holds for the pairs whose path runs through one of them.

So in "X, who was born in A, will not move to B" the denial of "move" reaches (X, B) and leaves (X, A) alone.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import Literal, NamedTuple

from factwalk.core.candidates import OFF_PATH, TOP, Candidates, Frame
from factwalk.core.result import Qualifiers
from factwalk.extractor.bitsets import columns, members
from factwalk.extractor.syntax import SIDE_BY_SIDE, Syntax

Key = Literal["denied", "questioned", "supposed", "planned", "former", "ended", "from_", "until", "at", "said_by"]
MODALITIES = ("denied", "questioned", "supposed", "planned")
"""Where several hold, the first counts."""


class Mark(NamedTuple):
    """What a cue says, and of which pairs."""

    key: Key
    value: str | bool = True
    tokens: Sequence[int] = ()
    """It holds where the path goes through one of these,"""
    edges: Sequence[int] = ()
    """or from one of these to its head,"""
    ends: Sequence[int] = ()
    """or where one of these mentions is an end,"""
    unless: Sequence[int] = ()
    """but not where the path touches one of these tokens,"""
    unless_ends: Sequence[int] = ()
    """nor where one of these mentions is an end."""


Reader = Callable[[Syntax, int], Iterable[Mark]]


def by_cue(readers: Iterable[tuple[Iterable[str], Reader]]) -> dict[str, list[Reader]]:
    """The readers of each cue word. A cue of two words is found by its first."""
    index: dict[str, list[Reader]] = {}
    for words, reader in readers:
        for word in {word.partition("_")[0] for word in words}:
            index.setdefault(word, []).append(reader)
    return index


def read_cues(syntax: Syntax, index: Mapping[str, list[Reader]], skip: Container[int] = ()) -> list[Mark]:
    """The marks of the sentence's cues. A capitalized word in a name, such as a film's title, is none."""
    marks: list[Mark] = []
    for token, lemma in compress(enumerate(syntax.lemmas), map(index.__contains__, syntax.lemmas)):
        if token not in skip and (syntax.sentence.words[token].islower() or token not in syntax.in_names):
            for reader in index[lemma]:
                marks += reader(syntax, token)
    return marks


class _Rows:
    """Sets of a sentence's pairs, with a bit for each row."""

    def __init__(self, syntax: Syntax, candidates: Candidates) -> None:
        self._syntax, self._pairs = syntax, candidates.pairs
        self._ends: list[int] = []
        self.count = len(candidates.pairs)
        self._on, self._top = columns(candidates.path != OFF_PATH), columns(candidates.path == TOP)

    def under(self, mark: Mark) -> int:
        rows = 0
        for token in mark.tokens:
            rows |= self._through(token)
        for token in mark.edges:
            rows |= self._through(token) & ~self._top(token)
        for mention in mark.ends:
            rows |= self._with_end(mention)
        for token in mark.unless:
            rows &= ~self._on(token)
        for mention in mark.unless_ends:
            rows &= ~self._with_end(mention)
        return rows

    def _with_end(self, mention: int) -> int:
        self._ends = self._ends or self._pairs.ravel().tolist()
        return sum(1 << place // 2 for place, end in enumerate(self._ends) if end == mention)

    def _through(self, token: int) -> int:
        rows = self._on(token)
        for child in self._syntax.children[token]:
            if self._syntax.deps[child] in SIDE_BY_SIDE:
                rows &= ~self._on(child)
        return rows


Said = tuple[tuple[Key, str | bool], ...]


def frames_of(marks: Sequence[Mark], syntax: Syntax, candidates: Candidates) -> dict[int, Frame]:
    """The frame of each marked row. Of two marks with one key, the later counts."""
    rows = _Rows(syntax, candidates)
    groups: list[tuple[int, Said]] = [((1 << rows.count) - 1, ())]
    for mark in marks:
        if marked := rows.under(mark):
            inside = [(group & marked, (*said, (mark.key, mark.value))) for group, said in groups if group & marked]
            groups = inside + [(group & ~marked, said) for group, said in groups if group & ~marked]
    frames: dict[int, Frame] = {}
    for group, said in groups:
        if said:
            frames |= dict.fromkeys(members(group), _frame(said))
    return frames


@lru_cache(maxsize=4096)
def _frame(said: Said) -> Frame:
    values: dict[str, str | bool] = dict(said)
    modality = next((modality for modality in MODALITIES if modality in values), None)
    return Frame.model_validate({**values, "modality": modality, "qualifiers": Qualifiers.model_validate(values)})
