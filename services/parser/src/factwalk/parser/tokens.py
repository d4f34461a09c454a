"""A whole document's tokens in columns, and the mentions found among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from factwalk.core.kinds import ENTITY_TYPES, LITERAL_TYPES, EntityType
from factwalk.core.layout import Layout, Post
from factwalk.core.parse import MentionKind

Floats = NDArray[np.float32]
NAME_TYPES = tuple(type_ for type_ in ENTITY_TYPES if type_ not in LITERAL_TYPES)


@dataclass(slots=True, eq=False)
class Span:
    """A mention, counted in the document's tokens."""

    first: int
    stop: int
    head: int
    kind: MentionKind
    type: EntityType
    text: str
    value: str | None = None
    nested: bool = False
    """Whether it lies inside a longer name."""
    alias: bool = False
    """Whether the text gives it as another name: "also known as"."""
    odds: Floats | None = None
    """The chance of each of NAME_TYPES, where a name's type is not certain."""
    given: int | None = None
    """Which of the caller's own mentions it is."""
    certainty: float = 1.0
    """The chance that it belongs to its chain."""


@dataclass(slots=True)
class Tokens:
    """Indexes, `heads` among them, count from the start of the document."""

    words: list[str] = field(default_factory=list)
    lower: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    children: list[list[int]] = field(default_factory=list)
    sentence_of: list[int] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    blocks: list[int] = field(default_factory=list)
    """The first token of each paragraph, heading and list item."""
    tensor: NDArray[np.float16] = field(default_factory=lambda: np.empty((0, 0), np.float16))
    """spaCy's contextual vector of each token."""
    names: list[tuple[int, int, Floats]] = field(default_factory=list)
    """What the recogniser found: first, stop, and the chance of each of NAME_TYPES."""
    layout: Layout | None = None

    def post(self, index: int) -> Post | None:
        """The forum post that holds a token."""
        return self.layout.post_at(self.starts[index]) if self.layout else None

    def text(self, first: int, stop: int) -> str:
        """A run of tokens as cleaned text."""
        if stop - first == 1:
            return self.words[first]
        return "".join([self.words[i] + " " * self.spaces[i] for i in range(first, stop)]).rstrip()

    def span(self, first: int, stop: int, kind: MentionKind, type_: EntityType, value: str | None = None) -> Span:
        """A mention whose head is its last token that hangs from outside it."""
        head = stop - 1
        while head > first and first <= self.heads[head] < stop and self.heads[head] != head:
            head -= 1
        return Span(first, stop, head, kind, type_, self.text(first, stop), value)

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The first token that a run of characters touches, and one past the last."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def sentence(self, index: int) -> range:
        """The tokens of the sentence that holds a token."""
        return self.sentences[self.sentence_of[index]]

    def block(self, index: int) -> range:
        """The tokens of the paragraph, heading or list item that holds a token."""
        after = bisect_right(self.blocks, index)
        return range(self.blocks[after - 1], self.blocks[after] if after < len(self.blocks) else len(self.words))

    def is_aside(self, index: int) -> bool:
        """Whether a token stands in brackets."""
        before = self.words[self.sentence(index).start : index]
        return "(" in before and before.count("(") > before.count(")")

    def word(self, index: int) -> str:
        """A token in lower case, or nothing beyond the document's ends."""
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def child(self, index: int, *deps: str) -> int | None:
        """A token's first child with one of these labels."""
        for child in self.children[index]:
            if self.deps[child] in deps:
                return child
        return None

    def ancestors(self, index: int) -> Iterator[int]:
        """From a token's head up to its sentence's root."""
        while self.heads[index] != index:
            index = self.heads[index]
            yield index
