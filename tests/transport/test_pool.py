import os
import signal
from contextlib import closing

import pytest

from factwalk.core.errors import BadInputError, StageError, UnavailableError
from factwalk.transport.pool import BOOK_CHARACTERS, Pool
from tests.transport import moody


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    with closing(Pool(moody.build, 1)) as pool:
        yield pool


def test_work_is_done_in_another_process_on_one_thread(pool):
    process, threads = pool.call("work", seconds=60)
    assert process != os.getpid()
    assert threads == "1"


def test_an_error_keeps_its_kind_and_the_worker(pool):
    before = pool.call("work", seconds=60)
    with pytest.raises(BadInputError, match="Not that"):
        pool.call("refuse", seconds=60)
    assert pool.call("work", seconds=60) == before


def test_an_unforeseen_error_names_its_place_and_quotes_no_input(pool):
    with pytest.raises(StageError, match=r"KeyError in act, moody\.py:\d+") as caught:
        pool.call("secret text", seconds=60)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(("wish", "seconds", "cause"), [("die", 60, "died with status -9"), ("hang", 0.2, "stopped")])
def test_a_worker_that_dies_or_hangs_is_replaced(pool, wish, seconds, cause):
    before = pool.call("work", seconds=60)
    with pytest.raises(StageError, match=cause):
        pool.call(wish, seconds=seconds)
    assert pool.call("work", seconds=60) != before


def test_a_worker_killed_while_idle_costs_no_call(pool):
    process, _ = pool.call("work", seconds=60)
    os.kill(process, signal.SIGKILL)
    os.waitid(os.P_PID, process, os.WEXITED | os.WNOWAIT)
    assert pool.call("work", seconds=60)[0] != process


def test_a_worker_ends_after_a_book_and_so_gives_its_memory_back(pool):
    process, _ = pool.call("work", seconds=60, characters=BOOK_CHARACTERS - 1)
    assert pool.call("work", seconds=60, characters=BOOK_CHARACTERS)[0] == process
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
    assert pool.call("work", seconds=60)[0] != process


def test_closing_ends_the_workers(pool):
    process, _ = pool.call("work", seconds=60)
    pool.close()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
    with pytest.raises(UnavailableError):
        pool.call("work", seconds=60)


def test_a_failure_to_start_is_reported():
    with closing(Pool(moody.fail_to_build, 2)) as pool, pytest.raises(UnavailableError, match="No model"):
        pool.start()
