import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from factwalk.api import gathering
from factwalk.api.gathering import FULL_CHARACTERS, Gathering
from factwalk.core.errors import UnavailableError


def doubling(groups):
    def work(items):
        groups.append(items)
        time.sleep(0.001)
        return [2 * item for item in items]

    return work


@pytest.mark.parametrize("seed", range(3))
def test_each_caller_gets_its_own_outcomes_and_each_item_is_done_once(seed, monkeypatch):
    monkeypatch.setattr(gathering, "LINGER_SECONDS", 0.01)
    rng, groups = random.Random(seed), []
    gather = Gathering(doubling(groups), lambda: rng.random() < 0.5)
    batches = [list(range(10 * n, 10 * n + rng.randrange(4))) for n in range(200)]
    sizes = [rng.choice([200, 5000, FULL_CHARACTERS]) for _ in batches]
    with ThreadPoolExecutor(8) as callers:
        assert list(callers.map(gather, batches, sizes)) == [[2 * item for item in batch] for batch in batches]
    assert sorted(item for group in groups for item in group) == [item for batch in batches for item in batch]


def test_batches_wait_for_each_other_until_they_fill_one(monkeypatch):
    monkeypatch.setattr(gathering, "LINGER_SECONDS", 60)
    gather = Gathering(doubling(groups := []), lambda: True)
    with ThreadPoolExecutor(4) as callers:
        list(callers.map(gather, [[1], [2], [3], [4]], [FULL_CHARACTERS // 4] * 4))
    assert list(map(sorted, groups)) == [[1, 2, 3, 4]]


def test_a_store_that_fails_fails_every_caller_in_the_group(monkeypatch):
    def fail(_):
        raise UnavailableError("The store is down.")

    monkeypatch.setattr(gathering, "LINGER_SECONDS", 60)
    gather = Gathering(fail, lambda: True)
    with ThreadPoolExecutor(2) as callers:
        calls = [callers.submit(gather, [n], FULL_CHARACTERS // 2) for n in range(2)]
    assert all(isinstance(call.exception(), UnavailableError) for call in calls)
