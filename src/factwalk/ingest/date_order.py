"""07/03/2024 names one day once a record near it says 22/04/2024: a file writes all its dates alike."""

import re
from collections import deque
from collections.abc import Iterator

from factwalk.core.problem import Failure
from factwalk.ingest.conversion import Fields

Record = tuple[Fields, str] | Failure
"""A document's fields with their place in the file, or why they could not be read."""
RECORDS_AHEAD, CHARACTERS_AHEAD = 5_000, 2**24
_NUMERIC = re.compile(r"\s*(\d\d?)([/.-])(\d\d?)\2(\d{4})(?!\d)")


def in_date_order(records: Iterator[Record]) -> Iterator[Record]:
    """The records, with such dates as ISO 8601 where the file shows one order. It reads ahead only to learn that."""
    day_first: set[bool] = set()
    waiting: deque[Record] = deque()
    size = 0
    for record in records:
        waiting.append(record)
        size += _size(record)
        if (date := _numeric(record)) and (int(date[1]) > 12) != (int(date[3]) > 12):
            day_first.add(int(date[1]) > 12)
        while waiting and (
            day_first or not _numeric(waiting[0]) or len(waiting) > RECORDS_AHEAD or size > CHARACTERS_AHEAD
        ):
            size -= _size(waiting[0])
            yield _settled(waiting.popleft(), day_first)
    yield from waiting


def _numeric(record: Record) -> re.Match[str] | None:
    return None if isinstance(record, Failure) else _NUMERIC.match(str(record[0].get("date")))


def _size(record: Record) -> int:
    return 0 if isinstance(record, Failure) else len(str(record[0]))


def _settled(record: Record, day_first: set[bool]) -> Record:
    date = _numeric(record)
    if isinstance(record, Failure) or not date or len(day_first) != 1 or max(int(date[1]), int(date[3])) > 12:
        return record
    day, month = (date[1], date[3]) if True in day_first else (date[3], date[1])
    return record[0] | {"date": f"{date[4]}-{month:0>2}-{day:0>2}"}, record[1]
