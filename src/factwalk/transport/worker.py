"""The main program of a worker process: builds one function, then answers calls to it until its input ends.

Calls and answers are pickled, which is safe because the pipes lead only to the process that started this one.
"""

import gc
import logging
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

from factwalk.core.errors import FactwalkError, StageError
from factwalk.serving.caller import Caller, working_for
from factwalk.serving.logs import log_as_json
from factwalk.serving.metrics import hold_timings
from factwalk.serving.resources import collecting_seldom

Built = TypeVar("Built")


def reportable(error: Exception) -> FactwalkError:
    """Any error as one of ours. Another's message may quote a document, so only its kind and place are kept."""
    if isinstance(error, FactwalkError):
        return error
    logging.getLogger("factwalk").debug("A stage failed.", exc_info=error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{frame.name}, {frame.filename.rpartition(os.sep)[2]}:{frame.lineno}"
    return StageError(f"{type(error).__name__} in {place}. Please report this fault.")


def without_torch(build: Callable[[], Built]) -> Built:
    """Builds our own stages. spaCy would import PyTorch wherever it is installed: two seconds and 200 MB, unused."""
    sys.meta_path.insert(0, finder := _NoTorch())
    try:
        return build()
    finally:
        sys.meta_path.remove(finder)


class _NoTorch:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "torch":
            raise ModuleNotFoundError(name=name)


def answer(calls: BinaryIO, answers: BinaryIO) -> None:
    """Each answer is a value, an error and the stages' timings. The first says whether the function could be built."""
    timings = hold_timings()
    function, error = _attempt(lambda: pickle.load(calls)())
    gc.freeze()  # The models stay for good, so the collector need never look at them.
    reply = None, error
    while True:
        # Pickled twice, so that the parent can take all of it, and end this process, before it makes the objects.
        pickle.dump(pickle.dumps((*reply, timings), pickle.HIGHEST_PROTOCOL), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()
        timings.clear()
        del reply  # It may be a whole book's.
        gc.collect(1)  # Cheap now, as only what the call has left behind is young.
        request_id, arguments = pickle.load(calls)
        with working_for(Caller(request_id)):
            reply = _attempt(function, *arguments)


def _attempt(function: Callable[..., Any], *arguments: object) -> tuple[Any, FactwalkError | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        return None, reportable(error)


def main() -> None:
    """Takes standard output for the answers, so that nothing a library prints can get among them."""
    # These signals reach a whole process group. The parent ends us once it has drained.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    log_as_json()
    with suppress(EOFError, BrokenPipeError), collecting_seldom(), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        answer(sys.stdin.buffer, answers)


if __name__ == "__main__":
    main()
