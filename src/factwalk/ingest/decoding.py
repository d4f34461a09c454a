"""Bytes to text."""

import math

from charset_normalizer import from_bytes

from factwalk.core.errors import UnsupportedFormatError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Those that English is saved in, the likeliest first. Left to guess, the library reads "São" as Polish."""


def decode(data: bytes) -> str:
    """The text, less any byte-order mark. Line ends stay as they are, because offsets count them."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise UnsupportedFormatError("it is binary, or text in an unknown encoding. Save it as UTF-8 text.")
    if "\0" in str(match):
        raise UnsupportedFormatError("it holds NUL bytes, as binary files do. Save it as UTF-8 text, without them.")
    return str(match).removeprefix("\ufeff")
