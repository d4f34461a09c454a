"""Finds what a page has in its margins: page numbers, and heads and feet that the pages near it have too."""

import re

from factwalk.ingest.typeset import Line

ROWS = 3
"""How many rows a head or a foot may have."""
NEAR = 2
"""Left and right pages may have heads of their own, and each chapter too."""
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[^\w.]*", re.IGNORECASE)


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """The pages less their furniture. Other lines that stand apart in a margin are marked."""
    margins = [_margin(lines, 1) + _margin(lines, -1) for lines in pages]
    edges = [margin + _outermost(lines) for margin, lines in zip(margins, pages, strict=True)]
    kept = []
    for index, lines in enumerate(pages):
        near = [line for other in edges[max(0, index - NEAR) : index + NEAR + 1] for line in other]
        marginal = set(margins[index])
        furniture = {line for line in edges[index] if _is_furniture(line, line in marginal, near)}
        if len(furniture) == len(lines):  # A page's whole text is no head, however often it comes.
            furniture = {line for line in furniture if _PAGE_NUMBER.fullmatch(line.text)}
        kept.append([line._replace(apart=line in marginal) for line in lines if line not in furniture])
    return kept


def _margin(lines: list[Line], edge: int) -> list[Line]:
    """The few lines at the top (1) or the bottom (-1) that a gap sets apart from the rest."""
    outer = sorted(lines, key=lambda line: -edge * line.baseline)[: 2 * ROWS + 1]
    for count in range(len(outer) - 1, 0, -1):
        last, following = outer[count - 1 : count + 1]
        is_shallow = abs(outer[0].baseline - last.baseline) < 1.3 * (ROWS - 1) * last.size
        if is_shallow and abs(last.baseline - following.baseline) > 1.6 * min(last.size, following.size):
            return outer[:count]
    return outer if len(outer) == 1 else []


def _outermost(lines: list[Line]) -> list[Line]:
    """A head may also sit as close as any line. It is then no sentence."""
    ends = [pick(lines, key=lambda line: line.baseline) for pick in (min, max) if lines]
    return [line for line in ends if not line.text.endswith(".")]


def _is_furniture(line: Line, apart: bool, near: list[Line]) -> bool:
    numbers_page = _PAGE_NUMBER.fullmatch(line.text) and (apart or str(line.page) in re.findall(r"\d+", line.text))
    return bool(numbers_page) or any(_repeats(line, other) for other in near)


def _repeats(line: Line, other: Line) -> bool:
    """The same words at the same height, where any number that differs does so as the pages do."""
    pages = line.page - other.page
    if not pages or abs(line.baseline - other.baseline) > line.size / 2:
        return False
    ours, theirs = (re.split(r"(\d{1,9})", each.text) for each in (line, other))
    numbers = zip(ours[1::2], theirs[1::2], strict=False)
    return ours[::2] == theirs[::2] and all(int(a) - int(b) in (0, pages) for a, b in numbers)
