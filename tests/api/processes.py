"""Real servers on loopback, for tests."""

import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lab.operations.processes import Server, free_port

ONE = {"FACTWALK_WORKERS": "1"}


@contextmanager
def serving(*commands):
    """Starts each `python -m ...` on a free port, and gives their addresses once all are ready."""
    with ExitStack() as stack:
        folder, servers = Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        for command in commands:
            port = free_port()
            servers.append(Server([sys.executable, "-m", *command, "--port", port], ONE, folder / f"{port}.log", port))
            stack.callback(servers[-1].stop)
        for server in servers:
            server.wait_until_ready()
        yield [server.url for server in servers]
