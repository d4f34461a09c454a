"""NIL clustering by density peaks (OpenKN 5.3), over the distinct signatures of one block."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from factwalk.core.ids import content_id
from factwalk.kb.lexicon import EXCLUSIVE_FIELDS, LEGAL_FORMS, LONE_FIELDS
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
    if a.link or b.link:
        return 0 if (a.link or a.likely) == (b.link or b.likely) else math.inf
    if "ORGANIZATION" in (a.type, b.type) and {a.type, b.type} & {"GPE", "LOCATION"} and _is_one_word(a):
        return math.inf  # A club or a firm often has the name of its town.
    years = _lives(a, b) if a.type == "PERSON" else _foundings(a, b)
    bond = -1.3 if a.bond is not None and a.bond == b.bond else 0
    return years + bond + _spelling(a, b) + _origins(a, b) + _fields(a, b) + _roles(a, b)


def _is_one_word(signature: Signature) -> bool:
    return " " not in split_name(signature.name, False)[0]


def _lives(a: Signature, b: Signature) -> float:
    if _outlives(a, b) or _outlives(b, a):
        return math.inf
    gaps = [abs(x - y) for x, y in ((a.start, b.start), (a.end, b.end)) if x is not None and y is not None]
    return sum(-1.0 if gap == 0 else 1.2 if gap <= 5 else 2.0 if gap <= 12 else math.inf for gap in gaps)


def _outlives(a: Signature, b: Signature) -> bool:
    """Whether `b` dies or acts at a time when `a` cannot have lived."""
    first, last = (b.end, b.end) if b.end is not None else b.alive or (None, None)
    if first is None or last is None:
        return False
    if a.start is not None and (last < a.start or first > a.start + LONGEST_LIFE):
        return True
    return a.end is not None and b.end is None and (first > a.end or last < a.end - LONGEST_LIFE)


def _foundings(a: Signature, b: Signature) -> float:
    """Sources often differ by some years on when a company began; two works of one title seldom do."""
    if a.start is None or b.start is None:
        return 0
    gap = abs(a.start - b.start)
    return -1.0 if gap == 0 else 0.4 if gap <= (1 if a.type == "WORK" else 10) else 1.2 if gap <= 30 else math.inf


def _spelling(a: Signature, b: Signature) -> float:
    """A nickname, different middle names, or different legal forms."""
    (one, x), (other, y) = (split_name(each.name, each.type == "PERSON") for each in (a, b))
    if a.type != "PERSON":
        return 1.2 if x and y and 0 != LEGAL_FORMS[x] != LEGAL_FORMS[y] != 0 else 0
    first = 0 if one == other or " " not in one or " " not in other else 1.2
    agree = all(p.startswith(q) or q.startswith(p) for p, q in zip(x.split(), y.split(), strict=False))
    return first + (0 if agree else 2.5)


def _origins(a: Signature, b: Signature) -> float:
    if not a.origin or not b.origin:
        return 0
    agree = a.origin[-1] in b.origin or b.origin[-1] in a.origin
    if a.type == "PERSON":
        return -0.7 if a.origin[-1] == b.origin[-1] else 0 if agree else 0.6
    return 0 if agree else 0.6 if "ORGANIZATION" in (a.type, b.type) else math.inf


def _fields(a: Signature, b: Signature) -> float:
    """A jockey is no surgeon, and seldom a senator. A surgeon may well be a chairman."""
    x, y = set(a.fields), set(b.fields)
    if not x or not y or x & y:
        return 0
    return 1.2 if (x <= EXCLUSIVE_FIELDS and y <= EXCLUSIVE_FIELDS) or x <= LONE_FIELDS or y <= LONE_FIELDS else 0


def _roles(a: Signature, b: Signature) -> float:
    return 0 if not a.roles or not b.roles else 0.45 if set(a.roles).isdisjoint(b.roles) else -0.7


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
    by_link: dict[str, _Peak] = {}
    for point in _in_order(points):
        year = point.signature.start
        candidates = peaks[:LANDMARKS] + ([by_year[year]] if year in by_year else [])
        link = point.signature.link
        peak = by_link.setdefault(link, _Peak()) if link else _choose(point, candidates)
        if not peak.members:
            peaks.append(peak)
            if len(peaks) > LANDMARKS:
                by_year.setdefault(year, peak)
        peak.members.append(point)
        peak.weight += point.weight
    # The usual bearer of a name keeps one id, so that a namesake's arrival does not move all its facts.
    unlinked = [peak for peak in peaks if not peak.members[0].signature.link]
    usual = _dominant(unlinked) or next((peak for peak in unlinked if peak.undecided), None)
    ids = [_id(block, peak, peak is usual) for peak in peaks]
    return {point.id: cluster for peak, cluster in zip(peaks, ids, strict=True) for point in peak.members}


def _id(block: str, peak: _Peak, is_usual: bool) -> str:
    """A link gives one id in every block, which joins all the names of a reference entry."""
    first = peak.members[0]
    return content_id("c", *([first.signature.link] if first.signature.link else [block, "" if is_usual else first.id]))


def _in_order(points: Sequence[Point]) -> Sequence[Point]:
    if len(points) == 1:
        return points
    landmarks = sorted(points, key=lambda point: (-point.weight, point.id))[:LANDMARKS]

    def precedence(point: Point) -> tuple[list[bool], int, str]:
        own = point.signature
        density = sum(other.weight for other in landmarks if distance(own, other.signature) < CUT_OFF)
        middle = split_name(own.name, own.type == "PERSON")[1]
        is_dated, is_described = own.start is not None or own.end is not None, own.fields or own.origin or own.alive
        detail = own.link, is_dated, is_described, middle, own.bond is not None
        return [not each for each in detail], -density, point.id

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
