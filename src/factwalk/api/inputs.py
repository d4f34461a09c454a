"""All that a caller may pass as documents. The gateway and the command line read their input through here too."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from factwalk.core.document import Document
from factwalk.core.problem import Failure
from factwalk.ingest import (
    JSON,
    Origin,
    document_of,
    expected_documents,
    load_json,
    media_type_of,
    read_path,
    read_stream,
)

__all__ = [
    "JSON",
    "Origin",
    "Source",
    "document_of",
    "documents_of",
    "expected_documents",
    "load_json",
    "media_type_of",
    "read_stream",
]

Source = str | Mapping[str, object] | Document | PathLike[str] | Failure
"""A text, a document's fields, a document, or the path of a file or folder. A failure is passed on as it is."""


def documents_of(sources: Source | Iterable[Source]) -> Iterator[Document | Failure]:
    """Checked documents, in order, and a failure in the place of whatever is none."""
    alone = isinstance(sources, str | bytes | Mapping | Document | Failure) or not isinstance(sources, Iterable)
    for number, source in enumerate([sources] if alone else sources, 1):  # type: ignore[arg-type]
        if isinstance(source, Failure):
            yield source
        elif isinstance(source, PathLike):
            yield from read_path(Path(source))
        else:
            yield document_of({"text": source} if isinstance(source, str) else source, f"document {number}")
