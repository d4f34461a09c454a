"""The compressed forms that the store keeps. A worker process uses them too, so this imports no database library."""

import zlib

from pydantic_core import to_json

from factwalk.core.parse import Parse


def pack(data: bytes) -> bytes:
    """Compressed, quickly rather than well."""
    return zlib.compress(data, 1)


def pack_parse(parse: Parse | bytes) -> bytes:
    """A parse as it is stored, in a thirtieth of the memory. One that is packed already stays as it is."""
    return parse if isinstance(parse, bytes) else pack(to_json(parse))


def unpack_parse(packed: bytes) -> Parse:
    """The parse again."""
    return Parse.model_validate_json(zlib.decompress(packed))
