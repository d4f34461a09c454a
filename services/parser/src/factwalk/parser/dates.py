"""Reads dates as ISO 8601, at the precision given. A date that could be read two ways gets no value."""

import datetime
import re
from collections.abc import Iterator

from factwalk.parser.lexicon import classes, section, words
from factwalk.parser.tokens import Span, Tokens

MONTHS, WEEKDAYS = classes("months"), classes("weekdays")
_SHIFTS, _NUMBER_WORDS = classes("shifts"), classes("number_words")
_FORMS = "|".join(f"(?P<{name}>{source})" for name, source in section("patterns")["dates"].items())
_DATE = re.compile(rf"(?!\.)(?:{_FORMS})")
_BARE_NUMBER = re.compile("n(?![ku$])")
_UNMARKED_PLURALS = words("unmarked_plurals")
_RANGE_WORDS = frozenset({"-", "–", "—", "to", "and", "until"})


def iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    """None for a day that no calendar has."""
    try:
        whole = datetime.date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def numeric_date(text: str) -> str | None:
    """2003-02-01, 25/12/2003 and 12/25/2003 each have one reading; 01/02/2003 and a year of two digits have several."""
    parts = re.findall(r"\d+", text)
    first, second, third = map(int, parts)
    if len(parts[0]) == 4:
        return iso(first, second, third)
    readings = {iso(third, first, second), iso(third, second, first)} - {None}
    return readings.pop() if len(readings) == 1 and len(parts[2]) == 4 else None


class DateReader:
    """Finds a document's dates, sentence by sentence."""

    def __init__(self, tokens: Tokens, written: datetime.date | None) -> None:
        self._tokens, self._written = tokens, written
        self._last_year_at: int | None = None

    def find(self, tokens: Tokens, base: int, letters: str) -> Iterator[Span]:
        """The dates of the sentence that begins at `base`. Each end of a range is one."""
        if "Y" in letters:
            self._last_year_at = tokens.sentence_of[base]
        for found in _DATE.finditer(letters):
            first, stop, form = base + found.start(), base + found.end(), str(found.lastgroup)
            parts = dict(zip(found[0], tokens.lower[first:stop], strict=True))
            if not self._is_date(form, first, found[0]):
                continue
            if form in ("day_month", "month") and tokens.word(stop) in _RANGE_WORDS:
                later = _DATE.match(letters, found.end() + 1)
                if later and later.lastgroup in ("day_month_year", "month_year"):
                    parts["Y"] = self._opening_year(parts, base + later.start(), later[0])
            value = self._value(form, parts, first, stop)
            if value or form not in ("ago", "relative", "month"):
                yield tokens.span(first, stop, "literal", "DATE", value)
            yield from self._other_end(parts, found, base)
        for found in _BARE_NUMBER.finditer(letters):
            at = base + found.start()
            early = len(tokens.words[at]) == 3 and tokens.words[at].isdigit() and tokens.deps[at] == "pobj"
            if early and tokens.word(at - 1) == "in" and letters[found.end() : found.end() + 1] != "E":
                yield tokens.span(at, at + 1, "literal", "DATE", iso(int(tokens.words[at])))

    def _is_date(self, form: str, first: int, letters: str) -> bool:
        tokens = self._tokens
        if form == "month":
            return tokens.deps[first] in ("pobj", "conj") and tokens.tags[first - 1] in ("IN", "CC", "JJ")
        if letters != "Y" or tokens.word(first - 1) in ("in", "since", "until"):
            return True
        head = tokens.heads[first]
        plural = tokens.tags[head] == "NNS" or tokens.lower[head] in _UNMARKED_PLURALS
        counts = tokens.deps[first] == "nummod" and plural and head > first
        if counts and tokens.child(head, "det", "poss") is None:
            return False
        owner = tokens.heads[head] if tokens.deps[first] == "pobj" else tokens.child(head, "nsubj")
        return owner is None or tokens.lower[owner] not in ("population", "capacity", "total", "elevation")

    def _opening_year(self, parts: dict[str, str], first: int, letters: str) -> str:
        """The year of "12 December" in "12 December to 3 January 1977"."""
        closing = dict(zip(letters, self._tokens.lower[first : first + len(letters)], strict=True))
        return str(int(closing["Y"]) - (_month(parts) > _month(closing)))

    def _other_end(self, parts: dict[str, str], found: re.Match[str], base: int) -> Iterator[Span]:
        """The end of a range that leaves out what the ends share: "1994-97", "3-5 May 1990"."""
        tokens, first, letters = self._tokens, base + found.start(), found.string
        if re.match("Y-[dn](?![Mku-])", letters[found.start() :]) and re.fullmatch(r"\d\d", tokens.words[first + 2]):
            year = int(parts["Y"][:2] + tokens.words[first + 2])
            if year > int(parts["Y"]):
                yield tokens.span(first + 2, first + 3, "literal", "DATE", iso(year))
        elif found[0] == "dMY" and re.search("(?<![MY-])d-$", letters[: found.start()]):
            value = iso(int(parts["Y"]), _month(parts), int(tokens.words[first - 2]))
            yield tokens.span(first - 2, first - 1, "literal", "DATE", value)

    def _value(self, form: str, parts: dict[str, str], first: int, stop: int) -> str | None:
        if form == "numeric":
            return numeric_date(self._tokens.text(first, stop))
        if form == "era_year":
            return _era_year(parts)
        if "Y" in parts:
            return iso(int(parts["Y"]), _month(parts) or None, _day(parts))
        if form == "period" or not self._written:
            return None
        try:
            return self._relative(parts, first, self._written)
        except (OverflowError, ValueError):  # Before year 1, after 9999, or a count that is no whole number.
            return None

    def _relative(self, parts: dict[str, str], first: int, today: datetime.date) -> str | None:
        shift = int(_SHIFTS.get(parts.get("L") or parts.get("R", ""), 0))
        if "A" in parts:
            count = parts.get("d") or parts.get("n") or _NUMBER_WORDS.get(parts.get("w", ""), 1)
            return _shifted(today, parts["P"], -int(count))
        if "P" in parts or "R" in parts:
            unit = parts.get("P", "day")
            vague = "P" in parts and (unit.endswith("s") or unit == "day" or self._tokens.word(first - 1) == "the")
            return None if vague else _shifted(today, unit, shift)
        if "L" not in parts and self._is_in_the_past(first):
            return None
        ahead = shift > 0 or (shift == 0 and self._is_future(first))
        if "W" in parts:
            days = (int(WEEKDAYS[parts["W"]]) - today.weekday()) * (1 if ahead else -1) % 7 or 7 * abs(shift)
            return _shifted(today, "day", days if ahead else -days)
        when, now = (_month(parts), _day(parts) or today.day), (today.month, today.day)
        years = 0 if parts.get("L") == "this" else (when < now) if ahead else -(when > now or (shift and when == now))
        return iso(today.year + years, _month(parts), _day(parts))

    def _is_in_the_past(self, index: int) -> bool:
        """Whether a story of other years, or a birth, is being told: its "4 May" is not this year's."""
        tokens = self._tokens
        near_year = self._last_year_at is not None and tokens.sentence_of[index] - self._last_year_at <= 1
        return tokens.lower[index] not in WEEKDAYS and (
            near_year or any(tokens.lower[above] == "born" for above in tokens.ancestors(index))
        )

    def _is_future(self, index: int) -> bool:
        tokens = self._tokens
        for verb in tokens.ancestors(index):
            helpers = {tokens.lemmas[child] for child in tokens.children[verb] if tokens.deps[child] == "aux"}
            if "will" in helpers or tokens.lower[verb] in ("scheduled", "due", "expected", "plans"):
                return True
            if tokens.tags[verb] == "VBD":
                break
        return False


def _month(parts: dict[str, str]) -> int:
    return int(MONTHS[parts["M"].rstrip(".")]) if "M" in parts else 0


def _day(parts: dict[str, str]) -> int | None:
    day = parts.get("d") or parts.get("o")
    return int(day.rstrip("stndrh")) if day else None


def _era_year(parts: dict[str, str]) -> str | None:
    """ISO 8601 has a year zero, so 44 BC is -0043."""
    year = (parts.get("Y") or parts.get("d") or parts["n"]).replace(",", "")
    if not year.isdigit() or len(year) > 4:
        return None
    return f"-{int(year) - 1:04}".replace("-0000", "0000") if parts["E"].startswith("b") else iso(int(year))


def _shifted(today: datetime.date, unit: str, count: int) -> str | None:
    """A week has no ISO date of its own, so it gives its month, where it lies within one."""
    if unit.startswith("year"):
        return iso(today.year + count)
    if unit.startswith("month"):
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return iso(year, month + 1)
    if unit.startswith("day"):
        return (today + datetime.timedelta(count)).isoformat()
    monday = today + datetime.timedelta(7 * count - today.weekday())
    sunday = monday + datetime.timedelta(6)
    return (
        iso(monday.year, monday.month if monday.month == sunday.month else None) if monday.year == sunday.year else None
    )
