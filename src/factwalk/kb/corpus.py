"""The stored texts and parses, for those who search or read them again."""

import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from factwalk.core.document import Document
from factwalk.core.parse import Parse
from factwalk.core.schema import Schema
from factwalk.kb import ledger
from factwalk.kb.database import Database
from factwalk.kb.packing import unpack_parse
from factwalk.kb.paging import page_of, scan
from factwalk.kb.revision import revise
from factwalk.kb.tables import documents, results, schemas
from factwalk.kb.transaction import keyed
from factwalk.kb.views import Extraction, Paging

_TEXTS_AT_ONCE, _PARSES_AT_ONCE = 100, 20


class Parsed(NamedTuple):
    """A stored document, its parse, and the versions of the models behind its results."""

    document: Document
    parse: Parse
    models: set[str]


class Corpus:
    """A store's documents."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        """How many there are."""
        with self._database.reading() as tx:
            return tx.execute(select(func.count()).select_from(documents)).scalar_one()

    def texts(self) -> Iterator[tuple[str, bytes]]:
        """Each one's key, and its text in UTF-8."""
        with self._database.reading() as tx:
            for key, text in scan(tx, select(documents.c.id, documents.c.text), [documents.c.id], None, _TEXTS_AT_ONCE):
                yield key, zlib.decompress(text)

    def parses(self, keys: Collection[str]) -> Iterator[tuple[str, bytes, Parse]]:
        """The same with their parses, for those of some keys that are still there."""
        listed, columns = list(keys), (documents.c.id, documents.c.text, documents.c.parse)
        with self._database.reading() as tx:
            for first in range(0, len(listed), _PARSES_AT_ONCE):
                for key, text, parse in tx.rows(documents.c.id, listed[first : first + _PARSES_AT_ONCE], *columns):
                    yield key, zlib.decompress(text), unpack_parse(parse)

    def page(self, paging: Paging) -> tuple[list[Parsed], str | None]:
        """A page of whole documents, and the cursor of the next."""
        with self._database.reading() as tx:
            rows, cursor = page_of(tx, select(documents.c.id), [documents.c.id], paging)
            stored = ledger.read_documents(tx, [row.id for row in rows])
            made = tx.rows(results.c.document, stored, results.c.document, results.c.model)
            return [
                Parsed(each, ledger.stored_parse(tx, each.id), {row.model for row in made if row.document == key})
                for key, each in sorted(stored.items())
            ], cursor

    def restate(self, extractions: Sequence[Extraction]) -> None:
        """Stores new results of stored documents, but not of any that was deleted or replaced since it was read."""
        batch = [ledger.packed(extraction) for extraction in extractions]
        with self._database.writing() as tx:
            stored = ledger.read_documents(tx, [item.document[0] for item in batch])
            unchanged = [item for item in batch if stored.get(item.document[0]) == item.extraction.document]
            revise(tx, ledger.record(tx, unchanged))

    def change_schema(self, name: str, change: Callable[[Schema | None], Schema]) -> Schema:
        """Replaces a stored schema by a function of it, so that two teachers never lose each other's answers."""
        with self._database.writing() as tx:
            rows = tx.rows(schemas.c.id, [keyed(name)])
            schema = change(Schema.model_validate_json(rows[0].schema) if rows else None)
            tx.delete(schemas.c.id, [keyed(name)])
            tx.insert(schemas, [(keyed(name), schema.model_dump_json())])
        return schema
