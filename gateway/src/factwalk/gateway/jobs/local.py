"""Hands out parts where the store is a SQLite file: the server's own threads take them straight from the tables."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from factwalk.gateway.jobs.running import PAUSE_SECONDS, PartRunner
from factwalk.kb.job_parts import PartId, next_part
from factwalk.kb.transaction import Transaction

POLL_SECONDS = 0.2


class LocalQueue:
    """It keeps nothing of its own, so after a restart it goes on where the store says."""

    def __init__(self) -> None:
        self._taken: set[PartId] = set()
        self._turn = threading.Lock()

    def enqueue(self, tx: Transaction, job: str, firsts: Sequence[int]) -> None:
        """A job's rows are all the queue that it needs."""

    def work(self, runner: PartRunner) -> None:
        """Runs parts until the runner is told to stop."""
        with ThreadPoolExecutor(runner.threads) as threads:
            list(threads.map(self._take_parts, [runner] * runner.threads))

    def _take_parts(self, runner: PartRunner) -> None:
        while not runner.stopping.is_set():
            try:
                if not self._take_part(runner):
                    runner.stopping.wait(POLL_SECONDS)
            except Exception:
                logging.getLogger("factwalk").exception("Jobs could not be run, and will be tried again.")
                runner.stopping.wait(5 * PAUSE_SECONDS)

    def _take_part(self, runner: PartRunner) -> bool:
        with self._turn:
            if not (part := next_part(runner.database, self._taken)):
                return False
            self._taken.add(part)
        try:
            return runner.finish(part)
        finally:
            with self._turn:
                self._taken.remove(part)
