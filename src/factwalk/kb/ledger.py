"""The source of truth: each document with its parse, and what it stated in each schema."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from factwalk.core.document import Document
from factwalk.core.errors import NotFoundError
from factwalk.core.ids import content_id
from factwalk.core.parse import Parse
from factwalk.core.result import Result
from factwalk.core.stages import Task
from factwalk.kb.copies import sketch
from factwalk.kb.database import Writing
from factwalk.kb.packing import pack, pack_parse, unpack_parse
from factwalk.kb.tables import documents, results, tasks
from factwalk.kb.transaction import Transaction, keyed
from factwalk.kb.views import DocumentSummary, Extraction, StoredDocument, StoredResult

_SUMMARY = {"id", "date", "metadata"}
_MARKS = {"mentions", "layout"}
_OUTDATED = "outdated"
"""Stands for the model of a result whose document has since come again with another date or other marks."""
_SHOWN = documents.c.id, documents.c.summary, documents.c.text


@dataclass(slots=True)
class Entry:
    """A document with its results, each under its schema's key and with its task's id."""

    document: Document
    results: dict[str, tuple[Result, str]]


class Packed(NamedTuple):
    """An extraction as rows. Packing needs no lock, so writers do it side by side."""

    extraction: Extraction
    document: tuple[Any, ...]
    result: tuple[Any, ...]
    task: str


def packed(extraction: Extraction) -> Packed:
    """An extraction, ready to write."""
    document, parse, result, task, model = extraction
    key, summary = keyed(document.id), document.model_dump_json(include=_SUMMARY)
    task_id, task_json = task_row(task)
    marks = document.model_dump_json(include=_MARKS)
    row = key, summary, sketch(document.text), pack(document.text.encode()), marks, pack_parse(parse)
    stated = pack(result.__pydantic_serializer__.to_json(result, exclude={"unasserted", "text"}))
    return Packed(extraction, row, (key, keyed(result.schema_name), task_id, model, stated), task_json)


@lru_cache(maxsize=32)
def task_row(task: Task) -> tuple[str, str]:
    """A task's id and its JSON."""
    stored = task.model_copy(update={"unasserted": False}).model_dump_json()
    return content_id("t", stored), stored


def record(tx: Writing, batch: Sequence[Packed]) -> dict[str, Entry | None]:
    """Stores a batch. Returns the documents whose facts may have changed, with all their results."""
    keys = {item.document[0] for item in batch}
    old_documents = {row.id: tuple(row) for row in tx.rows(documents.c.id, keys)}
    old_results: dict[str, dict[str, tuple[Any, ...]]] = defaultdict(dict)
    for row in tx.rows(results.c.document, old_documents):
        old_results[row.document][row.schema] = tuple(row)
    rows, stated = dict(old_documents), {key: dict(old_results[key]) for key in keys}
    given, latest = {}, {}
    for item in batch:
        key, schema, task, model, result = item.result
        if key in rows and rows[key][3] != item.document[3] and _text(rows[key][3]) != item.extraction.document.text:
            stated[key].clear()
        elif key in rows and _reading(rows[key]) != _reading(item.document):
            stated[key] = {name: (*row[:3], _OUTDATED, *row[4:]) for name, row in stated[key].items()}
        rows[key], stated[key][schema] = item.document, (key, schema, task, model, tx.state.reference, result)
        given[key, schema], latest[key] = item.extraction.result, item.extraction.document
    changed = [key for key in keys if rows[key] != old_documents.get(key) or stated[key] != old_results[key]]
    erase(tx, [key for key in changed if key in old_documents])
    tx.insert(documents, [rows[key] for key in changed])
    tx.insert(results, [row for key in changed for row in stated[key].values()])
    new_tasks = {item.result[2]: item.task for item in batch}
    stored_tasks = {key for (key,) in tx.rows(tasks.c.id, new_tasks, tasks.c.id)}
    tx.insert(tasks, [row for row in new_tasks.items() if row[0] not in stored_tasks])
    return {
        key: Entry(
            latest[key], {s: (given.get((key, s)) or _result(row[-1]), row[2]) for s, row in stated[key].items()}
        )
        for key in changed
        if _shown(rows[key], stated[key]) != _shown(old_documents.get(key), old_results[key])
    }


def _reading(document: tuple[Any, ...]) -> Any:
    """What a result depends on besides the text: the date and the marks."""
    return read_summary(document[1]).date, document[4]


def _shown(document: tuple[Any, ...] | None, stated: dict[str, tuple[Any, ...]]) -> Any:
    """What a reader can see of a document. A new model that finds the same changes none of it."""
    return document and document[:-1], {schema: (row[2], row[-1]) for schema, row in stated.items()}


def erase(tx: Writing, keys: Collection[str]) -> None:
    """Removes documents and their results."""
    tx.delete(documents.c.id, keys)
    tx.delete(results.c.document, keys)


def entries(tx: Transaction, keys: Collection[str]) -> dict[str, Entry]:
    """Stored documents with their results."""
    found = {key: Entry(document, {}) for key, document in read_documents(tx, keys).items()}
    for row in tx.rows(results.c.document, keys):
        found[row.document].results[row.schema] = _result(row.result), row.task
    return found


def read_documents(tx: Transaction, keys: Collection[str]) -> dict[str, Document]:
    """Stored documents, as they were sent."""
    return {
        key: Document(text=_text(text), **dict(read_summary(summary)), **from_json(marks))
        for key, summary, text, marks in tx.rows(documents.c.id, keys, *_SHOWN, documents.c.marks)
    }


def read_summary(stored: str) -> DocumentSummary:
    """From its JSON."""
    return DocumentSummary.model_validate_json(stored)


def stored_document(tx: Transaction, name: str) -> StoredDocument:
    """A document with its result in each schema."""
    key, summary, text = require(tx, name, *_SHOWN)
    rows = sorted(tx.rows(results.c.document, [key]), key=lambda row: row.schema)
    stated = [StoredResult(**dict(_result(row.result)), model=row.model) for row in rows]
    return StoredDocument(**dict(read_summary(summary)), text=_text(text), results=stated)


def stored_parse(tx: Transaction, name: str) -> Parse:
    """A document's parse."""
    return unpack_parse(require(tx, name, documents.c.parse).parse)


def require(tx: Transaction, name: str, *columns: Any) -> Any:
    """A document's row, or an error."""
    for row in tx.rows(documents.c.id, [keyed(name)], *columns):
        return row
    raise NotFoundError(f"No stored document has the id {name[:100]!r}.")


def read_task(tx: Transaction, key: str) -> Task:
    """The task that a result was made for. An id is a hash of its task, so a connection may remember it."""
    known: dict[str, Task] = tx.connection.info.setdefault("tasks", {})
    if key not in known:
        if len(known) > 100:
            known.clear()
        known[key] = Task.model_validate_json(tx.rows(tasks.c.id, [key])[0].task)
    return known[key]


def _text(stored: bytes) -> str:
    return zlib.decompress(stored).decode()


def _result(stored: bytes) -> Result:
    return Result.model_validate_json(zlib.decompress(stored))
