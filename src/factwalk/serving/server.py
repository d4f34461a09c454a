"""Runs an application as a server, and gives it the calls that its operator's tools make."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import uvicorn
from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel
from starlette.types import ASGIApp

from factwalk.core import limits
from factwalk.core.errors import BadInputError
from factwalk.serving.access import Access, is_loopback
from factwalk.serving.logs import log_as_json


class Health(BaseModel):
    """All is well."""

    status: Literal["ok"] = "ok"


def probes(check: Callable[[], None] = lambda: None, measure: Callable[[], None] = lambda: None) -> APIRouter:
    """`check` raises unless the server can do its work, and `measure` brings gauges up to date."""
    router = APIRouter(tags=["probes"])

    @router.get("/healthz")
    async def healthz() -> Health:
        """The server is alive."""
        return Health()

    @router.get("/readyz")
    def readyz() -> Health:
        """The models are loaded, and the store and the stages' services answer. Or a 503 says which does not."""
        check()
        return Health()

    @router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def metrics() -> Response:
        """Counts and times, for Prometheus."""
        measure()
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router


def require_key(host: str, access: Access, variable: str) -> None:
    """Raises if a server would be open to others and have no key."""
    if not access.keys and not is_loopback(host):
        raise BadInputError(f"To listen on {host}, set {variable} to a secret, such as that of: openssl rand -hex 32")


def run(app: ASGIApp, host: str, port: int) -> None:
    """Serves until SIGTERM or SIGINT. Then it takes no more requests, answers those under way, and returns."""
    log_as_json()
    if sys.platform != "win32":  # Every connection and every uploaded file takes a descriptor.
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # uvicorn raises the signal again once it has drained. A drain is a clean end, so that is to do nothing.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    gc.freeze()  # What is loaded by now stays, so the collector need never look at it again.
    uvicorn.run(
        app,
        host=host,
        port=port,
        # Left to choose, uvicorn takes httptools wherever that is installed, which sets no limit on a request's head.
        http="h11",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=limits.DRAIN_SECONDS,
    )
