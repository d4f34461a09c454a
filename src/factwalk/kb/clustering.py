"""NIL clustering by density peaks (OpenKN 5.3), over the distinct signatures of one block."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from factwalk.core.ids import content_id
from factwalk.kb.lexicon import LEGAL_FORMS
from factwalk.kb.names import split_name
from factwalk.kb.signatures import Signature

CUT_OFF = 1.0
MARGIN = 0.5
"""By how much a signature must be nearer to one cluster than to another to choose it,"""
DOMINANCE = 4
"""or how many times more documents that cluster must have."""
LANDMARKS = 32
"""Densities and distances are measured against at most this many signatures, so a block costs linear time."""
LONGEST_LIFE = 120


class Point(NamedTuple):
    """A signature, with about how many documents give it."""

    id: str
    signature: Signature
    weight: int


def weight_of(count: int) -> int:
    """A count rounded down to a power of two, so that one more document seldom calls for clustering again."""
    return (1 << count.bit_length()) >> 1


def distance(a: Signature, b: Signature) -> float:
    """0 for two that share a name and nothing else. Conflicts add, agreements subtract, the impossible is infinite."""
    years = _lives(a, b) if a.type == "PERSON" else _foundings(a, b)
    return years + _spelling(a, b) + _origins(a, b) + _overlap(a.fields, b.fields, 0, 1.2) + _overlap(a.ties, b.ties)


def _lives(a: Signature, b: Signature) -> float:
    for born, died in ((a.start, b.end), (b.start, a.end)):
        if born is not None and died is not None and not 0 <= died - born <= LONGEST_LIFE:
            return math.inf
    gaps = [abs(x - y) for x, y in ((a.start, b.start), (a.end, b.end)) if x is not None and y is not None]
    return sum(-1.0 if gap == 0 else 1.2 if gap <= 2 else math.inf for gap in gaps)


def _foundings(a: Signature, b: Signature) -> float:
    """Sources often differ by some years on when a company began; two works of one title seldom do."""
    if a.start is None or b.start is None:
        return 0
    gap = abs(a.start - b.start)
    return -1.0 if gap == 0 else 0.4 if gap <= (1 if a.type == "WORK" else 10) else 1.2 if gap <= 30 else math.inf


def _spelling(a: Signature, b: Signature) -> float:
    """Different middle names, or different legal forms."""
    x, y = (split_name(each.name, each.type == "PERSON")[1] for each in (a, b))
    if not x or not y or x == y:
        return 0
    if a.type == "PERSON":
        return 0 if all(p.startswith(q) or q.startswith(p) for p, q in zip(x.split(), y.split(), strict=False)) else 2.5
    return 1.2 if 0 != LEGAL_FORMS[x] != LEGAL_FORMS[y] != 0 else 0


def _origins(a: Signature, b: Signature) -> float:
    if not a.origin or not b.origin:
        return 0
    agree = a.origin[-1] in b.origin or b.origin[-1] in a.origin
    if a.type == "PERSON":
        return -0.7 if a.origin[-1] == b.origin[-1] else 0 if agree else 0.6
    return 0 if agree else math.inf


def _overlap(a: Sequence[str], b: Sequence[str], shared: float = -0.7, apart: float = 0.45) -> float:
    return 0 if not a or not b else apart if set(a).isdisjoint(b) else shared


@dataclass
class _Peak:
    members: list[Point] = field(default_factory=list)
    weight: int = 0
    undecided: bool = False
    """It gathers signatures that fit several namesakes equally well."""

    def distance_to(self, point: Point) -> float:
        """To its nearest member. A conflict with another member counts too, unless the nearest really agrees."""
        distances = [distance(point.signature, member.signature) for member in self.members[:LANDMARKS]]
        nearest, farthest = min(distances), max(distances)
        return farthest if farthest == math.inf or (farthest >= CUT_OFF and nearest >= 0) else nearest


def density_peaks(block: str, points: Sequence[Point]) -> dict[str, str]:
    """Each signature's cluster. The answer depends on the set of points, never on their order.

    A point joins the nearest cluster of the points before it, or is a peak if none lies within the cut-off. The paper
    orders points by density alone. Here those that say more go first: a bare name is near every namesake, so it would
    be the densest point and would join them all.
    """
    peaks: list[_Peak] = []
    by_year: dict[int | None, _Peak] = {}
    for point in _in_order(points):
        year = point.signature.start
        candidates = peaks[:LANDMARKS] + ([by_year[year]] if year in by_year else [])
        peak = _choose(point, candidates)
        if not peak.members:
            peaks.append(peak)
            if len(peaks) > LANDMARKS:
                by_year.setdefault(year, peak)
        peak.members.append(point)
        peak.weight += point.weight
    # The usual bearer of a name keeps one id, so that a namesake's arrival does not move all its facts.
    usual = _dominant(peaks) or next((peak for peak in peaks if peak.undecided), None)
    ids = [content_id("c", block, "" if peak is usual else peak.members[0].id) for peak in peaks]
    return {point.id: cluster for peak, cluster in zip(peaks, ids, strict=True) for point in peak.members}


def _in_order(points: Sequence[Point]) -> Sequence[Point]:
    if len(points) == 1:
        return points
    landmarks = sorted(points, key=lambda point: (-point.weight, point.id))[:LANDMARKS]

    def precedence(point: Point) -> tuple[int, int, str]:
        own = point.signature
        density = sum(other.weight for other in landmarks if distance(own, other.signature) < CUT_OFF)
        middle = split_name(own.name, own.type == "PERSON")[1]
        detail = 4 * (own.start is not None or own.end is not None) + 2 * bool(own.fields or own.origin) + bool(middle)
        return -detail, -density, point.id

    return sorted(points, key=precedence)


def _choose(point: Point, peaks: list[_Peak]) -> _Peak:
    near = [(far, peak) for peak in peaks if (far := peak.distance_to(point)) < CUT_OFF]
    nearest = min((far for far, _ in near), default=0)
    rivals = [peak for far, peak in near if far < nearest + MARGIN]
    undecided = next((peak for peak in rivals if peak.undecided), None)
    return _dominant(rivals) or undecided or _Peak(undecided=bool(rivals))


def _dominant(peaks: list[_Peak]) -> _Peak | None:
    total = sum(peak.weight for peak in peaks)
    return next((peak for peak in peaks if peak.weight >= DOMINANCE * (total - peak.weight)), None)
