"""What Prometheus is told."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)

REQUESTS = Histogram("factwalk_request_seconds", "Time to answer.", ["route", "status"], buckets=_SECONDS)
ADMITTED = Gauge("factwalk_requests_admitted", "Requests that are being answered, or wait their turn.", ["lane"])
STAGES = Histogram("factwalk_stage_seconds", "Time of a call to a stage.", ["stage", "outcome"], buckets=_SECONDS)
DOCUMENTS = Counter("factwalk_documents", "Documents that were extracted, or failed in /extract.", ["outcome"])
WORKERS_LOST = Counter("factwalk_workers_lost", "Worker processes that died or were stopped in a call.")
BACKLOG = Gauge("factwalk_job_documents_waiting", "Documents that all jobs together have yet to do.")

Timing = tuple[str, str, float]
_held: ContextVar[list[Timing] | None] = ContextVar("held", default=None)


@contextmanager
def timed(stage: str) -> Iterator[None]:
    """Times a call to a stage."""
    start, outcome = time.perf_counter(), "failed"
    try:
        yield
        outcome = "done"
    finally:
        record([(stage, outcome, time.perf_counter() - start)])


def record(timings: Iterable[Timing]) -> None:
    """Counts timings, or holds them where that was asked for."""
    if (held := _held.get()) is not None:
        held.extend(timings)
        return
    for stage, outcome, seconds in timings:
        STAGES.labels(stage, outcome).observe(seconds)


def hold_timings() -> list[Timing]:
    """The list that timings go to from now on. Nobody scrapes a worker process, so it hands them to its parent."""
    _held.set(held := list[Timing]())
    return held
