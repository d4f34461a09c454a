"""The knowledge base: the one class that other rooms use."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from sqlalchemy import or_, select

from factwalk.core.document import Document
from factwalk.core.parse import Parse
from factwalk.core.schema import Schema
from factwalk.core.stages import Task
from factwalk.kb import entity_queries, judgements, ledger, relation_queries, tables, user_reference, verdicts, views
from factwalk.kb.database import Database, Writing
from factwalk.kb.finished import finished
from factwalk.kb.paging import key_of, page_of, scan
from factwalk.kb.revision import revise
from factwalk.kb.transaction import keyed
from factwalk.kb.views import Page, Paging

_FIRST_PAGE, _EVERYTHING, _ALL_VERDICTS = Paging(), views.Selection(), views.VerdictQuery()
_OUTDATED_BATCH = 50


class KnowledgeBase:
    """A SQLite file or a PostgreSQL database. Any number of threads and processes may use one at once."""

    def __init__(self, location: str | os.PathLike[str], create: bool = True) -> None:
        self.database = Database(location, create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes its connections."""
        self.database.close()

    def ping(self) -> None:
        """Raises UnavailableError unless the database answers."""
        self.database.ping()

    def put(self, extractions: Sequence[views.Extraction]) -> None:
        """Stores documents with their results, all or none. New text under an old id replaces all that rested on it."""
        if batch := [ledger.packed(extraction) for extraction in extractions]:
            with self.database.writing() as tx:
                revise(tx, ledger.record(tx, batch))

    def delete(self, document: str) -> None:
        """Removes a document and all that rests on it."""
        with self.database.writing() as tx:
            key = ledger.require(tx, document, tables.documents.c.id).id
            ledger.erase(tx, [key])
            revise(tx, {key: None})
        self.database.scrub()

    def document(self, document: str) -> views.StoredDocument:
        """A stored document with its result in each schema."""
        with self.database.reading() as tx:
            return ledger.stored_document(tx, document)

    def parse(self, document: str) -> Parse:
        """A stored document's parse."""
        with self.database.reading() as tx:
            return ledger.stored_parse(tx, document)

    def documents(self, paging: Paging = _FIRST_PAGE, ids: Sequence[str] = ()) -> Page[views.DocumentSummary]:
        """A page of the stored documents, or of those with some ids, by id."""
        columns = tables.documents.c
        query = select(columns.id, columns.summary).where(*[columns.id.in_([*map(keyed, ids)])] if ids else ())
        with self.database.reading() as tx:
            rows, cursor = page_of(tx, query, [columns.id], paging)
        return Page(items=[ledger.read_summary(row.summary) for row in rows], next=cursor)

    def outdated(self, model: str) -> Iterator[tuple[Document, Task]]:
        """What was extracted by another model or with another reference KB. The caller may store as it reads."""
        results, after = tables.results.c, None
        order = results.document, results.schema
        stale = or_(results.model != model, results.reference != select(tables.state.c.reference).scalar_subquery())
        while True:
            with self.database.reading() as tx:
                found = scan(tx, select(*order, results.task).where(stale), order, after, _OUTDATED_BATCH)
                rows = [row for _, row in zip(range(_OUTDATED_BATCH), found, strict=False)]
                stored = ledger.read_documents(tx, {row.document for row in rows})
                batch = [(stored[row.document], ledger.read_task(tx, row.task)) for row in rows]
            if not rows:
                return
            yield from batch
            after = key_of(rows[-1], order)

    def finished(self, documents: Sequence[Document], task: Task, model: str) -> list[views.Extraction | None]:
        """For each document, what is stored for it, if extracting it again would give the same."""
        with self.database.reading() as tx:
            return finished(tx, documents, task, model)

    def put_schema(self, schema: Schema) -> None:
        """Keeps a custom schema under its name."""
        with self.database.writing() as tx:
            tx.delete(tables.schemas.c.id, [keyed(schema.name)])
            tx.insert(tables.schemas, [(keyed(schema.name), schema.model_dump_json())])

    def schema(self, name: str) -> Schema | None:
        """The custom schema of that name, if there is one."""
        with self.database.reading() as tx:
            rows = tx.rows(tables.schemas.c.id, [keyed(name)])
        return Schema.model_validate_json(rows[0].schema) if rows else None

    def schemas(self) -> list[Schema]:
        """The custom schemas, by name."""
        with self.database.reading() as tx:
            stored = tx.execute(select(tables.schemas.c.schema).order_by(tables.schemas.c.id)).scalars().all()
        return [Schema.model_validate_json(schema) for schema in stored]

    def relation(self, relation: str, paging: Paging = _FIRST_PAGE) -> views.RelationDetail:
        """A combined relation, by its own id or by that of any statement of it, with a page of its evidence."""
        with self.database.reading() as tx:
            return relation_queries.relation_detail(tx, relation, paging)

    def relations(self, query: views.RelationQuery) -> Page[views.CombinedRelation]:
        """A page of combined relations."""
        with self.database.reading() as tx:
            return relation_queries.list_relations(tx, query)

    def changes(self, paging: Paging = _FIRST_PAGE) -> views.Changes:
        """What has changed since a cursor; without one, everything."""
        with self.database.reading() as tx:
            return relation_queries.changes_since(tx, paging)

    def entity(self, entity: str, paging: Paging = _FIRST_PAGE) -> views.ClusterDetail:
        """A cluster, by its own id or by that of any entity in it, with a page of its mentions."""
        with self.database.reading() as tx:
            return entity_queries.entity_detail(tx, entity, paging)

    def entities(self, query: views.EntityQuery) -> Page[views.Cluster]:
        """A page of clusters."""
        with self.database.reading() as tx:
            return entity_queries.list_entities(tx, query)

    def neighbourhood(self, entity: str, hops: int = 1, limit: int = 100) -> views.Neighbourhood:
        """The relations around an entity."""
        with self.database.reading() as tx:
            return entity_queries.neighbourhood(tx, entity, hops, limit)

    def merge(self, entities: Sequence[str]) -> views.Judgement:
        """Makes these entities' clusters one, now and whatever documents come later."""
        with self.database.writing() as tx:
            judgement = judgements.record_merge(tx, entities)
            revise(tx, {})
        return judgement

    def split(self, entities: Sequence[str]) -> views.Judgement:
        """Takes these documents' entities out of their clusters and makes them a cluster of their own."""
        with self.database.writing() as tx:
            return _judged(tx, judgements.record_split(tx, entities))

    def undo(self, judgement: str) -> None:
        """Takes a merge or a split back."""
        with self.database.writing() as tx:
            _judged(tx, judgements.forget(tx, judgement))

    def judgements(self, paging: Paging = _FIRST_PAGE) -> Page[views.Judgement]:
        """A page of the merges and splits."""
        with self.database.reading() as tx:
            rows, cursor = page_of(tx, select(tables.judgements), [tables.judgements.c.id], paging)
        return Page(items=[judgements.read_judgement(row) for row in rows], next=cursor)

    def judge(self, relation: str, verdict: views.VerdictKind) -> views.Verdict:
        """Confirms or rejects a fact, by its id or a statement's. A rejected one is in no list and no export."""
        with self.database.writing() as tx:
            return verdicts.record(tx, relation, verdict)

    def withdraw(self, relation: str) -> None:
        """Takes the verdict on a fact back."""
        with self.database.writing() as tx:
            verdicts.withdraw(tx, relation)

    def verdicts(self, query: views.VerdictQuery = _ALL_VERDICTS) -> Page[views.Verdict]:
        """A page of the confirmed and rejected facts."""
        with self.database.reading() as tx:
            return verdicts.listed(tx, query)

    def export(self, format: views.ExportFormat, selection: views.Selection = _EVERYTHING) -> Iterator[bytes]:
        """The knowledge base as it is at the first chunk, whatever is written meanwhile."""
        from factwalk.kb.exports import export

        return export(self.database, format, selection)

    def import_reference(self, path: str | os.PathLike[str]) -> int:
        """Replaces the reference KB with a file's entries, and counts them. A faulty file changes nothing."""
        return user_reference.load(self.database, Path(path))

    def with_known_names(self, documents: Sequence[Document]) -> list[Document]:
        """The documents, each with the spans that the reference KB has as names."""
        with self.database.reading() as tx:
            return user_reference.with_known_names(tx, documents)

    def link(self, extractions: Sequence[views.Extraction]) -> None:
        """Adds links to the reference KB to the results' entities, in place."""
        with self.database.reading() as tx:
            user_reference.link(tx, extractions)


def _judged(tx: Writing, judgement: views.Judgement) -> views.Judgement:
    """A split is part of its entities' signatures, so their documents are read in again."""
    split = judgement.entities if judgement.kind == "split" else []
    affected = {row.document for row in tx.rows(tables.entities.c.id, split, tables.entities.c.document)}
    revise(tx, ledger.entries(tx, affected))
    return judgement
