"""Feeds a stream of documents to the pipeline, wherever it runs, and keeps one document's failure from the others."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from factwalk.api.pipeline import Pipeline, Reading, batches
from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadSchemaError, UnavailableError
from factwalk.core.problem import Failure
from factwalk.core.stages import Task
from factwalk.kb.views import Extraction
from factwalk.transport.inline import Inline
from factwalk.transport.pool import Pool
from factwalk.transport.worker import reportable

BATCH_CHARACTERS = 32_000
LEAST_CHARACTERS = 200
"""What even an empty document or a failure counts for, so that a batch of them ends too."""

Item = Document | Failure
Given = TypeVar("Given", Document, Extraction)
Done = TypeVar("Done")


class Runner:
    """Runs the pipeline in `workers` processes, or with none, in this one."""

    def __init__(self, build: Callable[[], Pipeline], workers: int) -> None:
        self.place: Pool[list[Reading]] | Inline[list[Reading]] = Pool(build, workers) if workers else Inline(build)
        self._workers = workers

    def read(self, documents: list[Document], task: Task, keep_parses: bool) -> list[Reading]:
        """One reading for each document, or an error for them all."""
        seconds = limits.seconds_for(sum(map(_characters, documents)))
        return self.place.call(documents, task, keep_parses, seconds=seconds)

    def each_batch(self, work: Callable[[list[Item]], Done], items: Iterable[Item]) -> Iterator[Done]:
        """The work on each batch of a stream, in order. Workers run a few batches ahead of the caller, no more."""
        groups = batches(items, _characters, BATCH_CHARACTERS)
        if not self._workers:
            yield from map(work, groups)
            return
        threads = ThreadPoolExecutor(self._workers)
        pending: deque[Future[Done]] = deque()
        try:
            for group in groups:
                pending.append(threads.submit(work, group))
                while pending and (pending[0].done() or len(pending) > 2 * self._workers):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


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


def _characters(item: Item) -> int:
    return max(LEAST_CHARACTERS, len(item.text) if isinstance(item, Document) else 0)
