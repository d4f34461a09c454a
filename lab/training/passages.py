"""Labelled text in one shape, whichever data set it comes from."""

import re
from dataclasses import dataclass, field

Span = tuple[int, int]
EVERY = "*"


@dataclass(frozen=True)
class Fact:
    """A relation between two things, each given by all the spans that name it."""

    subjects: tuple[Span, ...]
    relation: str
    """A trained relation, or `~` and any other name."""
    objects: tuple[Span, ...]
    true: bool = True
    former: bool = False
    unasserted: bool = False
    gold: bool = False
    """Labelled by people where model labels also exist."""
    evidence: tuple[int, ...] | None = None
    """For a label on a whole document: an offset in each sentence known to state it."""


@dataclass(frozen=True)
class Region:
    """A stretch of text to train on, and the relations for which its labels are complete."""

    start: int
    end: int
    complete: frozenset[str] = frozenset()
    gold: frozenset[str] = frozenset()


@dataclass
class Passage:
    """A text with its labels. Without regions, all of it is trained on and no relation is complete."""

    text: str
    facts: list[Fact]
    regions: list[Region] = field(default_factory=list)


def occurrences(words: str, text: str, start: int = 0, end: int | None = None) -> tuple[Span, ...]:
    """Where `words` stand whole in the text, however it is spaced."""
    if not words.strip():
        return ()
    pattern = re.compile(r"(?<!\w)" + r"\s*".join(map(re.escape, words.split())) + r"(?!\w)")
    return tuple(match.span() for match in pattern.finditer(text, start, len(text) if end is None else end))


def join_tokens(tokens: list[str]) -> tuple[str, list[Span]]:
    """Running text as a person would type it, and each token's span."""
    text, spans, quoting, glue = "", [], False, True
    for token in tokens:
        closing = token == '"' and quoting
        if not (glue or closing or token in {",", ".", ";", ":", ")", "]", "'s", "’s", "n't", "%", "?", "!", "-"}):
            text += " "
        quoting ^= token == '"'
        glue = token in {"(", "[", "$", "-"} or (token == '"' and quoting)
        spans.append((len(text), len(text) + len(token)))
        text += token
    return text, spans
