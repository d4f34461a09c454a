"""The queue that suits a store, and running it beside a server."""

import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

from anyio import to_thread

from factwalk.api import Factwalk
from factwalk.gateway.jobs.local import LocalQueue
from factwalk.gateway.jobs.running import PartRunner
from factwalk.kb.transaction import Transaction


class Queue(Protocol):
    """Hands out each part of each accepted job at least once."""

    def enqueue(self, tx: Transaction, job: str, firsts: Sequence[int]) -> None:
        """Queues a job's parts, in the transaction that accepts it."""

    def work(self, runner: PartRunner) -> None:
        """Runs parts until the runner is told to stop."""


def queue_of(factwalk: Factwalk) -> Queue:
    """procrastinate for PostgreSQL, and for SQLite the job tables themselves."""
    if factwalk.kb.database.is_sqlite:
        return LocalQueue()
    from factwalk.gateway.jobs.shared import SharedQueue

    return SharedQueue(factwalk.kb.database)


@asynccontextmanager
async def running_jobs(queue: Queue, factwalk: Factwalk) -> AsyncIterator[None]:
    """Runs jobs meanwhile. On leaving, a batch under way has a few seconds to finish, or else stays queued."""
    runner = PartRunner(factwalk)
    thread = threading.Thread(target=queue.work, args=(runner,), name="jobs")
    thread.start()
    try:
        yield
    finally:
        runner.stopping.set()
        await to_thread.run_sync(thread.join)
