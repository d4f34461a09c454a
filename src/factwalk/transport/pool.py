"""Worker processes that each hold one function, and are replaced when they hang or die."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

from factwalk.core.errors import StageError, UnavailableError

Answer = TypeVar("Answer")
Build = Callable[[], Callable[..., Answer]]

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1") | {
    "TOKENIZERS_PARALLELISM": "false"
}


class Pool(Generic[Answer]):
    """Runs the function that `build` returns in up to `size` processes. Any thread may call it."""

    def __init__(self, build: Build[Answer], size: int) -> None:
        self._workers = [_Worker(build) for _ in range(size)]
        # Last in, first out: a worker that is never needed never loads its models.
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def start(self) -> None:
        """Waits until every worker has built its function."""
        with ThreadPoolExecutor(len(self._workers)) as threads:
            list(threads.map(_Worker.start, self._workers))

    def call(self, *arguments: object, seconds: float) -> Answer:
        """The function's answer, from the next free worker."""
        worker = self._idle.get()
        try:
            answer: Answer = worker.call(arguments, seconds)
            return answer
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        """Ends the workers, even in the middle of a call."""
        for worker in self._workers:
            worker.close()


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
                self._exchange(self._build)
            except StageError as error:
                self._discard()
                raise UnavailableError(f"A worker could not start: {error}") from None
            except BaseException:
                self._discard()
                raise

    def call(self, arguments: tuple[object, ...], seconds: float) -> Any:
        with self._turn:
            self.start()
            deadline, timer = time.monotonic() + seconds, threading.Timer(seconds, self._kill)
            timer.start()
            try:
                return self._exchange(arguments)
            except StageError:
                if self._process is None and time.monotonic() >= deadline:
                    raise StageError(f"Its worker was stopped after {seconds:.0f} seconds.") from None
                raise
            finally:
                timer.cancel()

    def close(self) -> None:
        self._closed = True
        self._kill()
        with self._turn:
            self._discard()

    def _exchange(self, message: object) -> Any:
        process = self._process
        if self._closed or not (process and process.stdin and process.stdout):
            raise UnavailableError("factwalk has been closed.")
        try:
            pickle.dump(message, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            value, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._discard()
            raise StageError(f"Its worker died with status {process.returncode}. Is memory short?") from None
        except BaseException:
            self._discard()  # Its late answer would be taken for the next call's.
            raise
        if error:
            raise error
        return value

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _discard(self) -> None:
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
            process.wait()
        self._process = None


def _spawn() -> subprocess.Popen[bytes]:
    """`-P` keeps the working folder, which may hold anyone's files, off the import path."""
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "factwalk.transport.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
