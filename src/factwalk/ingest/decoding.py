"""Bytes to text."""

import math

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding

from factwalk.core.errors import UnsupportedFormatError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Those that English is saved in, the likeliest first. Left to guess, the library reads "São" as Polish."""


def decode(data: bytes, declared: bool = False) -> str:
    """The text, less any byte-order mark. Line ends stay as they are, because offsets count them.

    HTML and XML may have `declared` another code page. As in a browser, Latin-1 then means Windows-1252.
    """
    named = any_specified_encoding(data) if declared else None
    order = ENCODINGS if named in (None, "latin_1", "ascii") else [*ENCODINGS[:-1], str(named), ENCODINGS[-1]]
    matches = from_bytes(data, cp_isolation=order, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: min(map(order.index, match.could_be_from_charset)), default=None)
    if match is None:
        raise UnsupportedFormatError("it is binary, or text in an unknown encoding. Save it as UTF-8 text.")
    if "\0" in str(match):
        raise UnsupportedFormatError("it holds NUL bytes, as binary files do. Save it as UTF-8 text, without them.")
    return str(match).removeprefix("\ufeff")
