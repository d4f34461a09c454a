"""A real PostgreSQL server for the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from lab.operations.programs import postgres_programs


class Postgres:
    """A server on a free loopback port, with its files in a folder of its own."""

    def __init__(self, folder):
        self.programs = postgres_programs(folder)
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        self.data = folder / "data"
        self.data.mkdir()
        folder.chmod(0o755)
        if self.user:
            shutil.chown(self.data, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.names = (f"test_{number}" for number in count())
        self._run("initdb", "--auth=trust", "--username=factwalk", "--encoding=UTF8", "--no-locale", "--no-sync")

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.data, *arguments]
        done = subprocess.run(command, user=self.user, cwd=self.data, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self.data / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, database):
        return f"postgresql://factwalk@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = next(self.names)
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def running_postgres():
    # Not under pytest's own temporary folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="factwalk-postgres-") as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
