"""Jobs as their owners use them: sent, followed, cancelled and forgotten. `job_parts` has the workers' side."""

import datetime
import secrets
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, select, true

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BusyError, NotFoundError, TooLargeError
from factwalk.core.ids import content_id
from factwalk.core.problem import Failure, Problem
from factwalk.core.result import Result
from factwalk.core.stages import Task
from factwalk.kb.database import Database
from factwalk.kb.job_views import Job, JobDetail, Outcome, OutcomeQuery
from factwalk.kb.packing import pack
from factwalk.kb.paging import page_of
from factwalk.kb.tables import job_documents, job_parts, jobs
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import Page, Paging

IS_ACTIVE = jobs.c.status.in_(("queued", "running"))
UPLOAD_SECONDS = 24 * 3600
"""An upload that is still being stored after so long belongs to a server that died."""
_PARTS_AT_ONCE = 50
_ACCEPTED = jobs.c.status != "receiving"
_SHOWN = [column for column in jobs.c if column is not jobs.c.task]

Part = Sequence[Document | Failure]
Enqueue = Callable[[Transaction, str, Sequence[int]], None]
"""Given the transaction that accepts a job, its id, and the first position of each of its parts."""


class Jobs:
    """The jobs of one store."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def submit(self, parts: Iterable[Part], task: Task, store: bool, enqueue: Enqueue) -> Job:
        """Stores a job. That takes many short transactions, and until the last nobody can see or run any of it."""
        job = self._open(task, store)
        try:
            upload = _Upload(self._database, job)
            for part in parts:
                upload.add(part)
            return upload.accept(enqueue)
        except BaseException:
            # If the last commit went through and only its answer was lost, the job stands.
            self._erase((jobs.c.id == job) & ~_ACCEPTED)
            raise

    def backlog(self) -> tuple[int, int]:
        """How many jobs have documents waiting, and how many documents."""
        waiting = func.coalesce(func.sum(jobs.c.total - jobs.c.done - jobs.c.failed), 0)
        with self._database.reading() as tx:
            count, documents = tx.execute(select(func.count(), waiting).where(IS_ACTIVE)).one()
        return count, int(documents)

    def require_room(self) -> None:
        """Raises BusyError while the backlog is at its limit."""
        count, documents = self.backlog()
        if count >= limits.WAITING_JOBS or documents >= limits.JOB_DOCUMENTS:
            raise BusyError(f"{count:,} jobs have {documents:,} documents waiting. Send this later.", retry_after=60)

    def page(self, paging: Paging) -> Page[Job]:
        """A page of jobs, the oldest first."""
        with self._database.reading() as tx:
            rows, cursor = page_of(tx, select(*_SHOWN).where(_ACCEPTED), [jobs.c.id], paging)
        return Page(items=list(map(_job, rows)), next=cursor)

    def detail(self, job: str, query: OutcomeQuery) -> JobDetail:
        """A job with a page of its documents' outcomes."""
        columns = job_documents.c
        with self._database.reading() as tx:
            found = _require(tx, job)
            # Cancelling rewrites no outcome: a cancelled job's waiting documents are the cancelled ones.
            shown = {"waiting": "cancelled", "cancelled": "waiting"} if found.status == "cancelled" else {}
            wanted = columns.status == shown.get(query.status, query.status) if query.status else true()
            listed = select(job_documents).where(columns.job == job, wanted)
            rows, cursor = page_of(tx, listed, [columns.position], query)
        outcomes = [_outcome(row, shown.get(row.status, row.status)) for row in rows]
        return JobDetail(**dict(found), documents=outcomes, next=cursor)

    def cancel(self, job: str) -> Job:
        """From now on none of its documents is stored. Those that were stay."""
        with self._database.writing() as tx:
            _require(tx, job)
            tx.execute(jobs.update().where(jobs.c.id == job, IS_ACTIVE).values(status="cancelled"))
            tx.delete(job_parts.c.job, [job])
            return _require(tx, job)

    def forget(self, job: str) -> None:
        """Cancels a job and removes its record."""
        self.cancel(job)
        self._erase(jobs.c.id == job)
        self._database.scrub()

    def _open(self, task: Task, store: bool) -> str:
        self._erase(~_ACCEPTED & (jobs.c.created < time.time() - UPLOAD_SECONDS))
        with self._database.writing() as tx:
            job = f"j_{tx.state.version:012x}{secrets.token_hex(6)}"  # Ids sort in the order that jobs were sent.
            tx.insert(jobs, [(job, "receiving", time.time(), task.schema_name, task.model_dump_json(), store, 0, 0, 0)])
        return job

    def _erase(self, which: ColumnElement[bool]) -> None:
        with self._database.writing() as tx:
            found = tx.execute(select(jobs.c.id).where(which)).scalars().all()
            for key in (job_parts.c.job, job_documents.c.job, jobs.c.id):
                tx.delete(key, found)


class _Upload:
    """A job's rows on their way into the store."""

    def __init__(self, database: Database, job: str) -> None:
        self._database, self._job = database, job
        self._total = self._failed = 0
        self._firsts: list[int] = []
        self._parts: list[tuple[Any, ...]] = []
        self._documents: list[tuple[Any, ...]] = []

    def add(self, part: Part) -> None:
        first, self._total = self._total, self._total + len(part)
        if self._total > limits.JOB_DOCUMENTS:
            raise TooLargeError(f"There are over {limits.JOB_DOCUMENTS:,} documents. Send them as several jobs.")
        self._documents += [self._row(position, item) for position, item in enumerate(part, first)]
        lines = [item.model_dump_json() if isinstance(item, Document) else "" for item in part]
        self._failed += lines.count("")
        if any(lines):
            self._firsts.append(first)
            self._parts.append((self._job, first, False, pack("\n".join(lines).encode())))
        held = sum(len(row[-1]) for row in self._parts)
        if len(self._documents) > 2000 or len(self._parts) >= _PARTS_AT_ONCE or held > 2**22:
            with self._database.writing() as tx:
                self._flush(tx)

    def accept(self, enqueue: Enqueue) -> Job:
        values = {"status": "queued" if self._firsts else "done", "total": self._total, "failed": self._failed}
        with self._database.writing() as tx:
            self._flush(tx)
            tx.execute(jobs.update().where(jobs.c.id == self._job).values(values))
            enqueue(tx, self._job, self._firsts)
            return _require(tx, self._job)

    def _row(self, position: int, item: Document | Failure) -> tuple[Any, ...]:
        if isinstance(item, Failure):
            return self._job, position, item.id, None, None, "failed", 0, item.error.model_dump_json(), None
        return self._job, position, item.id, content_id("t", item.text), None, "waiting", 0, None, None

    def _flush(self, tx: Transaction) -> None:
        tx.insert(job_parts, self._parts)
        tx.insert(job_documents, self._documents)
        self._parts, self._documents = [], []


def _require(tx: Transaction, job: str) -> Job:
    for row in tx.execute(select(*_SHOWN).where(jobs.c.id == job, _ACCEPTED)):
        return _job(row)
    raise NotFoundError(f"No job has the id {job[:100]!r}.")


def _job(row: Any) -> Job:
    waiting = 0 if row.status == "cancelled" else row.total - row.done - row.failed
    created = datetime.datetime.fromtimestamp(int(row.created), datetime.UTC)
    return Job.model_validate(row._asdict() | {"created": created, "waiting": waiting})


def _outcome(row: Any, status: Any) -> Outcome:
    return Outcome(
        position=row.position,
        id=row.document,
        status=status,
        error=Problem.model_validate_json(row.error) if status == "failed" else None,
        result=row.result and Result.model_validate_json(zlib.decompress(row.result)),
    )
