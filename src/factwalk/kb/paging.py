"""Cursors. A page begins after the last key of the one before, so it costs the same however deep it lies."""

import base64
import binascii
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Column, Select, tuple_

from factwalk.core.errors import BadInputError
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import Paging

Order = Sequence[Column[Any]]


def cursor_for(key: Sequence[Any]) -> str:
    """A key as a cursor."""
    return base64.urlsafe_b64encode(to_json(list(key))).decode().rstrip("=")


def key_in(cursor: str | None, order: Order) -> list[Any] | None:
    """A cursor as the values of the columns that its list is ordered by."""
    if not cursor:
        return None
    try:
        key = from_json(base64.urlsafe_b64decode(cursor + "=="), allow_inf_nan=False)
    except (binascii.Error, ValueError):
        key = None
    if isinstance(key, list) and len(key) == len(order) and all(map(_suits, key, order)):
        return key
    raise BadInputError("The cursor is not one that this list gave. Pass a page's `next` unchanged, or none.")


def _suits(value: Any, column: Column[Any]) -> bool:
    if type(value) is not column.type.python_type:
        return False
    return "\0" not in value if isinstance(value, str) else abs(value) < 2**63


def key_of(row: Any, order: Order) -> list[Any]:
    """A row's place in an order."""
    return [getattr(row, column.name) for column in order]


def scan(tx: Transaction, query: Select[Any], order: Order, after: Sequence[Any] | None, size: int) -> Iterator[Any]:
    """A query's rows in order, fetched `size` at a time."""
    query = query.order_by(*order).limit(size)
    while True:
        rows = tx.execute(query.where(tuple_(*order) > tuple(after)) if after else query).all()
        yield from rows
        if len(rows) < size:
            return
        after = key_of(rows[-1], order)


def page_of(
    tx: Transaction,
    query: Select[Any],
    order: Order,
    paging: Paging,
    keep: Callable[[Any], bool] = bool,
    start: list[Any] | None = None,
) -> tuple[list[Any], str | None]:
    """One page of the rows after `start` that `keep` lets through, and the cursor of the next."""
    rows: list[Any] = []
    after = max(key_in(paging.cursor, order) or [], start or [])
    for row in filter(keep, scan(tx, query, order, after, paging.limit + 1)):
        if len(rows) == paging.limit:
            return rows, cursor_for(key_of(rows[-1], order))
        rows.append(row)
    return rows, None
