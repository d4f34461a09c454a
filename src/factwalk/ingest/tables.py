"""CSV and TSV, a row at a time, so a file may be of any size."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Self

from factwalk.core import limits
from factwalk.core.errors import BadInputError, TooLargeError
from factwalk.ingest.decoding import decode
from factwalk.ingest.origin import Origin, Records
from factwalk.ingest.rows import Columns, columns_for, no_text_column
from factwalk.ingest.streams import Stream, bounded, lines

SEPARATORS = "\t,;|"
LINES_ABOVE_HEADER = 50
_HEADER_BYTES = 2**16


def read_table(stream: Stream, origin: Origin) -> Records:
    """One document a row. The header is the first line that names a text column, and it shows the separator."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.PIECE_BYTES))
    source, named = lines(stream), origin.directions.text_column
    head = list(_head(source))
    if len(head) < LINES_ABOVE_HEADER and not any(line.strip() for line in head):
        return
    decode(head[0])  # A binary file is refused as that, and not for its columns.
    above, separator, header = _header([_legible(line) for line in head], named)
    columns, rows = Columns(header, named), Rows(chain(head[above:], source), separator, above)
    while not rows.ended:
        try:
            for cells in rows.next():
                if any(cell.strip() for cell in cells) and cells != header:
                    yield columns.fields(cells), rows.where
        except BadInputError as error:
            yield origin.failure(error, rows.where)


def _head(source: Iterator[bytes]) -> Iterator[bytes]:
    """The lines that may be the header. One too long for that is a row."""
    for line in islice(source, LINES_ABOVE_HEADER):
        yield line
        if len(line) >= _HEADER_BYTES:
            return


def _legible(line: bytes) -> str:
    """A line that could be the header. A faulty one is reported when its row is read."""
    with suppress(BadInputError):
        return decode(line) if len(line) < _HEADER_BYTES else ""
    return ""


def _header(head: list[str], named: str | None) -> tuple[int, str, list[str]]:
    """Its line, its separator and its cells. A title may be the word "Text" too, so a wider line goes first."""
    readings = [
        (number, separator, next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(head, 1)
        for separator in SEPARATORS
    ]
    headers = [reading for reading in readings if columns_for("text", reading[2], named)]
    if not headers:
        raise no_text_column(max((cells for *_, cells in readings), key=lambda cells: sum(map(_is_label, cells))))
    return min(headers, key=lambda found: (sum(map(bool, found[2])) < 2, found[0], -len(found[2])))


def _is_label(cell: str) -> bool:
    return 0 < len(cell.split()) <= 3


class Rows:
    """Reads on after a faulty row, and knows which lines each row took."""

    def __init__(self, source: Iterator[bytes], separator: str, line: int) -> None:
        self._source, self._separator = source, separator
        self._reader = csv.reader(self, delimiter=separator, skipinitialspace=True, strict=True)
        self._first = self._last = line
        self._taken: list[str] = []
        self._size = 0
        self.ended = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self.ended = True  # It stays so if the source ends or breaks.
        line = next(self._source)
        self.ended, self._last, self._size = False, self._last + 1, self._size + len(line)
        if self._size > limits.PIECE_BYTES:
            bounded(line)
            raise TooLargeError("the row does not end. Close its double quote.")
        self._taken.append(decode(line))
        return self._taken[-1]

    @property
    def where(self) -> str:
        """The lines of the last row."""
        return f"line {self._first}" if self._first >= self._last else f"lines {self._first} to {self._last}"

    def next(self) -> list[list[str]]:
        """The next row, if any. A TSV is often written with no quoting, so there a stray quote is only text."""
        self._first, self._taken, self._size = self._last + 1, [], 0
        try:
            return list(islice(self._reader, 1))
        except csv.Error:
            if self._separator == "\t":
                return [line.rstrip("\n").split("\t") for line in self._taken]
            raise BadInputError(
                "a double quote is not closed where its cell ends. Double each quote inside a quoted cell, "
                "and see that the file is not truncated."
            ) from None
