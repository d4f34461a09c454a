"""Hands out parts where the store is PostgreSQL: through procrastinate, to any number of workers."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from procrastinate import App, PsycopgConnector, RetryStrategy, SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.schema import SchemaManager

from factwalk.core.batching import chunks
from factwalk.core.errors import AbandonedError
from factwalk.gateway.jobs.running import PAUSE_SECONDS, PartRunner
from factwalk.kb.database import Database
from factwalk.kb.job_parts import PartId
from factwalk.kb.transaction import Transaction

TASK = "factwalk.finish_part"
HEARTBEAT_SECONDS = 3
STALLED_SECONDS = 15
"""A worker that is silent for so long counts as dead, and its parts are handed out again."""
_AT_ONCE = 1_000


class SharedQueue:
    """procrastinate's tables lie beside the knowledge base's, so one transaction can write both."""

    def __init__(self, database: Database) -> None:
        self._url = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._sender = App(connector=SyncPsycopgConnector())  # It is never opened: it is handed our connection.
        if not _is_set_up(database):
            with database.writing() as tx:  # Its lock keeps replicas that start together from doing this twice.
                if not _is_set_up(database):
                    tx.connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))

    def enqueue(self, tx: Transaction, job: str, firsts: Sequence[int]) -> None:
        """The earlier in its job, the sooner a part is taken, so that a small job never waits for a large one."""
        for some in chunks(firsts, _AT_ONCE):
            tasks = [_task(PartId(job, first)) for first in some]
            self._sender.job_manager.batch_defer_jobs(tasks, tx.connection.connection.driver_connection)

    def work(self, runner: PartRunner) -> None:
        """Runs parts until the runner is told to stop. procrastinate's worker ends when it loses the database."""
        while not runner.stopping.is_set():
            try:
                with ThreadPoolExecutor(runner.threads) as threads:
                    asyncio.run(self._work(runner, threads))
            except Exception:
                logging.getLogger("factwalk").exception("The queue was lost, and will be opened again.")
            runner.stopping.wait(PAUSE_SECONDS)

    async def _work(self, runner: PartRunner, threads: ThreadPoolExecutor) -> None:
        app = App(connector=PsycopgConnector(conninfo=self._url, min_size=1, max_size=3, timeout=5))

        @app.task(name=TASK, retry=RetryStrategy(wait=2))  # Without end: it is documents whose tries are counted.
        async def finish_part(job: str, first: int) -> None:
            if not await asyncio.wrap_future(threads.submit(runner.finish, PartId(job, first))):
                raise AbandonedError("This worker is stopping.")

        runner.database.ping()  # procrastinate would wait half a minute for it, and be deaf to a stop meanwhile.
        async with app.open_async():
            worker = asyncio.create_task(
                app.run_worker_async(
                    concurrency=runner.threads,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=2,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=STALLED_SECONDS,
                )
            )
            await _oversee(app, worker, runner)


async def _oversee(app: App, worker: asyncio.Task[None], runner: PartRunner) -> None:
    """Until the worker ends or is to stop, takes parts back from workers that have died."""
    while not worker.done() and not await asyncio.to_thread(runner.stopping.wait, HEARTBEAT_SECONDS):
        with suppress(ConnectorException):  # Another worker was quicker, or the database is down.
            for stalled in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
                await app.job_manager.retry_job(stalled)
    worker.cancel()
    with suppress(asyncio.CancelledError):
        await worker


def _task(part: PartId) -> Job:
    arguments = part._asdict()
    return Job(queue="jobs", task_name=TASK, task_kwargs=arguments, priority=-part.first, lock=None, queueing_lock=None)


def _is_set_up(database: Database) -> bool:
    with database.reading() as tx:
        return tx.connection.exec_driver_sql("SELECT to_regclass('procrastinate_jobs')").scalar() is not None
