"""Bytes to documents. Whatever cannot be read becomes a `Failure` in its place, and the rest goes on."""

from factwalk.ingest.formats import JSON, Origin, media_type_of, read_stream
from factwalk.ingest.paths import expected_documents, read_path
from factwalk.ingest.records import document_of, load_json

__all__ = [
    "JSON",
    "Origin",
    "document_of",
    "expected_documents",
    "load_json",
    "media_type_of",
    "read_path",
    "read_stream",
]
