"""Streams the knowledge base out in each export format."""

from collections.abc import Callable, Iterator

from factwalk.core.errors import BadInputError
from factwalk.kb.database import Database
from factwalk.kb.exports import neo4j, rows, tac, turtle
from factwalk.kb.tables import state
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import ExportFormat, Selection

_WRITERS: dict[ExportFormat, Callable[[Transaction, Selection], Iterator[bytes]]] = {
    "jsonl": rows.write_json_lines,
    "csv": rows.write_csv,
    "turtle": turtle.write,
    "neo4j": neo4j.write,
    "tac": tac.write,
}


def export(database: Database, format: ExportFormat, selection: Selection) -> Iterator[bytes]:
    """All chunks come from one view of the store. What can be refused is refused before the first."""
    if format not in _WRITERS:
        raise BadInputError(f"There is no export format {format!r}. The formats are {', '.join(_WRITERS)}.")
    database.ping()

    def chunks() -> Iterator[bytes]:
        with database.reading() as tx:
            tx.execute(state.select()).one()  # The view is fixed by its first read.
            yield from filter(None, _WRITERS[format](tx, selection))

    return chunks()
