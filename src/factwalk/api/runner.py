"""Feeds a stream of documents to the pipeline, wherever it runs, and keeps one document's failure from the others."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from factwalk.api.pipeline import Pipeline, Reading
from factwalk.core import limits
from factwalk.core.batching import batches
from factwalk.core.document import Document
from factwalk.core.errors import BadSchemaError, UnavailableError
from factwalk.core.problem import Failure
from factwalk.core.stages import Task
from factwalk.kb.views import Extraction
from factwalk.transport.inline import Inline
from factwalk.transport.pool import Pool
from factwalk.transport.worker import reportable, without_torch

BATCH_CHARACTERS = 32_000
SHARED_CHARACTERS = 4_000
"""A smaller batch would cost more to read and store apart than sharing it out saves."""
LAST_PIECES = 3
"""For each worker, at the end of a long stream."""
LEAST_CHARACTERS = 200
"""What even an empty document or a failure counts for, so that a batch of them ends too."""
SERVICE_PATIENCE = 20
"""Times the usual limit. A service stops its own hung work, and a call may wait there behind a book."""

__all__ = ["Item", "Runner", "batched", "characters_of", "isolated", "reportable"]

Item = Document | Failure
Given = TypeVar("Given", Document, Extraction)
Done = TypeVar("Done")


class Runner:
    """Runs the pipeline in `workers` processes, or with none, in this one."""

    def __init__(self, build: Callable[[], Pipeline], workers: int, calls_out: bool, built_in: bool) -> None:
        hands = partial(_hands, partial(without_torch, build) if workers and built_in else build)
        self.place: Pool[Any] | Inline[Any] = Pool(hands, workers) if workers else Inline(hands)
        self._workers = workers
        self._streams: set[object] = set()
        self._patience = SERVICE_PATIENCE if calls_out else 1

    def read(self, documents: list[Document], task: Task, keep_parses: bool) -> list[Reading]:
        """One reading for each document, or an error for them all."""
        return self.call(Pipeline.__call__, documents, task, keep_parses, characters=sum(map(characters_of, documents)))

    def call(self, job: Callable[..., Done], *arguments: object, characters: int) -> Done:
        """`job(pipeline, *arguments)`, with the time that so much text may take."""
        seconds = self._patience * limits.seconds_for(characters)
        done: Done = self.place.call(job, *arguments, seconds=seconds, characters=characters)
        return done

    def each_batch(self, work: Callable[[list[Item]], Done], items: Iterable[Item]) -> Iterator[Done]:
        """The work on each batch of a stream, in order. Workers run a few batches ahead of the caller, no more.

        Small batches cost more, so a stream is shared out only among the workers that no other stream will want.
        """
        spare = self._workers - len(self._streams)
        groups = shared_out(items, spare) if spare > 1 else batched(items)
        is_single = isinstance(items, list) and len(items) == 1
        self._streams.add(groups)
        try:
            yield from self._ahead(work, groups) if self._workers and not is_single else map(work, groups)
        finally:
            self._streams.remove(groups)

    def _ahead(self, work: Callable[[list[Item]], Done], groups: Iterable[list[Item]]) -> Iterator[Done]:
        threads = ThreadPoolExecutor(self._workers)
        pending: deque[Future[Done]] = deque()
        try:
            for group in groups:
                pending.append(threads.submit(copy_context().run, work, group))
                while pending and (pending[0].done() or len(pending) > 2 * self._workers):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _hands(build: Callable[[], Pipeline]) -> Callable[..., Any]:
    pipeline = build()
    return lambda job, *arguments: job(pipeline, *arguments)


def batched(items: Iterable[Item]) -> Iterator[list[Item]]:
    """A stream in the batches that the pipeline takes."""
    return batches(items, characters_of, BATCH_CHARACTERS)


def shared_out(items: Iterable[Item], workers: int) -> Iterator[list[Item]]:
    """The same, but the last few batches are cut smaller, so that all workers have some and end together."""
    held: deque[list[Item]] = deque()
    pieces = workers
    for group in batched(items):
        held.append(group)
        if len(held) > workers:
            pieces = LAST_PIECES * workers
            yield held.popleft()
    rest = [item for group in held for item in group]
    even = sum(map(characters_of, rest)) // pieces + SHARED_CHARACTERS // 2
    yield from batches(rest, characters_of, min(max(SHARED_CHARACTERS, even), BATCH_CHARACTERS))


def isolated(attempt: Callable[[list[Given]], list[Done]], items: Sequence[Given | Failure]) -> list[Done | Failure]:
    """One outcome for each item. If the attempt fails, each is tried alone, and only the one at fault fails again."""
    sound = [item for item in items if not isinstance(item, Failure)]
    try:
        outcomes: Sequence[Done | Failure] = attempt(sound) if sound else []
    except (UnavailableError, BadSchemaError):
        raise  # No document's fault, and every other would meet it too.
    except Exception as error:
        if len(sound) == 1:
            name = sound[0].id if isinstance(sound[0], Document) else sound[0].document.id
            outcomes = [Failure.of(reportable(error), f"document {name}", name)]
        else:
            outcomes = [isolated(attempt, [item])[0] for item in sound]
    done = iter(outcomes)
    return [item if isinstance(item, Failure) else next(done) for item in items]


def characters_of(item: Item | Extraction) -> int:
    """What an item counts for in a batch."""
    document = item.document if isinstance(item, Extraction) else item
    return max(LEAST_CHARACTERS, len(document.text) if isinstance(document, Document) else 0)
