"""JSON and JSON Lines."""

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.ingest.origin import Items, Origin
from factwalk.ingest.records import document_of, load_json
from factwalk.ingest.rows import plain_name
from factwalk.ingest.streams import Stream, bounded, lines, whole


def read_json(stream: Stream, origin: Origin) -> Items:
    """One document, a list of them, or `{"documents": [...]}`."""
    value = load_json(whole(stream), "If it holds one document a line, name it .jsonl.")
    if isinstance(value, dict) and list(value) == ["documents"]:
        value = value["documents"]
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield _document(record, origin, f"document {number}")


def read_json_lines(stream: Stream, origin: Origin) -> Items:
    """One document a line."""
    for number, line in enumerate(lines(stream), 1):
        try:
            if bounded(line).strip():
                record = load_json(line.rstrip(), "Write one whole object on each line.")
                yield _document(record, origin, f"line {number}")
        except BadInputError as error:
            yield Failure.of(error, f"{origin.place}, line {number}")


def _document(record: object, origin: Origin, where: str) -> Document | Failure:
    """A file was seldom written for factwalk, so its other fields are kept as metadata."""
    if not isinstance(record, dict):
        return document_of(record, f"{origin.place}, {where}")
    names = {name: name for name in Document.model_fields if name != "text"}
    names[plain_name(origin.directions.text_column or "text")] = "text"
    others = {name: value for name, value in record.items() if plain_name(name) not in names}
    own = {names[plain_name(name)]: value for name, value in record.items() if name not in others}
    if len(own) + len(others) < len(record):
        return document_of(record, f"{origin.place}, {where}")  # Which says that two fields have one name.
    if others and isinstance(metadata := own.get("metadata") or {}, dict):
        own["metadata"] = others | metadata
    return origin.part(own, where)
