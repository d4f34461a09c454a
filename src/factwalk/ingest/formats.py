"""Hands a stream to the reader of its format."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.ingest import media_types as types
from factwalk.ingest.decoding import decode
from factwalk.ingest.json_files import read_json, read_json_lines
from factwalk.ingest.markdown import read_markdown
from factwalk.ingest.origin import Items, Origin, Records
from factwalk.ingest.streams import Stream, Unpacking, buffered, whole
from factwalk.ingest.tables import read_table
from factwalk.ingest.tac import read_tac


class Readable(Protocol):
    """Anything that gives bytes."""

    def read(self, size: int, /) -> bytes:
        """Up to so many."""


def read_stream(source: Readable, media_type: str | None, origin: Origin) -> Items:
    """Its documents, in order, unpacked if it is gzip. With no media type, its start tells the format."""
    try:
        stream = buffered(source.read)
        if types.signed_as(stream.peek()) == types.GZIP:
            stream = buffered(Unpacking(stream).read)
        yield from _READERS[types.format_of(stream.peek(), origin.directions.media_type or media_type)](stream, origin)
    except BadInputError as error:
        yield Failure.of(error, origin.place)


def _text(stream: Stream, origin: Origin) -> Items:
    yield origin.whole({"text": decode(whole(stream))})


def _several(records: Callable[[Stream, Origin], Records], stream: Stream, origin: Origin) -> Items:
    return origin.parts(records(stream, origin))


def _converted(converter: str, stream: Stream, origin: Origin) -> Items:
    yield origin.whole(origin.directions.convert(converter, whole(stream)))


_READERS: dict[str, Callable[[Stream, Origin], Items]] = {
    types.TEXT: _text,
    types.MARKDOWN: read_markdown,
    types.JSON: partial(_several, read_json),
    types.JSON_LINES: partial(_several, read_json_lines),
    types.CSV: partial(_several, read_table),
    types.TSV: partial(_several, read_table),
    types.XML: partial(_several, read_tac),
    types.HTML: partial(_converted, "web_pages"),
    types.PDF: partial(_converted, "pdf"),
    types.DOCX: partial(_converted, "word"),
}
