"""JSON and JSON Lines."""

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.ingest.date_order import Record
from factwalk.ingest.origin import Origin, Records
from factwalk.ingest.records import SHAPE, load_json
from factwalk.ingest.streams import Stream, bounded, lines, whole

_FIELDS = {name: name for name in Document.model_fields if name != "text"}


def read_json(stream: Stream, origin: Origin) -> Records:
    """One document, a list of them, or `{"documents": [...]}`."""
    value = load_json(whole(stream), "If it holds one document a line, name it .jsonl.")
    if isinstance(value, dict) and list(value) == ["documents"]:
        value = value["documents"]
    for number, each in enumerate(value if isinstance(value, list) else [value], 1):
        yield _record(each, origin, f"document {number}")


def read_json_lines(stream: Stream, origin: Origin) -> Records:
    """One document a line."""
    for number, line in enumerate(lines(stream), 1):
        try:
            if bounded(line).strip():
                yield _record(
                    load_json(line.rstrip(), "Write one whole object on each line."), origin, f"line {number}"
                )
        except BadInputError as error:
            yield origin.failure(error, f"line {number}")


def _record(value: object, origin: Origin, where: str) -> Record:
    """A file was seldom written for factwalk, so its other fields are kept as metadata."""
    if not isinstance(value, dict):
        return origin.failure(BadInputError(f"not a JSON object. {SHAPE}"), where)
    fields = _FIELDS | {(origin.directions.text_column or "text").lower(): "text"}
    others = {name: each for name, each in value.items() if name.strip().lower() not in fields}
    own = {fields[name.strip().lower()]: each for name, each in value.items() if name not in others}
    if len(own) + len(others) < len(value):
        return origin.failure(
            BadInputError("two of its fields have the same name but for letter case. Keep one."), where
        )
    if others and isinstance(metadata := own.get("metadata") or {}, dict):
        own["metadata"] = others | metadata
    return own, where
