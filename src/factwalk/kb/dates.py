"""Arithmetic on ISO 8601 dates of any precision: `1936`, `1936-06`, `1936-06-27`."""

import datetime
import re

_ISO = re.compile(r"(-?\d{4})(?:-(\d\d))?(?:-(\d\d))?")


def parts(value: str | None) -> tuple[int, ...]:
    """The year, month and day, as far as they are given. Empty for anything that is no date of the calendar."""
    if not value or not (match := _ISO.fullmatch(value)):
        return ()
    numbers = tuple(int(part) for part in match.groups() if part)
    try:
        # The calendar repeats every 400 years, which brings years before 1 into the range of `date`.
        datetime.date(2000 + numbers[0] % 400, *(*numbers[1:], 1, 1)[:2])
    except ValueError:
        return ()
    return numbers


def year(value: str | None) -> int | None:
    """A date's year."""
    return next(iter(parts(value)), None)


def compare(first: str, second: str) -> int:
    """-1, 0 or 1, at the precision that both dates have."""
    for a, b in zip(parts(first), parts(second), strict=False):
        if a != b:
            return -1 if a < b else 1
    return 0


def age_at(born: str | None, on: str | None) -> int | None:
    """A person's age, or None where the dates are too vague to tell whether the birthday had passed."""
    birth, then = parts(born), parts(on)
    shared = min(len(birth), len(then))
    if shared < 2 or (shared == 2 and birth[1] == then[1]):
        return None
    return then[0] - birth[0] - (then[1:shared] < birth[1:shared])


def share_of_year(value: str | None) -> float:
    """How much of its year had passed at a date; half, where that is not known."""
    given = parts(value)
    return 0.5 if len(given) < 2 else (given[1] - 1 + (given[2] if len(given) > 2 else 15) / 31) / 12
