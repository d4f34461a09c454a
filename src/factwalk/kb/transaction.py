"""Reads and writes rows by the batch. Whatever differs between SQLite and PostgreSQL in a query is here."""

from collections import namedtuple
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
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
    exc,
    func,
    literal_column,
    select,
    true,
)
from sqlalchemy.sql import ClauseElement

from factwalk.core.ids import content_id

LONGEST_KEY = 200
Columns = tuple[Column[Any], ...]
_COMPILED: dict[tuple[Any, ...], tuple[str, Callable[[Any], Any]]] = {}
"""Each statement's SQL, and what gives its rows their columns' names."""


def keyed(text: str) -> str:
    """A user's text as the key of a row: itself, or its hash where a database could not index it."""
    return text if len(text) <= LONGEST_KEY and text.isprintable() else content_id("#", text)


def dump(value: Any) -> str:
    """JSON."""
    return to_json(value).decode()


class Transaction:
    """One connection in one transaction.

    Storing a document touches a hundred rows, so the batch calls compile their statements once and go straight to
    the driver. A list of keys is one JSON parameter, which keeps the statement the same for any number of them.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.execute = connection.execute

    def rows(self, key: Column[Any], keys: Collection[str], *columns: Column[Any]) -> Sequence[Any]:
        """The rows that have one of the keys: these columns, or all."""
        return self._read(_select, (key, columns), keys) if keys else ()

    def first(self, limit: int, key: Column[Any], keys: Collection[str], *order: Column[Any]) -> Sequence[Any]:
        """For each key no more than `limit` rows, the first in an index's order: a hub costs no more than that."""
        return self._read(_select_first, (key, limit, order), keys) if keys else ()

    def delete(self, key: Column[Any], keys: Collection[str]) -> None:
        """Removes the rows that have one of the keys."""
        self._write(_delete, (key,), [(dump(list(keys)),)] if keys else ())

    def insert(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
        """Adds rows, each with all of the table's columns in order."""
        if self.connection.dialect.name == "sqlite":
            self._write(_insert, (table,), rows)
        elif rows:
            with self._cursor() as cursor, cursor.copy(_copy(table)) as copy:
                for row in rows:
                    copy.write_row(row)

    def update(self, columns: Columns, rows: Sequence[tuple[Any, ...]]) -> None:
        """Changes rows, each given as its new values of the columns, in the table's order, and then its primary key."""
        self._write(_update, (columns,), rows)

    def remove(self, table: Table, keys: Sequence[tuple[Any, ...]]) -> None:
        """Removes rows by their whole primary keys."""
        self._write(_remove, (table,), keys)

    def _read(self, build: Any, arguments: tuple[Any, ...], keys: Collection[str]) -> list[Any]:
        sql, named = self._compiled(build, arguments)
        with self._cursor() as cursor:
            return list(map(named, cursor.execute(sql, (dump(list(keys)),)).fetchall()))

    def _write(self, build: Any, arguments: tuple[Any, ...], rows: Sequence[tuple[Any, ...]]) -> None:
        if rows:
            with self._cursor() as cursor:
                cursor.executemany(self._compiled(build, arguments)[0], rows)

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        """The driver's own. Its errors are raised as SQLAlchemy's, like those of any other statement."""
        driver_error = self.connection.dialect.loaded_dbapi.Error
        try:
            with closing(self.connection.connection.cursor()) as cursor:
                yield cursor
        except driver_error as error:
            raise exc.DBAPIError.instance(None, None, error, driver_error) from error

    def _compiled(self, build: Any, arguments: tuple[Any, ...]) -> tuple[str, Callable[[Any], Any]]:
        dialect = self.connection.dialect.name
        key = dialect, build, *arguments
        if key not in _COMPILED:
            statement = build(dialect, *arguments)
            row = namedtuple("row", statement.exported_columns.keys())  # type: ignore[misc]
            _COMPILED[key] = str(statement.compile(dialect=_positional(dialect))), partial(tuple.__new__, row)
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


@cache
def _copy(table: Table) -> str:
    """PostgreSQL takes rows this way at half the cost of a statement for each."""
    quote = _positional("postgresql").identifier_preparer.quote
    return f"COPY {quote(table.name)} ({', '.join(quote(column.name) for column in table.c)}) FROM STDIN"


def _by_primary_key(table: Table) -> list[Any]:
    return [column == bindparam(f"old_{column.name}") for column in table.primary_key]


def _update(_: str, columns: Columns) -> ClauseElement:
    table = columns[0].table
    return table.update().where(*_by_primary_key(table)).values({c.name: bindparam(c.name) for c in columns})


def _remove(_: str, table: Table) -> ClauseElement:
    return table.delete().where(*_by_primary_key(table))
