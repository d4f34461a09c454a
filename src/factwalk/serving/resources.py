"""How a process uses the machine: how many workers fit, one thread in each, and how often garbage is collected."""

import gc
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1") | {
    "TOKENIZERS_PARALLELISM": "false"
}
WORKER_BYTES = 1_200_000_000
MOST_WORKERS = 4
"""About as many as one server can store for."""
YOUNG_OBJECTS = 200_000
"""More than a batch holds, so that nearly all its objects are gone before the collector would look at them."""


def fitting_workers(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """One for each core that this process may use, as far as its container's CPU quota and memory go."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    bounds = [MOST_WORKERS, cores]
    # Each limit has a file in version 2 of Linux's control groups, and another in version 1.
    if quota := _limits(cgroup, "cpu.max") or _limits(cgroup, "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"):
        bounds.append(math.ceil(quota[0] / quota[1]))
    if memory := _limits(cgroup, "memory.max") or _limits(cgroup, "memory/memory.limit_in_bytes"):
        bounds.append(memory[0] // WORKER_BYTES)
    if hasattr(os, "sysconf"):
        bounds.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // WORKER_BYTES)
    return max(1, min(bounds))


def _limits(cgroup: Path, *names: str) -> list[int]:
    """The numbers in these files. None where a file is missing, or says "max" or -1 for no limit."""
    with suppress(OSError):
        words = [word for name in names for word in (cgroup / name).read_text().split()]
        if all(map(str.isdecimal, words)):
            return list(map(int, words))
    return []


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work on a batch, which makes many objects and no cycles. Python would look for some after every 700.

    A server as a whole does not run so: a failed request leaves a small cycle that may hold a large body.
    """
    young, *older = gc.get_threshold()
    if not 0 < young < YOUNG_OBJECTS:  # The collector is off, or another thread is in here and will restore it.
        yield
        return
    gc.set_threshold(YOUNG_OBJECTS, *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
