"""All the ways in which a schema says what a relation means, as text that the encoder can read."""

import re

from factwalk.core.schema import parse_example
from factwalk.grounder.learned.features import Gloss

_MOST_WORDS = 24
"""Of any one part of a gloss."""
_WORD = re.compile(r"\w+|[^\w\s]")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|_")


def _words(text: str) -> list[str]:
    return _WORD.findall(_CAMEL_CASE.sub(" ", text).lower())


def name_words(name: str) -> list[str]:
    """`dbo:birthPlace` or `birth_place` as ["birth", "place"]."""
    return [word for word in _words(re.sub(r"^\w+:(?=\w)", "", name)) if word.isalnum()]


def name_gloss(name: str, description: str = "") -> Gloss:
    """A relation's name set between its two ends, then what is said of it."""
    words = ["subject", *name_words(name)[:_MOST_WORDS], "object"]
    said = [":", *_words(description)[: 2 * _MOST_WORDS]] if description else []
    return Gloss([*words, *said], (0, 1), (len(words) - 1, len(words)))


def example_gloss(marked: str) -> Gloss:
    """An example sentence with its ends marked."""
    text, subject, object_ = parse_example(marked)
    (a, b), (c, d) = sorted((subject, object_))
    before = _WORD.findall(text[:a])[-_MOST_WORDS:]
    parts = text[a:b], text[b:c], text[c:d], text[d:]
    first, between, second, after = (_WORD.findall(part)[:_MOST_WORDS] for part in parts)
    start = len(before) + len(first) + len(between)
    ends = (len(before), len(before) + len(first)), (start, start + len(second))
    return Gloss([*before, *first, *between, *second, *after], *(ends if subject < object_ else ends[::-1]))
