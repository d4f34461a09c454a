"""The built-in schemas, and custom ones from YAML or JSON files."""

import gzip
from functools import cache
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from factwalk.core.errors import BadSchemaError
from factwalk.core.schema import RelationType, Schema, suggestion

BUILT_IN = ("dbpedia", "wikidata", "tac-kbp", "business")
MAX_BYTES = 2_000_000

_REASONS = {
    "missing": "this field is required",
    "model_type": "expected fields such as `name: ...`",
    "tuple_type": "expected a list",
    "string_type": "expected text; put it in quotes if it starts with [ or { or holds a colon",
    "string_too_short": "must not be empty",
    "bool_parsing": "expected true or false",
}


def resolve(target: str | Schema) -> Schema:
    """The schema that a task names or carries. A string is only ever a name, never a path."""
    if isinstance(target, str):
        return _built_in(target)
    if target.name in BUILT_IN and target != _built_in(target.name):
        raise BadSchemaError(_name_is_taken(target.name))
    return target


def read_schema(path: str | Path) -> Schema:
    """A custom schema. Without a `name` it takes the file's."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadSchemaError(f"Cannot read the schema file {path}: {error.strerror}.") from None
    return parse_schema(data, path.stem, is_json=path.suffix.lower() == ".json", source=str(path))


def parse_schema(data: bytes, name: str, *, is_json: bool, source: str = "") -> Schema:
    """A custom schema from a file's bytes. `name` is its name if it gives none, and `source` starts any message."""
    if len(data) > MAX_BYTES:
        raise BadSchemaError(f"{source or name}: a schema file may hold {MAX_BYTES:,} bytes at most.")
    return _parse(data, name, source or name, is_json=is_json, reserved=BUILT_IN)


@cache
def _built_in(name: str) -> Schema:
    if name not in BUILT_IN:
        raise BadSchemaError(f"No schema is named {name[:200]!r}. The built-in ones are {', '.join(BUILT_IN)}.")
    folder = files("factwalk.core") / "schemas"
    if (source := folder / f"{name}.yaml").is_file():
        return _parse(source.read_bytes(), name, source.name, is_json=False, reserved=())
    return Schema.model_validate_json(gzip.decompress((folder / f"{name}.json.gz").read_bytes()))


def _parse(data: bytes, name: str, source: str, *, is_json: bool, reserved: tuple[str, ...]) -> Schema:
    from factwalk.core.outline import LineError, Outline  # The large built-in schemas need no YAML.

    try:
        outline = Outline(data, is_json=is_json)
        content = outline.content
        try:
            schema = Schema.model_validate({"name": name} | content if isinstance(content, dict) else content)
        except ValidationError as error:
            fault = min(error.errors(), key=lambda fault: (fault["type"] == "missing", outline.line(fault["loc"])))
            raise LineError(outline.line(fault["loc"]), _reason(fault)) from None
        if schema.name in reserved and schema != _built_in(schema.name):
            raise LineError(outline.line(("name",)), _name_is_taken(schema.name))
    except LineError as error:
        raise BadSchemaError(f"{source}, line {error.line}: {error.reason}") from None
    return schema


def _reason(fault: ErrorDetails) -> str:
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "schema")
    if fault["type"] == "extra_forbidden":
        known = (Schema if len(fault["loc"]) == 1 else RelationType).model_fields
        return f"unknown field {field[:40]!r}{suggestion(field, known) or '; the fields are ' + ', '.join(known)}"
    return f"{field}: {_REASONS.get(fault['type'], fault['msg'].removeprefix('Value error, '))}"


def _name_is_taken(name: str) -> str:
    return f"{name!r} is the name of a built-in schema, and results are kept by name: give yours another."
