"""JSON records to documents: the one check that every document passes, wherever it comes from."""

import datetime
import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, TooLargeError
from factwalk.core.problem import Failure, faults_of
from factwalk.ingest.dates import date_of
from factwalk.ingest.decoding import decode

SHAPE = 'A document is {"text", "id"?, "date"?, "metadata"?, "mentions"?}, with any other fields inside "metadata".'
_BAD_IN_ID = re.compile("[\x00-\x1f\ud800-\udfff]")


def load_json(data: bytes, advice: str = "") -> Any:
    """The value that some bytes of JSON hold."""
    try:
        return json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        raise BadInputError(f"not valid JSON at {line}column {error.colno}: {error.msg}. {advice}".rstrip()) from None
    except (RecursionError, ValueError):
        raise BadInputError("the JSON is nested too deeply, or holds a number that is too long.") from None


def document_of(record: object, place: str) -> Document | Failure:
    """A record as a checked document, or the reason why it is none."""
    fields: dict[str, Any] = {}
    try:
        fields = _fields(dict(record) if isinstance(record, Document) else record)
        return _checked(_validated(fields))
    except BadInputError as error:
        name = fields.get("id")
        return Failure.of(error, place, name if isinstance(name, str) and _is_id(name) else None)


def _fields(record: object) -> dict[str, Any]:
    """Exports from tables capitalise their headers, number their rows, and write null for an empty cell."""
    if not isinstance(record, Mapping):
        raise BadInputError(f"not a JSON object. {SHAPE}")
    fields = {str(name).strip().lower(): value for name, value in record.items()}
    if len(fields) < len(record):
        raise BadInputError("two of its fields have the same name but for letter case. Keep one.")
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    return {name: value for name, value in fields.items() if name == "text" or value not in (None, "")}


def _validated(fields: dict[str, Any]) -> Document:
    if _is_too_deep(fields.get("metadata")):
        raise BadInputError(f"metadata: it is nested over {limits.NESTING} levels deep. Flatten it.")
    date = fields.get("date")
    if date is not None and type(date) is not datetime.date:
        fields = fields | {"date": date_of(str(date))}
    try:
        return Document.model_validate(fields)
    except ValidationError as error:
        raise BadInputError(f"{faults_of(error)}. {SHAPE}") from None


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        nested = {id(each): each for each in level if isinstance(each, dict | list)}.values()
        if not (level := [inner for each in nested for inner in (each.values() if isinstance(each, dict) else each)]):
            return False
    return any(isinstance(each, dict | list) for each in level)


def _checked(document: Document) -> Document:
    if len(document.text) > limits.DOCUMENT_CHARACTERS:
        raise TooLargeError(f"the text is over {limits.DOCUMENT_CHARACTERS:,} characters. Send it in parts.")
    if not _is_id(document.id):
        raise BadInputError(f"id: use at most {limits.ID_CHARACTERS:,} characters, and only printable ones.")
    try:
        document.text.encode()
        metadata = to_json(document.metadata)
        to_json([document.mentions, document.layout])
    except (UnicodeEncodeError, PydanticSerializationError):
        raise BadInputError("it holds half of a surrogate pair, which is not Unicode text. Remove that.") from None
    if len(metadata) > limits.METADATA_BYTES:
        raise TooLargeError(f"metadata: it is over {limits.METADATA_BYTES // 2**10} KiB. Keep less in it.")
    return document


def _is_id(name: str) -> bool:
    return len(name) <= limits.ID_CHARACTERS and not _BAD_IN_ID.search(name)
