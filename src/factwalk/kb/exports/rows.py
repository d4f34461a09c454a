"""One relation a line: JSON Lines and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from pydantic_core import to_json

from factwalk.core.escaping import for_spreadsheet
from factwalk.kb.presentation import present
from factwalk.kb.relation_queries import selected
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import CombinedRelation, Selection

BATCH = 200
QUALIFIERS = ("former", "from", "until", "at", "said_by")
GROUNDS = ("confidence", *QUALIFIERS, "best", "support", "rule", "premises", "document", "evidence", "metadata")
_ENDS = ("subject_id", "subject", "subject_type", "relation", "object_id", "object", "object_type", "object_value")


def batches(tx: Transaction, selection: Selection, statements: int | None) -> Iterator[list[CombinedRelation]]:
    """The selected relations, each with the evidence of so many statements, or of all."""
    found = selected(tx, selection).rows(tx, BATCH)
    while batch := list(islice(found, BATCH)):
        yield present(tx, batch, statements)


def write_json_lines(tx: Transaction, selection: Selection) -> Iterator[bytes]:
    """Each relation with all its evidence."""
    for batch in batches(tx, selection, None):
        yield b"".join(to_json(relation) + b"\n" for relation in batch)


def write_csv(tx: Transaction, selection: Selection) -> Iterator[bytes]:
    """Each relation with its best evidence. The byte order mark tells a spreadsheet that the file is UTF-8."""
    yield "\ufeff".encode() + as_csv([("id", "schema", *_ENDS, *GROUNDS)])
    for batch in batches(tx, selection, 1):
        # In quotes, no cell can be split at a semicolon into one that starts a formula.
        yield as_csv(([for_spreadsheet(cell) for cell in (*_ends(r), *grounds(r))] for r in batch), quote_all=True)


def _ends(r: CombinedRelation) -> list[str]:
    subject, object_ = ((end.id or "", end.name, end.type) for end in (r.subject, r.object))
    return [r.id, r.schema_name, *subject, r.relation, *object_, r.object.value or ""]


def grounds(relation: CombinedRelation) -> list[str]:
    """The cells that GROUNDS names."""
    given, why = relation.qualifiers.model_dump(), relation.inferred
    cells: list[Any] = [relation.confidence, *map(given.get, QUALIFIERS), relation.best, relation.support]
    cells += [why.rule, " ".join(why.premises)] if why else [None] * 2
    best = next(iter(relation.evidence), None)
    cells += [best.document, " ".join(best.text.split()), best.metadata or None] if best else [None] * 3
    return ["" if cell is None else cell if isinstance(cell, str) else to_json(cell).decode() for cell in cells]


def as_csv(rows: Iterable[Sequence[str]], quote_all: bool = False) -> bytes:
    """Rows in RFC 4180's form."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([cell.replace("\0", " ") for cell in row] for row in rows)
    return text.getvalue().encode()
