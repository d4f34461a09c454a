"""Whom the present work is for. It follows the work into threads, worker processes and services."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from factwalk.core.errors import AbandonedError

HEADER = "x-request-id"


@dataclass(frozen=True)
class Caller:
    """A request, or a job."""

    request_id: str = ""
    gone: threading.Event = field(default_factory=threading.Event)

    def require(self) -> None:
        """Raises AbandonedError if nobody waits for the answer any longer."""
        if self.gone.is_set():
            raise AbandonedError("The work was dropped, as its caller has gone.")


_current: ContextVar[Caller] = ContextVar("caller")
_NOBODY = Caller()


def current_caller() -> Caller:
    """Outside a server, one who has no id and never goes."""
    return _current.get(_NOBODY)


@contextmanager
def working_for(caller: Caller) -> Iterator[Caller]:
    """Makes this the current caller."""
    token = _current.set(caller)
    try:
        yield caller
    finally:
        _current.reset(token)
