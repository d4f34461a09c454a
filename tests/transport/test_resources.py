import gc
import os

import pytest

from factwalk.serving.resources import MOST_WORKERS, collecting_seldom, fitting_workers

QUOTA, PERIOD = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"


@pytest.mark.parametrize(
    ("cores", "files", "workers"),
    [
        (3, {}, 3),
        (64, {"cpu.max": "max 100000\n", "memory.max": "max\n"}, MOST_WORKERS),
        (64, {"cpu.max": "150000 100000\n"}, 2),
        (64, {"cpu.max": "10000 100000\n"}, 1),
        (1, {"cpu.max": "400000 100000\n"}, 1),
        (64, {"memory.max": f"{3 * 2**30}\n"}, 2),
        (64, {"memory.max": f"{2**29}\n"}, 1),
        (64, {QUOTA: "300000\n", PERIOD: "100000\n"}, 3),
        (2, {QUOTA: "-1\n", PERIOD: "100000\n", "memory/memory.limit_in_bytes": "9223372036854771712\n"}, 2),
    ],
)
def test_workers_fit_the_cores_and_the_containers_limits(cores, files, workers, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda _: 2**20)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    assert fitting_workers(tmp_path) == workers


def test_the_callers_collector_is_left_as_it_was():
    before = gc.get_threshold()
    with collecting_seldom():
        assert gc.get_threshold()[0] > before[0]
    assert gc.get_threshold() == before
