"""Typeset lines back into paragraphs, across columns and pages."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from factwalk.core.spellings import is_one_word

_FINISHED = re.compile(r"[.!?…:][\"'”’)]*(?:\[[\d,]+\])?$")
_UNFINISHED = re.compile(r"(?:[,&-]|\b(?:an?|the|of|in|at|on|to|by|for|from|with|as|and|or|is|was|his|her|its))$")
_ITEM = re.compile(r"[•▪●■◦‣►\uf000-\uf0ff]|[-*] |\[\d+\] ")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_NEIGHBOURS = 6
_NARROWEST = 9
"""In ems: lines that are all shorter are a list or a table, and no column of prose."""
_MOST_ASIDES = 30


class Line(NamedTuple):
    """Its places are in points, with the baseline counted upwards."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    apart: bool = False
    """Whether it stands apart in the top or bottom margin."""
    room: float = 0.0
    """From its end to its column's edge."""


Paragraph = list[Line]


def flowed(pages: list[list[Line]]) -> tuple[str, list[int]]:
    """The text, with a blank line between paragraphs, and where each page starts in it."""
    lines = [_measured(page, index) for page in pages for index in range(len(page))]
    words = {word.lower() for line in lines for word in _WORD.findall(line.text)}
    marks: list[tuple[int, int]] = []
    pieces, length = [], 0
    body = median_low([line.size for line in lines] or [0])
    for paragraph in _resumed(list(_paragraphs(lines)), body):
        for line, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            marks.append((max(line.page, marks[-1][0]) if marks else line.page, length))
            pieces.append(_ended(line.text, following.text, words) if following else f"{line.text}\n\n")
            length += len(pieces[-1])
    text = "".join(pieces).rstrip()
    marks.append((len(pages), len(text)))
    return text, [marks[bisect_left(marks, (page, 0))][1] for page in range(1, len(pages) + 1)]


def _measured(page: list[Line], index: int) -> Line:
    line = page[index]
    near = page[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    # A title may span several columns, so larger type shows no edge.
    edge = max(o.right for o in near if abs(o.left - line.left) <= 4 * line.size and o.size < 1.08 * line.size)
    return line._replace(room=max(edge, line.left + _NARROWEST * line.size) - line.right)


def _paragraphs(lines: list[Line]) -> Iterator[Paragraph]:
    """The usual step from line to line is taken where a sentence plainly goes on."""
    steps = [_step(a, b) for a, b in pairwise(lines) if b.text[0].islower() and _step(a, b) > 0.5]
    leading, first = median_low(steps) if steps else 1.3, 0
    for stop, (line, following) in enumerate(pairwise(lines), 1):
        step = _step(line, following)
        is_far = step > (1.7 if following.text[0].islower() else 1.25) * leading
        if is_far or (step < 0.5 and (line.apart or following.apart)) or not _runs_on(line, following):
            yield lines[first:stop]
            first = stop
    if lines:
        yield lines[first:]


def _step(line: Line, following: Line) -> float:
    """In ems downwards; nothing or less where a new column or page begins."""
    return (line.baseline - following.baseline) / line.size if line.page == following.page else 0.0


def _runs_on(line: Line, following: Line) -> bool:
    """A line that wraps has no room left for the next word."""
    change = abs(line.size - following.size) / line.size
    if following.text[0].islower():
        return change < 0.2
    if change > 0.08 or _ITEM.match(following.text):
        return False
    if _UNFINISHED.search(line.text[-9:]):
        return True
    word = len(following.text.partition(" ")[0]) + 1
    width = word * (following.right - following.left) / len(following.text)
    if _FINISHED.search(line.text):
        return line.room < width and not following.size < following.left - line.left < 5 * following.size
    return line.room < 1.3 * width + line.size


def _resumed(paragraphs: list[Paragraph], body: float) -> Iterator[Paragraph]:
    """Joins a sentence that a page's end cuts, around any footnotes and heads. Those stay on their own pages."""
    index = 0
    while index < len(paragraphs):
        paragraph, asides, index = list(paragraphs[index]), [], index + 1
        while (rest := _rest_of(paragraph[-1], paragraphs[index : index + _MOST_ASIDES], body)) is not None:
            asides += paragraphs[index : index + rest]
            paragraph += paragraphs[index + rest]
            index += rest + 1
        yield from (aside for aside in asides if aside[0].page == paragraph[0].page)
        yield paragraph
        yield from (aside for aside in asides if aside[0].page != paragraph[0].page)


def _rest_of(line: Line, following: list[Paragraph], body: float) -> int | None:
    """Which of the next paragraphs goes on with the sentence that a line leaves open. A heading leaves none."""
    if _FINISHED.search(line.text) or line.size > 1.1 * body:
        return None
    for index, (first, *others) in enumerate(following):
        is_head = first.apart and not others and not first.text[0].islower() and not _FINISHED.search(first.text)
        if first.size > 0.92 * line.size and not is_head:
            return index if _step(line, first) <= 0 and _runs_on(line, first) else None
    return None


def _ended(text: str, following: str, words: set[str]) -> str:
    """A wrapped line, ready for the next. A hyphen stays if it is the word's own."""
    if not text.endswith(("-", "–", "—")) or text[-2:-1] in ("", " "):
        return f"{text} "
    before, after = re.search(r"([^\W\d]{1,40})-$", text[-41:]), re.match(r"[^\W\d]{1,40}", following)
    if not before or not after or f"{before[0]}{after[0]}".lower() in words:
        return text
    return text[:-1] if (before[1] + after[0]).lower() in words or is_one_word(before[1], after[0]) else text
