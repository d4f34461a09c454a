"""Reads a user's reference KB, row by row: JSON Lines, CSV or RDF."""

import csv
import gzip
import io
import json
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

from factwalk.core.errors import BadInputError
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.kb.names import name_key
from factwalk.kb.reference import Entry, type_of

LONGEST_NAME = 500
LONGEST_DESCRIPTION = 1000
"""The start of a longer one is kept."""
FIELDS = {
    name: field
    for field, names in {
        "id": ("id", "@id", "identifier", "uri", "iri", "qid"),
        "name": ("name", "label", "title"),
        "aliases": ("aliases", "alias", "synonyms", "other names"),
        "types": ("types", "type", "@type"),
        "description": ("description", "descriptions"),
    }.items()
    for name in names
}
RDF_FIELDS = {
    "label": "name", "prefLabel": "name", "name": "name", "altLabel": "aliases", "alternateName": "aliases",
    "type": "types", "comment": "description", "description": "description", "definition": "description",
    "abstract": "description",
}  # fmt: skip
"""By the last part of a predicate, so that RDFS, SKOS, FOAF, schema.org and DBpedia are all understood."""

Row = tuple[str, dict[str, Any]]
"""Where a row is, and its fields."""
_SAMPLE_BYTES = 1 << 20
_HEADER_WITHIN, _LONGEST_HEADER = 20, 100_000


class RowError(Exception):
    """Where a file is faulty, and why."""


def read_reference(path: Path) -> Iterator[tuple[str, Entry]]:
    """Each entry, with where in the file it is."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise BadInputError(f"{path}: a reference KB is one of {', '.join(_READERS)}, and may be gzipped.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for where, fields in _READERS[suffix](file, suffix):
                yield where, _entry(where, fields)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    except RowError as error:
        raise refusal(path, *error.args) from None


def refusal(path: Path, where: str, reason: str) -> BadInputError:
    """The error for a faulty row."""
    return BadInputError(f"{path}, {where}: {reason}. Nothing was imported.")


def _entry(where: str, given: dict[str, Any]) -> Entry:
    given = {_field_key(name): value for name, value in given.items()}
    fields = {field: given[name] for name, field in reversed(FIELDS.items()) if name in given}
    key, name, description = (_text(where, field, fields.get(field)) for field in ("id", "name", "description"))
    aliases, types = (_texts(where, field, fields.get(field)) for field in ("aliases", "types"))
    if not key or not name_key(name):
        raise RowError(where, f"it has no {'name' if key else 'id'}")
    if max(map(len, (key, name, *aliases))) > LONGEST_NAME:
        raise RowError(where, f"an id, name or alias is longer than {LONGEST_NAME} characters")
    kind = next((own for own in ENTITY_TYPES if own in map(str.upper, types)), None) or type_of([*types, description])
    return Entry([key], name, aliases, kind, ", ".join([description[:LONGEST_DESCRIPTION], *types]), 1.0)


def _field_key(name: str) -> str:
    return name.strip().lower().replace("_", " ")


def _text(where: str, field: str, value: Any) -> str:
    if value is not None and type(value) not in (str, int):
        raise RowError(where, f"`{field}` must be text")
    text = " ".join(str("" if value is None else value).split())
    if not text.isprintable() and re.search("[\0\ud800-\udfff]", text):
        raise RowError(where, f"`{field}` holds bytes that are no text; save the file as UTF-8")
    return text


def _texts(where: str, field: str, value: Any) -> list[str]:
    items = value if isinstance(value, list) else re.split("[|;]", _text(where, field, value))
    return [text for item in items if (text := _text(where, field, item))]


def _decoded(file: IO[bytes]) -> IO[str]:
    from charset_normalizer import from_bytes

    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    whole_lines = sample[: sample.rfind(b"\n") + 1] if len(sample) == _SAMPLE_BYTES and b"\0" not in sample else sample
    best = from_bytes(whole_lines, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    encoding = best.encoding if best and best.encoding != "utf_8" else "utf-8-sig"
    return io.TextIOWrapper(file, encoding, "surrogateescape", newline="")


def _json_lines(file: IO[bytes], _: str) -> Iterator[Row]:
    with _decoded(file) as lines:
        for number, line in enumerate(lines, 1):
            try:
                fields = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError) as error:
                raise RowError(f"row {number}", f"it is not JSON ({getattr(error, 'msg', 'too large')})") from None
            if isinstance(fields, dict):
                yield f"row {number}", fields
            elif line.strip():
                raise RowError(f"row {number}", 'expected an object such as {"id": "7", "name": "Brisa"}')


def _table(file: IO[bytes], _: str) -> Iterator[Row]:
    with _decoded(file) as lines:
        above, header, delimiter = _header(lines)
        rows = csv.reader(lines, delimiter=delimiter, strict=True)
        try:
            for number, cells in enumerate(rows, above + 1):
                if any(map(str.strip, cells[len(header) :])):
                    raise RowError(f"row {number}", "it has more cells than the header; quote those that hold commas")
                if any(map(str.strip, cells)):
                    yield f"row {number}", dict(zip(header, cells, strict=False))
        except csv.Error as error:
            raise RowError(f"row {above + rows.line_num}", f"it is not CSV ({error})") from None


def _header(lines: Iterator[str]) -> tuple[int, list[str], str]:
    """The number, the cells and the separator of the first row that names an id and a name. A title may come first."""
    missing = {"id", "name"}
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",\t;|":
            header = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter), [])
            lacking = {"id", "name"} - {FIELDS.get(_field_key(name)) for name in header}
            if not lacking:
                return number, header, delimiter
            missing = min(missing, lacking, key=len)
    raise RowError("row 1", f"the header has no column `{min(missing)}`")


def _rdf(file: IO[bytes], suffix: str) -> Iterator[Row]:
    """A subject's triples may lie anywhere in the file, so a temporary database on disk sorts them."""
    with closing(sqlite3.connect("")) as sorter:
        sorter.execute("CREATE TABLE said (subject, field, value)")
        sorter.executemany("INSERT INTO said VALUES (?, ?, ?)", _said(file, suffix))
        for subject, said in groupby(sorter.execute("SELECT * FROM said ORDER BY subject, rowid"), lambda row: row[0]):
            fields = defaultdict(list)
            for _, field, value in said:
                fields[field].append(value)
            if names := fields["name"] + fields["aliases"]:
                row = {"id": subject, "name": names[0], "aliases": names[1:], "types": fields["types"]}
                yield f"<{subject}>", row | {"description": " ".join(fields["description"])}


def _said(file: IO[bytes], suffix: str) -> Iterator[tuple[str, str, str]]:
    import pyoxigraph as rdf

    try:
        for quad in rdf.parse(file, rdf.RdfFormat.from_extension(suffix[1:])):
            field, value = RDF_FIELDS.get(_last_part(quad.predicate.value)), quad.object
            if field and isinstance(quad.subject, rdf.NamedNode):
                if isinstance(value, rdf.Literal) and (value.language or "en").partition("-")[0] in ("en", "mul"):
                    yield quad.subject.value, field, value.value
                elif isinstance(value, rdf.NamedNode) and field == "types":
                    yield quad.subject.value, field, _last_part(value.value)
    except SyntaxError as error:
        raise RowError(f"row {error.lineno or 1}", f"it is not RDF ({error.msg})") from None


def _last_part(iri: str) -> str:
    return iri.rpartition("/")[2].rpartition("#")[2]


_READERS: dict[str, Any] = {
    **dict.fromkeys((".jsonl", ".ndjson"), _json_lines),
    **dict.fromkeys((".csv", ".tsv"), _table),
    **dict.fromkeys((".ttl", ".nt", ".rdf"), _rdf),
}
