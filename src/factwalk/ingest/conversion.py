"""Takes the text out of a PDF, Word or HTML file, which a faulty file can make slow or fatal."""

import pkgutil
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from factwalk.core import limits
from factwalk.core.errors import TooLargeError

Fields = dict[str, Any]
Convert = Callable[[str, bytes], Fields]


def convert(converter: str, data: bytes) -> Fields:
    """A document's fields, from the module of that name. Its library is loaded only when a file needs it."""
    try:
        fields: Fields = pkgutil.resolve_name(f"factwalk.ingest.{converter}:fields_of")(data)
    except MemoryError:
        raise TooLargeError(f"reading it takes over {limits.READING_BYTES // 2**30} GiB. Split it.") from None
    return fields


def confined() -> Convert:
    """`convert`, for a process of its own. This limits that process's memory, on systems that can."""
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.READING_BYTES, limits.READING_BYTES))
    return convert
