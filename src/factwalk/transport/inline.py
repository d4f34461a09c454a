"""What a pool does, in the caller's own process."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Generic

from threadpoolctl import ThreadpoolController

from factwalk.serving.resources import collecting_seldom
from factwalk.transport.pool import Answer, Build


class Inline(Generic[Answer]):
    """Runs the function that `build` returns, one call at a time. Nothing can stop a call that hangs."""

    def __init__(self, build: Build[Answer]) -> None:
        self._build = build
        self._turn = threading.Lock()

    @cached_property
    def _built(self) -> tuple[Callable[..., Answer], ThreadpoolController]:
        return self._build(), ThreadpoolController()

    def start(self) -> None:
        """Builds the function."""
        with self._turn, collecting_seldom():
            _ = self._built

    def call(self, *arguments: object, seconds: float, characters: int = 0) -> Answer:
        """The function's answer, on one BLAS thread as in a worker, so that sums round alike in both."""
        with self._turn, collecting_seldom():
            function, thread_pools = self._built
            with thread_pools.limit(limits=1):
                return function(*arguments)

    def has_queue(self) -> bool:
        """It keeps no line of waiting calls."""
        return False

    def close(self) -> None:
        """Lets the function and its models go."""
        self.__dict__.pop("_built", None)
