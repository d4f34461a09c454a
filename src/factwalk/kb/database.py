"""Opens a SQLite file or a PostgreSQL database, brings its tables up to date, and hands out transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect, make_url, text

from factwalk.core.errors import BadInputError, UnavailableError
from factwalk.kb import tables
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import StoreError

REVISION = "0001"
"""The newest migration. Knowing it here spares every start the import of Alembic."""
WAIT_SECONDS = 600
"""For another writer, which may be storing a book or importing a reference KB."""
_MIGRATION_LOCK = 0x66616374
_LOG_TRIES = 100
_TAKE_TURN = tables.state.update().values(version=tables.state.c.version + 1).returning(*tables.state.c)
_SQLITE_SETTINGS = ("secure_delete = ON", "synchronous = FULL", "wal_autocheckpoint = 10000")
_READER_CACHE_KIB, _WRITER_CACHE_KIB = 4096, 32_768


class Writing(Transaction):
    """A transaction that holds the store's one write lock, so versions commit in order and nothing can deadlock."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.state = connection.execute(_TAKE_TURN).one()


class Database:
    """A pool of connections to a store that this version can use."""

    def __init__(self, location: str | os.PathLike[str], create: bool) -> None:
        url = _url(os.fspath(location), create)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = url.database if self.is_sqlite else url.set(query={}).render_as_string(hide_password=True)
        # SQLite's own lock is found free by polling, which would starve some of a server's threads.
        self._turn: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        self.engine = _engine(url, _READER_CACHE_KIB)
        # One connection does all of SQLite's writing, so only it needs a large cache, and that stays good.
        self.writers = _engine(url, _WRITER_CACHE_KIB) if self.is_sqlite else self.engine
        try:
            self._migrate(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Closes its connections."""
        self.engine.dispose()
        self.writers.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One unchanging view of the store. It blocks no writer."""
        with self._connected(self.engine) as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield Transaction(connection)

    @contextmanager
    def writing(self) -> Iterator[Writing]:
        """All of it is stored, or none."""
        with self._turn, self._connected(self.writers) as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield Writing(connection)
            connection.commit()

    def ping(self) -> None:
        """Raises UnavailableError unless the database answers."""
        with self.reading() as tx:
            tx.execute(tables.state.select()).one()

    def scrub(self) -> None:
        """Empties SQLite's log, which still holds deleted pages, unless a reader needs it just now."""
        if self.is_sqlite:
            with self._turn, self._connected(self.writers) as connection:
                for setting in ("busy_timeout = 100", "wal_checkpoint(TRUNCATE)", f"busy_timeout = {WAIT_SECONDS}000"):
                    connection.exec_driver_sql(f"PRAGMA {setting}").all()

    @contextmanager
    def _connected(self, engine: Engine) -> Iterator[Connection]:
        try:
            with engine.connect() as connection:
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            reason = " ".join(str(getattr(error, "orig", error)).split())
            raise UnavailableError(f"The store {self.name} cannot be used: {reason}") from error
        except exc.DatabaseError as error:
            if type(error) is not exc.DatabaseError:
                raise
            raise StoreError(f"{self.name} is damaged, or is no knowledge base: {error.orig}.") from error

    def _migrate(self, create: bool) -> None:
        with self._connected(self.engine) as connection:
            if self._revision(connection, create) == REVISION:
                return
            from alembic import command, config

            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "factwalk.kb:migrations")
            command.upgrade(settings, REVISION)
            connection.commit()
            if self.is_sqlite:
                _use_log(connection)

    def _revision(self, connection: Connection, create: bool) -> str | None:
        """The store's version, None if it is yet to be made; an error if it is newer, or another program's."""
        found = set(inspect(connection).get_table_names())
        if "alembic_version" not in found:
            if not create or (found if self.is_sqlite else found & set(tables.metadata.tables)):
                raise StoreError(f"{self.name} is not a factwalk knowledge base. Name another database.")
            return None
        revision = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not (revision.isdigit() and len(revision) == len(REVISION) and revision <= REVISION):
            raise StoreError(
                f"{self.name} was made by a newer factwalk or by another program (its version is {revision!r}; this "
                f"factwalk knows up to {REVISION!r}). It was left untouched. Upgrade factwalk to use it."
            )
        return revision


def _url(location: str, create: bool) -> URL:
    if "://" in location:
        try:
            url = make_url(location)
        except (exc.ArgumentError, ValueError):
            raise BadInputError(
                "The store's URL is faulty. Write it as postgresql://user:password@host/name."
            ) from None
        if url.get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite":
            raise BadInputError(f"The store is a SQLite file or a postgresql:// URL, not {url.get_backend_name()}://.")
        location = url.database or ""
    path = Path(location).expanduser().absolute()
    if location == ":memory:" or path.is_dir():
        raise BadInputError(f"The store is a file, such as kb.db; {location!r} cannot be one.")
    if not (path.parent if create else path).exists():
        raise BadInputError(
            f"There is no {'folder ' + str(path.parent) if create else 'knowledge base at ' + location}."
        )
    return URL.create("sqlite", database=str(path))


def _engine(url: URL, cache_kib: int) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None} if is_sqlite else {"connect_timeout": 10}
    # The connection last used is taken first, as its caches are warm.
    pooling = {"max_overflow": 35, "pool_use_lifo": True, "pool_pre_ping": not is_sqlite}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, **pooling)
    if is_sqlite:
        event.listen(engine, "connect", partial(_set_up_sqlite, cache_kib))
    return engine


def _set_up_sqlite(cache_kib: int, connection: Any, _: Any) -> None:
    for setting in (*_SQLITE_SETTINGS, f"cache_size = -{cache_kib}"):
        connection.execute(f"PRAGMA {setting}")


def _use_log(connection: Connection) -> None:
    """Turns on SQLite's write-ahead log. That statement, unlike BEGIN, fails at once if another is writing."""
    for tries_left in reversed(range(_LOG_TRIES)):
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
            return
        except exc.OperationalError as error:
            if not tries_left or getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            connection.rollback()
