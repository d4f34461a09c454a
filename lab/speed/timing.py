"""Clocks, and the cores that the work is held to. Only Linux lets a process choose its cores."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Cost(NamedTuple):
    """In seconds."""

    cpu: float
    wall: float


def cost_of(work: Callable[[], object], cpu_seconds: Callable[[], float] = time.process_time) -> Cost:
    """By default, the CPU time is this process's."""
    cpu, start = cpu_seconds(), time.perf_counter()
    work()
    wall = time.perf_counter() - start
    return Cost(cpu_seconds() - cpu, wall)


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds this thread to so many cores, and with it every thread and process that it starts meanwhile."""
    allowed = os.sched_getaffinity(0)
    if len(allowed) < count:
        raise SystemExit(f"This part needs {count} cores. Name the other parts.")
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
