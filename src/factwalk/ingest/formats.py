"""The formats that are read, each by its media type."""

import io
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, TooLargeError, UnsupportedFormatError
from factwalk.core.problem import Failure
from factwalk.ingest.decoding import decode
from factwalk.ingest.records import document_of, load_json

TEXT, JSON, JSON_LINES = "text/plain", "application/json", "application/jsonl"
SUFFIXES = {
    ".txt": TEXT,
    ".md": "text/markdown",
    ".json": JSON,
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    # These have no reader. They are named so that their markup is refused, and not read as prose.
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".htm": "text/html",
    ".html": "text/html",
    ".xml": "application/xml",
    ".rtf": "application/rtf",
    ".pdf": "application/pdf",
}
_TOO_LARGE = f"it is over {limits.PIECE_BYTES // 2**20} MiB. Split it, or use JSON Lines with one document a line."

Stream = io.BufferedReader
Items = Iterator[Document | Failure]


@dataclass(frozen=True)
class Origin:
    """Where some bytes came from."""

    place: str
    """Its name in messages."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """The id, date and metadata of a document that brings none of its own, as plain text does."""


def media_type_of(name: str) -> str | None:
    """The media type that a file's name tells, if it does."""
    return SUFFIXES.get(PurePath(name).suffix.lower())


def read_stream(stream: Stream, media_type: str | None, origin: Origin) -> Items:
    """Its documents, in order. With no media type it is JSON or JSON Lines if it starts like that, or else text."""
    try:
        reader = READERS.get(media_type or _sniffed(stream))
        if reader is None:
            raise UnsupportedFormatError(f"{media_type} is not read. Use {TEXT}, {JSON} or {JSON_LINES}.")
        yield from reader(stream, origin)
    except BadInputError as error:
        yield Failure.of(error, origin.place)


def _sniffed(stream: Stream) -> str:
    head = stream.peek()
    start = "".join(head.decode(json.detect_encoding(head), "ignore").split())
    return JSON_LINES if start.startswith('{"') else JSON if start.startswith('[{"') else TEXT


def _whole(stream: Stream) -> bytes:
    data = stream.read(limits.PIECE_BYTES + 1)
    if len(data) > limits.PIECE_BYTES:
        raise TooLargeError(_TOO_LARGE)
    return data


def _text(stream: Stream, origin: Origin) -> Items:
    yield document_of({**origin.fields, "text": decode(_whole(stream))}, origin.place)


def _json(stream: Stream, origin: Origin) -> Items:
    value = load_json(_whole(stream), "If it holds one document a line, name it .jsonl.")
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield document_of(record, f"{origin.place}, document {number}")


def _json_lines(stream: Stream, origin: Origin) -> Items:
    for number, line in enumerate(_lines(stream), 1):
        place = f"{origin.place}, line {number}"
        try:
            if len(line) > limits.PIECE_BYTES:
                raise TooLargeError(_TOO_LARGE)
            if line.strip():
                yield document_of(load_json(line.rstrip(), "Write one whole object on each line."), place)
        except BadInputError as error:
            yield Failure.of(error, place)


def _lines(stream: Stream) -> Iterator[bytes]:
    """Each line's bytes, to be decoded apart so that a damaged one spoils no other. A line too long is cut."""
    lines = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape")
    try:
        while line := lines.readline(limits.PIECE_BYTES + 1):
            yield line.encode(errors="surrogateescape")
            while line and not line.endswith("\n"):
                line = lines.readline(io.DEFAULT_BUFFER_SIZE)
    except UnicodeError:
        raise BadInputError("its encoding is damaged. Save it as UTF-8.") from None
    finally:
        lines.detach()  # The stream is the caller's to close.


READERS: dict[str, Callable[[Stream, Origin], Items]] = {
    TEXT: _text,
    "text/markdown": _text,
    JSON: _json,
    JSON_LINES: _json_lines,
    "application/x-ndjson": _json_lines,
}
