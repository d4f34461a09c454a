"""An application on a real loopback port, served by a thread of the tests' own process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from lab.operations.processes import until


@contextmanager
def listening(app, port=0):
    """Gives its address. Several may share a port, and the kernel then deals connections out as a balancer does."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", port), reuse_port=True) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            until(lambda: server.started or not thread.is_alive(), "the server")
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
