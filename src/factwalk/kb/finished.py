"""Finds the documents that need no extracting, as the store has just what that would give."""

import zlib
from collections.abc import Sequence

from sqlalchemy import select

from factwalk.core.document import Document
from factwalk.core.result import Result
from factwalk.core.stages import Task
from factwalk.kb import ledger
from factwalk.kb.tables import documents, results, state
from factwalk.kb.transaction import Transaction, keyed
from factwalk.kb.views import Extraction


def finished(tx: Transaction, batch: Sequence[Document], task: Task, model: str) -> list[Extraction | None]:
    """For each document, its stored extraction, if that was of the same document, task, model and reference KB."""
    wanted = ledger.task_row(task)[0], model, tx.execute(select(state.c.reference)).scalar_one()
    rows = [] if task.unasserted else tx.rows(results.c.document, {keyed(document.id) for document in batch})
    current = {row.document: row.result for row in rows if (row.task, row.model, row.reference) == wanted}
    stored = ledger.read_documents(tx, current)
    parses = dict(tx.rows(documents.c.id, current, documents.c.id, documents.c.parse))

    def extraction(document: Document, key: str) -> Extraction:
        result = Result.model_validate_json(zlib.decompress(current[key]))
        result.text = document.text if document.layout and document.layout.extracted else None
        return Extraction(document, parses[key], result, task, model)

    return [extraction(each, keyed(each.id)) if stored.get(keyed(each.id)) == each else None for each in batch]
