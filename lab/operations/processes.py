"""A server as a process that can be measured, killed and started again."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import httpx
import psutil

Value = TypeVar("Value")
_given_ports: set[int] = set()


def free_port() -> int:
    """A loopback port that nothing uses, and that was not given out before."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port: int = probe.getsockname()[1]
        if port not in _given_ports:
            _given_ports.add(port)
            return port


def until(condition: Callable[[], Value], what: str, seconds: float = 600) -> Value:
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.1)
    return value


class Server:
    """As in a container, it sees no FACTWALK variable but those it is given, and a kill ends all its processes."""

    def __init__(
        self, command: Sequence[object], variables: Mapping[str, str], log: Path, port: int, user: str | None = None
    ) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FACTWALK_")}
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.variables = inherited | {"PATH": path} | dict(variables)
        self.command, self.log, self.port, self._user = list(map(str, command)), log, port, user
        self.url = f"http://127.0.0.1:{port}"
        self.start()

    def start(self) -> None:
        """Starts it, and does not wait."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.variables, stdout=log, stderr=log, user=self._user, cwd=self.log.parent
            )

    def wait_until(self, is_ready: Callable[[], object]) -> None:
        """Fails with its log if it ends first."""
        until(lambda: self.process.poll() is not None or is_ready(), f"{self.command} to start")
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.command} ended:\n{self.log.read_text()[-3000:]}")

    def wait_until_ready(self) -> None:
        """For one of factwalk's servers."""
        with httpx.Client(trust_env=False) as client:

            def is_ready() -> bool:
                with suppress(httpx.TransportError):
                    return client.get(f"{self.url}/readyz").is_success
                return False

            self.wait_until(is_ready)

    def family(self) -> list[psutil.Process]:
        """It and its descendants."""
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def memory(self) -> float:
        """Its family's resident megabytes."""
        return self._total(lambda member: member.memory_info().rss) / 1e6

    def own_memory(self) -> float:
        """The same with each shared page counted once, as PostgreSQL's many processes share their buffers."""
        return self._total(lambda member: member.memory_full_info().pss) / 1e6

    def peaks(self) -> list[float]:
        """The most megabytes that each of its family has held. Only Linux tells."""
        statuses = ""
        for member in self.family():
            with suppress(FileNotFoundError, ProcessLookupError):
                statuses += Path(f"/proc/{member.pid}/status").read_text()
        return [int(peak) * 1024 / 1e6 for peak in re.findall(r"VmHWM:\s*(\d+)", statuses)]

    def cpu_seconds(self) -> float:
        """What its family has used, with those that have ended."""
        return self._total(lambda member: sum(member.cpu_times()[:4]))

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for member in self.family():
            with suppress(psutil.NoSuchProcess):  # Workers and PostgreSQL's processes come and go.
                total += measure(member)
        return total

    def stop(self) -> int:
        """SIGTERM. Gives the exit status."""
        self.process.terminate()
        return self.process.wait()

    def kill(self) -> None:
        """SIGKILL."""
        if self.process.poll() is None:
            family = self.family()
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()
            until(lambda: all(map(_has_ended, family)), "killed processes to end")


def _has_ended(process: psutil.Process) -> bool:
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True
