"""A result as HTML for a notebook: a graph of its facts, and each one's sentence. No script, and nothing fetched."""

import math
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factwalk.core.result import Argument, Evidence, Relation, Result

MOST_DRAWN, MOST_LISTED = 16, 200
_SUBJECT, _OBJECT = "#4c9be855", "#f0a03055"
_WIDTH, _STEP = 760, 30


def draw(result: "Result") -> str:
    """The classes keep MathJax from reading "$5 and $6" as a formula."""
    facts = list(result.facts())
    stated = [fact for kind, fact in facts if kind == "stated"]
    rows = "".join(_row(kind, fact) for kind, fact in facts[:MOST_LISTED])
    more = [f"{len(facts) - MOST_LISTED:,} more are not shown."] if len(facts) > MOST_LISTED else []
    notes = "".join(f"<p>{escape(note)}</p>" for note in [*["No facts."] * (not facts), *more, *result.notices])
    graph = _graph(sorted(stated, key=lambda fact: -fact.confidence)[:MOST_DRAWN]) if stated else ""
    title = f"<p><b>{escape(result.id)}</b></p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{title}{graph}<table>{rows}</table>{notes}</div>'


def _row(kind: str, fact: "Relation") -> str:
    notes = "; ".join(filter(None, ["" if kind == "stated" else kind, fact.qualifiers.in_words()]))
    cells = [*map(escape, (fact.subject.name, fact.relation, fact.object.name, f"{fact.confidence:.2f}", notes))]
    cells.append(_marked(fact.evidence[0]) if fact.evidence else "")
    return "<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>"


def _marked(evidence: "Evidence") -> str:
    """The sentence with both ends coloured. Where one lies within the other, the first to start has it."""
    pieces, reached = [], 0
    for span, colour in sorted(
        [(evidence.subject, _SUBJECT), (evidence.object, _OBJECT)], key=lambda end: end[0].start
    ):
        start, end = (max(reached, offset - evidence.start) for offset in (span.start, span.end))
        before, words = escape(evidence.text[reached:start]), escape(evidence.text[start:end])
        pieces.append(f'{before}<span style="background:{colour}">{words}</span>')
        reached = end
    page = f" <i>(page {evidence.page})</i>" if evidence.page else ""
    return "".join(pieces) + escape(evidence.text[reached:]) + page


def _graph(facts: list["Relation"]) -> str:
    """Each subject fans out to its objects, so that no edge crosses another or its label."""
    fans: dict[str | None, list[Relation]] = {}
    for fact in facts:
        fans.setdefault(fact.subject.id, []).append(fact)
    shapes, top = [], _STEP / 2
    for fan in fans.values():
        middle = top + _STEP * (len(fan) - 1) / 2
        shapes.append(_node(fan[0].subject, 0, middle, _SUBJECT))
        for index, fact in enumerate(fan):
            shapes += [_edge(fact, middle, top + _STEP * index), _node(fact.object, 540, top + _STEP * index, _OBJECT)]
        top += _STEP * len(fan)
    box = f'viewBox="0 0 {_WIDTH} {math.ceil(top - _STEP / 2)}" style="max-width:{_WIDTH}px"'
    return f'<svg {box} font-size="12" fill="currentColor" text-anchor="middle">{"".join(shapes)}</svg>'


def _node(end: "Argument", x: int, y: float, colour: str) -> str:
    box = f'<rect x="{x}" y="{y - 11}" width="220" height="22" rx="11" fill="{colour}"/>'
    return box + _label(end.name, x + 110, y + 4)


def _edge(fact: "Relation", start: float, end: float) -> str:
    line = f"M220 {start} C270 {start} 270 {end} 320 {end} H538 m-7 -4 l7 4 l-7 4"
    return f'<path d="{line}" fill="none" stroke="gray"/>{_label(fact.relation, 425, end - 4)}'


def _label(text: str, x: float, y: float) -> str:
    return f'<text x="{x}" y="{y}">{escape(text if len(text) <= 32 else text[:31] + "…")}</text>'
