"""Reads and writes rows by the batch. Whatever differs between SQLite and PostgreSQL in a query is here."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    URL,
    Column,
    Connection,
    Dialect,
    Table,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
    true,
)
from sqlalchemy.sql import ClauseElement

from factwalk.core.ids import content_id

LONGEST_KEY = 200
Columns = tuple[Column[Any], ...]
_COMPILED: dict[tuple[Any, ...], str] = {}


def keyed(text: str) -> str:
    """A user's text as the key of a row: itself, or its hash where a database could not index it."""
    return text if len(text) <= LONGEST_KEY and text.isprintable() else content_id("#", text)


def dump(value: Any) -> str:
    """JSON."""
    return to_json(value).decode()


class Transaction:
    """One connection in one transaction.

    Storing a document touches a hundred rows, so the batch calls compile their statements once and hand the driver
    plain tuples. A list of keys is one JSON parameter, which keeps the statement the same for any number of them.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.execute = connection.execute

    def rows(self, key: Column[Any], keys: Collection[str], *columns: Column[Any]) -> Sequence[Any]:
        """The rows that have one of the keys: these columns, or all."""
        return self._run(_select, (key, columns), dump(list(keys))).all() if keys else ()

    def first(self, limit: int, key: Column[Any], keys: Collection[str], *order: Column[Any]) -> Sequence[Any]:
        """For each key no more than `limit` rows, the first in an index's order: a hub costs no more than that."""
        return self._run(_select_first, (key, limit, order), dump(list(keys))).all() if keys else ()

    def delete(self, key: Column[Any], keys: Collection[str]) -> None:
        """Removes the rows that have one of the keys."""
        if keys:
            self._run(_delete, (key,), dump(list(keys)))

    def insert(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
        """Adds rows, each with all of the table's columns in order."""
        self._run_many(_insert, (table,), rows)

    def update(self, columns: Columns, rows: Sequence[tuple[Any, ...]]) -> None:
        """Changes rows, each given as its new values of the columns, in the table's order, and then its primary key."""
        self._run_many(_update, (columns,), rows)

    def remove(self, table: Table, keys: Sequence[tuple[Any, ...]]) -> None:
        """Removes rows by their whole primary keys."""
        self._run_many(_remove, (table,), keys)

    def _run(self, build: Any, arguments: tuple[Any, ...], keys: str) -> Any:
        return self.connection.exec_driver_sql(self._sql(build, arguments), (keys,))

    def _run_many(self, build: Any, arguments: tuple[Any, ...], rows: Sequence[tuple[Any, ...]]) -> None:
        if rows:
            self.connection.exec_driver_sql(self._sql(build, arguments), list(rows))

    def _sql(self, build: Any, arguments: tuple[Any, ...]) -> str:
        dialect = self.connection.dialect
        key = dialect.name, build, *arguments
        if key not in _COMPILED:
            _COMPILED[key] = str(build(dialect.name, *arguments).compile(dialect=_positional(dialect.name)))
        return _COMPILED[key]


@cache
def _positional(dialect: str) -> Dialect:
    backend, style = ("sqlite", "qmark") if dialect == "sqlite" else ("postgresql+psycopg", "format")
    driver: Any = URL.create(backend).get_dialect()
    positional: Dialect = driver(paramstyle=style)
    return positional


def _keys(dialect: str) -> Any:
    keys = bindparam("keys", type_=Text)
    if dialect == "sqlite":
        return func.json_each(keys).table_valued("value")
    return func.json_array_elements_text(cast(keys, JSON)).table_valued("value")


def _is_any(dialect: str, key: Column[Any]) -> Any:
    keys = select(_keys(dialect).c.value)
    # Unlike IN, this form never tempts PostgreSQL to scan a table that it has no statistics for.
    return key.in_(keys) if dialect == "sqlite" else key == func.any(func.array(keys.scalar_subquery()))


def _select(dialect: str, key: Column[Any], columns: Columns) -> ClauseElement:
    return select(*(columns or key.table.c)).where(_is_any(dialect, key))


def _select_first(dialect: str, key: Column[Any], limit: int, order: Columns) -> ClauseElement:
    keys, inner = _keys(dialect), key.table.alias()
    ordering = [inner.c[column.name] for column in order]
    each = select(inner).where(inner.c[key.name] == keys.c.value).order_by(*ordering).correlate(keys)
    each = each.suffix_with(f"LIMIT {limit:d}")
    if dialect != "sqlite":
        lateral = each.lateral()
        return select(lateral).select_from(keys.join(lateral, true()))
    rowids: Any = each.with_only_columns(literal_column("rowid")).select_from(inner)
    return select(key.table).select_from(keys.join(key.table, literal_column(f"{key.table.name}.rowid").in_(rowids)))


def _delete(dialect: str, key: Column[Any]) -> ClauseElement:
    return key.table.delete().where(_is_any(dialect, key))


def _insert(_: str, table: Table) -> ClauseElement:
    return table.insert().inline()


def _by_primary_key(table: Table) -> list[Any]:
    return [column == bindparam(f"old_{column.name}") for column in table.primary_key]


def _update(_: str, columns: Columns) -> ClauseElement:
    table = columns[0].table
    return table.update().where(*_by_primary_key(table)).values({c.name: bindparam(c.name) for c in columns})


def _remove(_: str, table: Table) -> ClauseElement:
    return table.delete().where(*_by_primary_key(table))
