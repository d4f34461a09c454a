"""When a fact held, from its statements' qualifiers, and whether two values held at the same time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from factwalk.kb import dates

Period = Sequence[str]
"""A first and a last date at any precision. Either is empty where it is not known."""
PAST = "past"
"""The last date of what is only known to have ended."""
ALWAYS: Period = ("", "")


def periods_of(each: Sequence[Mapping[str, Any]], time: str | None) -> list[Period]:
    """Joins what the statements say: "from 2001" and "until 2010" make one period, and two terms of office two."""
    if time == "" or not any(each):
        return []
    starts, ends, points = ({q[name] for q in each if dates.parts(q.get(name))} for name in ("from", "until", "at"))
    if time == "moment":
        starts, points = starts | points, set()
    found = _sweep(starts, ends)
    found += [[at, at] for at in sorted(points) if not covers(found or [["", PAST]], at)]
    if not ends and any(q.get("former") for q in each):
        return [[start, end or PAST] for start, end in found or [ALWAYS]]
    return found


def _sweep(starts: Iterable[str], ends: Iterable[str]) -> list[Period]:
    found: list[list[str]] = []
    events = [(dates.parts(day), 0, day) for day in starts] + [((*dates.parts(day), 99), 1, day) for day in ends]
    for _, is_end, day in sorted(events):
        if not found or (not is_end and found[-1][1]):
            found.append(["", day] if is_end else [day, ""])
        elif is_end:
            found[-1][1] = day
    return list(found)


def covers(periods: Sequence[Period], day: str) -> bool:
    """Whether a date may lie in one of the periods. A fact that has none may hold at any time."""
    return any(
        dates.compare(start, day) <= 0
        and (start == day[: len(start)] != "" if end == PAST else dates.compare(day, end) <= 0)
        for start, end in periods or [ALWAYS]
    )


def concurrent(first: Sequence[Period], second: Sequence[Period]) -> bool:
    """Whether two values are said to hold at once. One may begin in the year in which the other ends."""
    return any(_overlap(a, b) and _overlap(b, a) for a in first or [ALWAYS] for b in second or [ALWAYS])


def _overlap(a: Period, b: Period) -> bool:
    """False where `a` is over before `b`."""
    if a[0] and b[0] and dates.compare(a[0], b[0]) == 0:
        return True
    if a[1] == PAST:
        return False
    if a[1]:
        return dates.compare(a[1], b[0]) > 0 if b[0] else bool(b[1]) and dates.compare(a[1], b[1]) >= 0
    return not (a[0] and b[0] and dates.compare(a[0], b[0]) < 0)


def in_succession(own: Sequence[Period], others: Sequence[Period]) -> list[Period]:
    """The periods of one value of a single-valued relation, with the unknown ends that the other values settle."""
    closed: list[Period] = []
    for start, end in own or [ALWAYS]:
        if not start and end != PAST:
            earlier = [
                last for _, last in others if last not in ("", PAST) and (not end or dates.compare(last, end) < 0)
            ]
            start = max(earlier, key=dates.parts, default="")
        later = [first for first, _ in others if start and dates.compare(first, start) > 0]
        closed.append([start, min(later, key=dates.parts) if later and end in ("", PAST) else end])
    return closed
