"""All that a caller may pass as documents. The gateway and the command line read their input through here too."""

import atexit
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import IO, Any

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, StageError
from factwalk.core.kinds import FileFormat
from factwalk.core.problem import Failure
from factwalk.ingest import (
    FORMATS,
    JSON,
    Columns,
    Directions,
    Fields,
    Items,
    Origin,
    Readable,
    confined,
    document_of,
    expected_documents,
    load_json,
    media_type_of,
    read_lengths,
    read_path,
    read_stream,
)
from factwalk.transport.pool import Pool

__all__ = [
    "JSON",
    "Origin",
    "Readable",
    "Source",
    "directions_of",
    "document_of",
    "documents_of",
    "expected_documents",
    "load_json",
    "media_type_of",
    "read",
    "read_stream",
]

Source = str | Mapping[str, object] | Document | PathLike[str] | bytes | IO[bytes] | Failure
"""A text, a document or its fields, a path, or a file's content. A failure is passed on as it is."""
CONVERTERS = 2


def read(
    sources: Source | Iterable[Source],
    *,
    format: FileFormat | None = None,
    text_column: str | None = None,
    lengths: str | PathLike[str] | None = None,
) -> Iterator[Document | Failure]:
    """The documents of files, without extracting anything. `stream` takes what this gives.

    Args:
        format: What the files are, where their names and their first bytes do not tell.
        text_column: The column of a table, or the field of a JSON record, that holds the text.
        lengths: TAC's file of character counts, to check each XML document against.
    """
    return documents_of(sources, directions_of(format, text_column, Path(lengths).read_bytes() if lengths else None))


def directions_of(
    format: str | None = None, text_column: str | None = None, lengths: bytes | None = None
) -> Directions:
    """How to read files. Those that need converting go to a process that can fail alone."""
    if format and format not in FORMATS:
        raise BadInputError(f"format: use one of {', '.join(FORMATS)}.")
    return Directions(
        FORMATS.get(format or ""), text_column, None if lengths is None else read_lengths(lengths), _convert
    )


def documents_of(sources: Source | Iterable[Source], directions: Directions | None = None) -> Items:
    """Checked documents, in order, and a failure in the place of whatever is none."""
    directions = directions or directions_of()
    alone = isinstance(sources, str | bytes | Mapping | Document | Failure) or _is_table(sources) or _is_file(sources)
    each: Any = [sources] if alone or not isinstance(sources, Iterable) else sources
    for number, source in enumerate(each, 1):
        yield from _documents(source, f"document {number}", directions)


def _documents(source: Any, place: str, directions: Directions) -> Items:
    if isinstance(source, Failure):
        yield source
    elif isinstance(source, PathLike):
        yield from read_path(Path(source), directions)
    elif _is_table(source):
        yield from _rows(source, directions.text_column)
    elif isinstance(source, io.TextIOBase):
        yield Failure.of(BadInputError('the file is open as text. Open it with "rb", or pass its Path.'), place)
    elif isinstance(source, bytes) or _is_file(source):
        name = getattr(source, "name", None)
        name = {"<stdin>": "standard input"}.get(name, name) if isinstance(name, str) else place
        stream = io.BytesIO(source) if isinstance(source, bytes) else source
        yield from read_stream(stream, media_type_of(name), Origin(name, directions=directions))
    else:
        yield document_of({"text": source} if isinstance(source, str) else source, place)


def _is_file(source: object) -> bool:
    return callable(getattr(source, "read", None))


def _is_table(source: object) -> bool:
    return hasattr(type(source), "columns") and hasattr(source, "to_json")


def _rows(frame: Any, text_column: str | None) -> Items:
    """A DataFrame is read as its CSV would be. Iterating over it would give its columns' names as texts."""
    columns = Columns([str(name) for name in frame.columns], text_column)
    for first in range(0, len(frame), limits.REQUEST_DOCUMENTS):
        part = frame.iloc[first : first + limits.REQUEST_DOCUMENTS].convert_dtypes()
        rows = load_json(part.to_json(orient="values", date_format="iso", default_handler=str).encode())
        for number, cells in enumerate(rows, first + 1):
            yield document_of(columns.fields(cells), f"row {number}")


def _convert(converter: str, data: bytes) -> Fields:
    try:
        return _converters(os.getpid()).call(converter, data, seconds=limits.READING_SECONDS)
    except StageError as error:
        raise BadInputError(f"its reader failed, so it is damaged or too intricate. Save it anew. ({error})") from None


@cache
def _converters(process: int) -> Pool[Fields]:
    """A forked process must not share its parent's pipes."""
    pool = Pool(confined, CONVERTERS)
    atexit.register(lambda: pool.close() if os.getpid() == process else None)
    return pool
