"""Cuts a stream into batches of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """The items in order, in lists whose sizes add up to `most` or less. A larger item goes alone."""
    batch: list[Item] = []
    total = 0
    for item in items:
        total += size(item)
        if batch and total > most:
            yield batch
            batch, total = [], size(item)
        batch.append(item)
    if batch:
        yield batch


def chunks(items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    """The items in order, so many at a time."""
    return batches(items, lambda _: 1, most)
