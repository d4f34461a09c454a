"""Bounds on the work that a server holds. Each kind of request has its own, so that a flood of one stops no other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from factwalk.core.errors import BusyError, TooLargeError
from factwalk.serving.metrics import ADMITTED

_BUSY = "The server has as much waiting work as it takes. Send this again shortly."


@dataclass
class Lane:
    """Only the server's event loop uses it, so it needs no lock."""

    name: str
    most_requests: int
    largest_body: int
    most_bytes: int
    """Of all its requests' bodies together."""
    _requests: int = 0
    _bytes: int = 0

    @contextmanager
    def place(self, stated_size: int) -> Iterator[Callable[[int], None]]:
        """Holds a place for a request. Gives the function to tell its body's size so far: chunks state none ahead."""
        held = 0

        def grow(size: int) -> None:
            nonlocal held
            if size > self.largest_body:
                raise TooLargeError(f"The body is over {self.largest_body // 2**20:,} MiB. Send it in several parts.")
            if size > held:
                if self._bytes + size - held > self.most_bytes:
                    raise BusyError(_BUSY)
                self._bytes, held = self._bytes + size - held, size

        self._requests += 1
        try:
            grow(stated_size)
            if self._requests > self.most_requests:
                raise BusyError(_BUSY)
            with ADMITTED.labels(self.name).track_inprogress():
                yield grow
        finally:
            self._requests -= 1
            self._bytes -= held
