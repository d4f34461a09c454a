"""Real servers on loopback, for tests."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx


@contextmanager
def serving(*commands):
    """Starts each `python -m ...` on a free port, and gives their addresses once all are ready."""
    with ExitStack() as stack:
        started = []
        for command, port in zip(commands, _free_ports(len(commands)), strict=True):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *command, "--port", str(port)]))
            stack.callback(process.terminate)
            started.append((process, f"http://127.0.0.1:{port}"))
        yield [_ready(process, url) for process, url in started]


def _free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _ready(process, url):
    with httpx.Client(trust_env=False) as client:
        for _ in range(3000):
            assert process.poll() is None, f"{process.args} ended"
            with suppress(httpx.TransportError):
                if client.get(f"{url}/readyz").is_success:
                    return url
            time.sleep(0.2)
    raise TimeoutError(process.args)
