"""Streams of bytes: looked into, unpacked, and read whole or by the line, within the limits."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from factwalk.core import limits
from factwalk.core.errors import BadInputError, TooLargeError

HEAD_BYTES = 4096
Stream = io.BufferedReader
Read = Callable[[int], bytes]


class _Raw(io.RawIOBase):
    """Any way to read, as a stream. Closing it leaves the source open, which is the caller's to close."""

    def __init__(self, read: Read, head: bytes) -> None:
        self._read, self._head = read, io.BytesIO(head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def buffered(read: Read) -> Stream:
    """A stream whose first `peek` shows its whole head, even where a pipe hands that over in pieces."""
    head = b""
    while len(head) < HEAD_BYTES and (more := read(HEAD_BYTES - len(head))):
        head += more
    return io.BufferedReader(_Raw(read, head))


class Unpacking:
    """Reads a gzip stream's content, and stops where it swells as no text does."""

    def __init__(self, stream: Stream) -> None:
        self._stream, self._packed = stream, 0
        self._file = gzip.GzipFile(fileobj=io.BufferedReader(_Raw(self._counted, b"")))

    def read(self, size: int) -> bytes:
        """Up to so many bytes."""
        try:
            data = self._file.read1(size)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise BadInputError("the gzip file is truncated or damaged. Copy it again.") from None
        if self._file.tell() > max(limits.PIECE_BYTES, limits.SWELLING * self._packed):
            raise TooLargeError(f"it unpacks to over {limits.SWELLING} times its size. If that is right, unpack it.")
        return data

    def _counted(self, size: int) -> bytes:
        data = self._stream.read(size)
        self._packed += len(data)
        return data


def bounded(data: bytes) -> bytes:
    """The bytes, if they may be held in memory."""
    if len(data) > limits.PIECE_BYTES:
        mebibytes = limits.PIECE_BYTES // 2**20
        raise TooLargeError(f"it is over {mebibytes} MiB. Split it, or use JSON Lines with one document a line.")
    return data


def whole(stream: Stream) -> bytes:
    """All of it."""
    return bounded(stream.read(limits.PIECE_BYTES + 1))


def lines(stream: Stream) -> Iterator[bytes]:
    """Each line's bytes, to be decoded apart so that a damaged one spoils no other. A line too long is cut."""
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape")
    try:
        while line := text.readline(limits.PIECE_BYTES + 1):
            yield line.encode(errors="surrogateescape")
            while line and not line.endswith("\n"):
                line = text.readline(io.DEFAULT_BUFFER_SIZE)
    except UnicodeError:
        raise BadInputError("its encoding is damaged. Save it as UTF-8.") from None
    finally:
        text.close()
