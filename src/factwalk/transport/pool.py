"""Worker processes that each hold one function, and are replaced when they hang or die."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Generic, TypeVar

from factwalk.core.errors import StageError, UnavailableError
from factwalk.serving import metrics
from factwalk.serving.caller import Caller, current_caller
from factwalk.serving.resources import ONE_THREAD, collecting_seldom

Answer = TypeVar("Answer")
Build = Callable[[], Callable[..., Answer]]

GRACE_SECONDS = 5.0
"""How long a call may go on once its caller has gone. A new worker takes about as long to load its models."""
BOOK_CHARACTERS = 2_000_000
"""A process keeps much of the memory that it has once used, so after a call this large a new one takes over."""
_WATCH_SECONDS = 1.0


class Pool(Generic[Answer]):
    """Runs the function that `build` returns in up to `size` processes. Any thread may call it."""

    def __init__(self, build: Build[Answer], size: int) -> None:
        self._workers = [_Worker(build) for _ in range(size)]
        # Last in, first out: a worker that is never needed never loads its models.
        self._idle = list(self._workers)
        self._line: deque[Future[_Worker]] = deque()
        self._lock = threading.Lock()

    def start(self) -> None:
        """Waits until every worker has built its function."""
        with ThreadPoolExecutor(len(self._workers)) as threads:
            list(threads.map(_Worker.start, self._workers))

    def call(self, *arguments: object, seconds: float, characters: int = 0) -> Answer:
        """The function's answer, from the next free worker. A call whose caller has gone is dropped."""
        worker, is_last = self._next_free(current_caller()), characters >= BOOK_CHARACTERS
        try:
            current_caller().require()
            answer: Answer = worker.call(arguments, seconds, is_last)
            return answer
        finally:
            self._hand_on(worker, is_last)

    def has_queue(self) -> bool:
        """Whether any call waits for a worker."""
        return bool(self._line)

    def close(self) -> None:
        """Ends the workers, even in the middle of a call."""
        for worker in self._workers:
            worker.close()

    def _next_free(self, caller: Caller) -> "_Worker":
        """First come, first served."""
        with self._lock:
            if self._idle:
                return self._idle.pop()
            self._line.append(turn := Future[_Worker]())
        try:
            while not wait([turn], _WATCH_SECONDS).done:
                caller.require()
        except BaseException:
            if not turn.cancel():
                self._hand_on(turn.result(), is_spent=False)
            raise
        return turn.result()

    def _hand_on(self, worker: "_Worker", is_spent: bool) -> None:
        """Wakes only the first in line. A worker that has to load its models again is the last to be taken."""
        with self._lock:
            while self._line:
                if (turn := self._line.popleft()).set_running_or_notify_cancel():
                    turn.set_result(worker)
                    return
            self._idle.insert(0 if is_spent else len(self._idle), worker)


class _Worker:
    """One place in the pool. It starts a plain process, as multiprocessing would run the caller's script again."""

    def __init__(self, build: Build[Any]) -> None:
        self._build = build
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.RLock()
        self._closed = False

    def start(self) -> None:
        with self._turn:
            if self._process and self._process.poll() is None:
                return
            self._discard()
            try:
                self._process = _spawn()
                _unpacked(self._exchange(self._build))
            except StageError as error:
                self._discard()
                raise UnavailableError(f"A worker could not start: {error}") from None
            except BaseException:
                self._discard()
                raise

    def call(self, arguments: tuple[object, ...], seconds: float, is_last: bool) -> Any:
        with self._turn:
            self.start()
            caller, deadline, over = current_caller(), time.monotonic() + seconds, threading.Event()
            watch = threading.Thread(target=self._watch, args=(caller, deadline, over))
            watch.start()
            try:
                answer = self._exchange((caller.request_id, arguments))
            except StageError:
                metrics.WORKERS_LOST.inc()
                caller.require()
                if time.monotonic() >= deadline:
                    raise StageError(f"Its worker was stopped after {seconds:.0f} seconds.") from None
                raise
            finally:
                over.set()
                watch.join()
            if is_last:
                self._discard()
        return _unpacked(answer)

    def _watch(self, caller: Caller, deadline: float, over: threading.Event) -> None:
        while not over.wait(_WATCH_SECONDS):
            if caller.gone.is_set():
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            if time.monotonic() >= deadline:
                self._kill()

    def close(self) -> None:
        self._closed = True
        self._kill()
        with self._turn:
            self._discard()

    def _exchange(self, message: object) -> bytes:
        process = self._process
        if self._closed or not (process and process.stdin and process.stdout):
            raise UnavailableError("factwalk has been closed.")
        try:
            pickle.dump(message, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            answer: bytes = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._discard()
            raise StageError(f"Its worker died with status {process.returncode}. Is memory short?") from None
        except BaseException:
            self._discard()  # Its late answer would be taken for the next call's.
            raise
        return answer

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _discard(self) -> None:
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
            process.wait()
        self._process = None


def _unpacked(answer: bytes) -> Any:
    with collecting_seldom():
        value, error, timings = pickle.loads(answer)
    metrics.record(timings)
    if error:
        raise error
    return value


def _spawn() -> subprocess.Popen[bytes]:
    """`-P` keeps the working folder, which may hold anyone's files, off the import path."""
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "factwalk.transport.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
