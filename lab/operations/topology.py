"""factwalk running for real: embedded, or as the processes that docker-compose.yml describes."""

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from lab.operations.processes import Server, free_port
from lab.operations.programs import postgres_programs, program

ROOT = Path(__file__).parents[2]
_SOCKETS = "/var/run/postgresql"


@dataclass
class Topology:
    """Servers by name, a client of the gateway, and where the store is."""

    servers: dict[str, Server]
    client: httpx.Client
    db: str


def compose_config(**variables: str) -> dict[str, Any]:
    """docker-compose.yml as Compose itself reads it with these variables. That takes no Docker engine."""
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    with tempfile.TemporaryDirectory() as home:
        isolated = {"HOME": home, "DOCKER_HOST": f"unix://{home}/none"}
        done = subprocess.run(command, cwd=ROOT, env=isolated | variables, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    config: dict[str, Any] = json.loads(done.stdout)
    return config


@contextmanager
def embedded(workers: int = 1) -> Iterator[Topology]:
    """`factwalk serve` over a new SQLite file."""
    with ExitStack() as stack:
        folder, port = _scratch(stack), free_port()
        command = ["factwalk", "serve", "--db", folder / "facts.db", "--port", port, "--workers", workers]
        gateway = Server(command, {}, folder / "gateway.log", port)
        stack.callback(gateway.kill)
        gateway.wait_until_ready()
        yield Topology({"gateway": gateway}, stack.enter_context(_client(gateway, {})), str(folder / "facts.db"))


@contextmanager
def deployed(images: Mapping[str, Mapping[str, str]] | None = None) -> Iterator[Topology]:
    """Each service with its own command and variables. Only addresses change: all are free ports on loopback.

    `images` has the variables that each image sets, by its folder's name. Without, all run from this environment.
    """
    key = secrets.token_hex(16)
    services = compose_config(FACTWALK_API_KEY=key)["services"]
    with ExitStack() as stack:
        folder, ports, servers = _scratch(stack), {name: free_port() for name in services}, {}
        for name in sorted(services, key=lambda name: "build" in services[name]):
            if images and (build := services[name].get("build")):
                image = images[Path(build["dockerfile"]).parent.name]
                services[name]["environment"] = {**image, **services[name]["environment"]}
            servers[name] = _START.get(name, _ours)(name, services[name], folder, ports)
            stack.callback(servers[name].kill)
        for name in ("parser", "extractor", "grounder", "worker", "gateway"):
            servers[name].wait_until_ready()
        client = stack.enter_context(_client(servers["gateway"], {"authorization": f"Bearer {key}"}))
        yield Topology(servers, client, servers["gateway"].variables["FACTWALK_DB"])


def _scratch(stack: ExitStack) -> Path:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="factwalk-")))
    folder.chmod(0o711)
    return folder


def _client(gateway: Server, headers: dict[str, str]) -> httpx.Client:
    return httpx.Client(base_url=gateway.url, headers=headers, timeout=1800, trust_env=False)


def _ours(name: str, service: dict[str, Any], folder: Path, ports: dict[str, int]) -> Server:
    def local(value: str) -> str:
        value = value.replace(_SOCKETS, str(folder / "postgres"))
        return re.sub(rf"//({'|'.join(ports)}):\d+", lambda found: f"//127.0.0.1:{ports[found[1]]}", value)

    variables = {variable: local(value) for variable, value in service["environment"].items() if value is not None}
    variables |= {"FACTWALK_HOST": "127.0.0.1", "FACTWALK_PORT": str(ports[name])}
    return Server(service["command"], variables, folder / f"{name}.log", ports[name])


def _redis(name: str, service: dict[str, Any], folder: Path, ports: dict[str, int]) -> Server:
    command = [program(service["command"][0]), *service["command"][1:], "--bind", "127.0.0.1", "--port", ports[name]]
    return Server(command, {}, folder / "redis.log", ports[name])


def _postgres(name: str, service: dict[str, Any], folder: Path, ports: dict[str, int]) -> Server:
    """Does what the image does on its first start. PostgreSQL refuses to run as root."""
    programs, home, user = postgres_programs(folder), folder / "postgres", "nobody" if os.geteuid() == 0 else None
    home.mkdir(0o700)
    if user:
        shutil.chown(home, user)
    variables = {"PGDATA": str(home / "data"), "PGHOST": str(home), "PGUSER": service["environment"]["POSTGRES_USER"]}

    def run(tool: str, *arguments: str) -> bool:
        command = [programs / tool, *arguments]
        return not subprocess.run(command, env=variables, user=user, cwd=home, capture_output=True).returncode

    run("initdb", "--username", variables["PGUSER"], "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
    command = [programs / service["command"][0], *service["command"][1:], "-k", home, "-h", ""]
    server = Server(command, variables, folder / "postgres.log", ports[name], user)
    server.wait_until(lambda: run("createdb", service["environment"]["POSTGRES_DB"]))
    return server


_START = {"postgres": _postgres, "redis": _redis}
