"""Jobs as workers use them, one part at a time.

A part may be handed out any number of times, even to two workers at once. A document is still stored exactly once,
because it is stored only in the transaction that changes its outcome from waiting to done.
"""

import zlib
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import ColumnElement, case, select, tuple_

from factwalk.core.document import Document
from factwalk.core.errors import FactwalkError, StageError
from factwalk.core.problem import Problem
from factwalk.core.stages import Task
from factwalk.kb import ledger
from factwalk.kb.database import Database, Writing
from factwalk.kb.jobs import IS_ACTIVE
from factwalk.kb.packing import pack
from factwalk.kb.revision import revise
from factwalk.kb.tables import job_documents, job_parts, jobs
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import Extraction

TRIES = 3
_CUT_SHORT = Problem.of(StageError("A worker or a service died each time that it had this document. Is memory short?"))
_OUTCOME = job_documents.c


class PartId(NamedTuple):
    """A run of a job's documents that makes one batch."""

    job: str
    first: int


class Attempt(NamedTuple):
    """Documents to try now."""

    positions: list[int]
    documents: list[Document]
    alone: bool
    """Then whatever goes wrong counts against the one document."""


def next_part(database: Database, taken: Collection[PartId]) -> PartId | None:
    """A waiting part of the job that is least far along, so that a small job never waits for a large one."""
    enough = len(taken) + 1
    active = select(jobs.c.id).where(IS_ACTIVE).order_by(jobs.c.done, jobs.c.id).limit(enough)
    with database.reading() as tx:
        for job in tx.execute(active).scalars().all():
            firsts = select(job_parts.c.first).where(job_parts.c.job == job).order_by(job_parts.c.first).limit(enough)
            for first in tx.execute(firsts).scalars().all():
                if (job, first) not in taken:
                    return PartId(job, first)
    return None


class Part:
    """One part, from its first attempt until each of its documents has an outcome."""

    def __init__(self, database: Database, part: PartId, row: Any) -> None:
        self._database, self._job, self._first = database, *part
        self._lines = zlib.decompress(row.documents).split(b"\n")
        self._schema, self._store = row.schema, row.store
        self._itself = (job_parts.c.job == part.job) & (job_parts.c.first == part.first)
        self.task = Task.model_validate_json(row.task)

    @classmethod
    def find(cls, database: Database, part: PartId) -> "Part | None":
        """None if it is finished, or its job was cancelled."""
        query = select(job_parts.c.documents, jobs.c.schema, jobs.c.task, jobs.c.store).where(
            jobs.c.id == job_parts.c.job, job_parts.c.job == part.job, job_parts.c.first == part.first
        )
        with database.reading() as tx:
            row = tx.execute(query).first()
        return cls(database, part, row) if row else None

    def begin(self) -> Attempt | None:
        """All its documents the first time, and after that the first that waits. None when nothing is left.

        The attempt is counted before it is made, so that one which takes the whole process down counts too.
        """
        with self._database.writing() as tx:
            self._set_aside(tx)
            if not (positions := [row.position for row in self._waiting(tx)]):
                return None
            tx.execute(jobs.update().where(jobs.c.id == self._job).values(status="running"))
            is_new = tx.execute(job_parts.update().where(self._itself, ~job_parts.c.begun).values(begun=True)).rowcount
            if alone := not is_new or len(positions) == 1:
                del positions[1:]
                self._change(tx, positions, tries=_OUTCOME.tries + 1, error=None)
        documents = [Document.model_validate_json(self._lines[position - self._first]) for position in positions]
        return Attempt(positions, documents, alone)

    def withdraw(self, attempt: Attempt) -> None:
        """Takes back an attempt that failed through no fault of its documents."""
        with self._database.writing() as tx:
            if attempt.alone:
                self._change(tx, attempt.positions, tries=_OUTCOME.tries - 1)
            else:
                tx.execute(job_parts.update().where(self._itself).values(begun=False))

    def blame(self, attempt: Attempt, error: FactwalkError) -> None:
        """Notes why an attempt failed."""
        if attempt.alone:
            with self._database.writing() as tx:
                self._change(tx, attempt.positions, error=Problem.of(error).model_dump_json())

    def settle(self, attempt: Attempt, extractions: Sequence[Extraction]) -> int:
        """Stores the documents that still wait and marks them done, all or none. Gives their number."""
        packed = dict(zip(attempt.positions, map(ledger.packed, extractions), strict=True))
        with self._database.writing() as tx:
            rows = [row for row in self._waiting(tx) if row.position in packed]
            keys = {row.position: packed[row.position].document[0] if self._store else None for row in rows}
            if new := [packed[r.position] for r in rows if self._store and not self._replaced(tx, r, keys[r.position])]:
                revise(tx, ledger.record(tx, new))
            columns = _OUTCOME.stored, _OUTCOME.status, _OUTCOME.result
            tx.update(columns, [(key, "done", self._shown(packed[p]), self._job, p) for p, key in keys.items()])
            self._advance(tx, done=len(rows))
        return len(rows)

    def _shown(self, packed: ledger.Packed) -> bytes | None:
        """The result, where the knowledge base will not have all of it."""
        return pack(to_json(packed.extraction.result)) if self.task.unasserted or not self._store else None

    def _replaced(self, tx: Transaction, row: Any, key: str | None) -> bool:
        """Whether a document that was sent later has taken this one's place already. Workers finish in any order."""
        order = _OUTCOME.job, _OUTCOME.position
        later = select(_OUTCOME.text, jobs.c.schema).where(
            _OUTCOME.stored == key, tuple_(*order) > (self._job, row.position), jobs.c.id == _OUTCOME.job
        )
        last = tx.execute(later.order_by(*(column.desc() for column in order)).limit(1)).first()
        return last is not None and (last.text != row.text or last.schema == self._schema)

    def _set_aside(self, tx: Writing) -> None:
        for row in self._waiting(tx):
            if row.tries >= TRIES:
                problem = Problem.model_validate_json(row.error) if row.error else _CUT_SHORT
                reason = problem.model_copy(update={"detail": f"Set aside after {TRIES} tries. {problem.detail}"})
                self._change(tx, [row.position], status="failed", error=reason.model_dump_json())
                self._advance(tx, failed=1)

    def _advance(self, tx: Writing, done: int = 0, failed: int = 0) -> None:
        if not done + failed:
            return
        is_over = jobs.c.done + jobs.c.failed + done + failed == jobs.c.total
        counts = {"done": jobs.c.done + done, "failed": jobs.c.failed + failed}
        status = case((is_over, "done"), else_="running")
        tx.execute(jobs.update().where(jobs.c.id == self._job).values(status=status, **counts))
        if not self._waiting(tx):
            tx.execute(job_parts.delete().where(self._itself))

    def _waiting(self, tx: Transaction) -> Sequence[Any]:
        """None once the part is gone, as it is when its job is cancelled."""
        inside = _OUTCOME.position.between(self._first, self._first + len(self._lines) - 1)
        query = select(job_documents).where(self._waits(inside), select(job_parts.c.first).where(self._itself).exists())
        return tx.execute(query.order_by(_OUTCOME.position)).all()

    def _change(self, tx: Writing, positions: list[int], **values: object) -> None:
        tx.execute(job_documents.update().where(self._waits(_OUTCOME.position.in_(positions))).values(values))

    def _waits(self, which: ColumnElement[bool]) -> ColumnElement[bool]:
        return (_OUTCOME.job == self._job) & which & (_OUTCOME.status == "waiting")
