"""Bytes to documents. Whatever cannot be read becomes a `Failure` in its place, and the rest goes on."""

from factwalk.ingest.conversion import Fields, confined
from factwalk.ingest.formats import Readable, read_stream
from factwalk.ingest.lengths import read_lengths
from factwalk.ingest.media_types import FORMATS, JSON, media_type_of
from factwalk.ingest.origin import Directions, Items, Origin
from factwalk.ingest.paths import expected_documents, read_path
from factwalk.ingest.records import document_of, load_json
from factwalk.ingest.rows import Columns

__all__ = [
    "FORMATS",
    "JSON",
    "Columns",
    "Directions",
    "Fields",
    "Items",
    "Origin",
    "Readable",
    "confined",
    "document_of",
    "expected_documents",
    "load_json",
    "media_type_of",
    "read_lengths",
    "read_path",
    "read_stream",
]
