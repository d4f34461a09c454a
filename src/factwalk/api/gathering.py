"""Stores the small batches of many callers together, as one transaction costs far less than several."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

Given = TypeVar("Given")
Done = TypeVar("Done")

FULL_CHARACTERS = 16_000
LINGER_SECONDS = 1.0


class _Waiting(NamedTuple, Generic[Given, Done]):
    items: list[Given]
    characters: int
    answer: Future[list[Done]]


class Gathering(Generic[Given, Done]):
    """Any thread may call it. A batch lingers for others only while more are sure to come, so a lone one never waits.

    Args:
        work: Gives one outcome for each item. What it raises reaches all whose items it had.
        is_more_coming: Whether other batches are queued on their way here.
    """

    def __init__(self, work: Callable[[list[Given]], list[Done]], is_more_coming: Callable[[], bool]) -> None:
        self._work, self._is_more_coming = work, is_more_coming
        self._waiting: list[_Waiting[Given, Done]] = []
        self._lock, self._turn = threading.Lock(), threading.Lock()

    def __call__(self, items: list[Given], characters: int) -> list[Done]:
        """The outcomes of these items, whichever thread does the work."""
        if characters >= FULL_CHARACTERS:
            return self._work(items)
        with self._lock:
            self._waiting.append(_Waiting(items, characters, answer := Future[list[Done]]()))
            is_full = sum(each.characters for each in self._waiting) >= FULL_CHARACTERS
        if not is_full and self._is_more_coming():
            wait([answer], LINGER_SECONDS)
        if not answer.done():
            with self._turn:
                if not answer.done():
                    self._work_off()
        return answer.result()

    def _work_off(self) -> None:
        with self._lock:
            group, self._waiting = self._waiting, []
        try:
            outcomes = iter(self._work([item for each in group for item in each.items]))
        except BaseException as error:
            for each in group:
                each.answer.set_exception(error)
        else:
            for each in group:
                each.answer.set_result(list(islice(outcomes, len(each.items))))
