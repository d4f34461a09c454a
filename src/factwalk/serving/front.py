"""What every request passes before a route sees it, and what is noted of it afterwards."""

import asyncio
import logging
import math
import re
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factwalk.core import limits
from factwalk.core.errors import BadInputError, BusyError, FactwalkError
from factwalk.core.problem import MEDIA_TYPE, Problem
from factwalk.serving.access import Access
from factwalk.serving.caller import HEADER, Caller, working_for
from factwalk.serving.lanes import Lane
from factwalk.serving.logs import note
from factwalk.serving.metrics import REQUESTS

_REQUEST_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_POLLED = ("/healthz", "/readyz", "/metrics")
CALLER_GONE = 499
_REFUSAL_BEAT_SECONDS = 0.1
"""A full server answers its 429s together on this beat. That costs it less, and slows a caller who retries at once."""


class StalledError(FactwalkError):
    """A request's body stopped coming."""

    code = "request_timeout"
    status = 408


def respond(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    """A problem as a response."""
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


def refusal(error: FactwalkError) -> Response:
    """An error as a response, with the header that its status calls for."""
    wait = str(math.ceil(error.retry_after)) if isinstance(error, BusyError) else "5"
    headers = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": wait}, 503: {"retry-after": wait}}
    return respond(Problem.of(error), headers.get(error.status))


@dataclass
class Front:
    """ASGI middleware. It refuses by the headers alone, before any of the body is read."""

    app: ASGIApp
    access: Access
    public: re.Pattern[str]
    """The paths that may be read with no key."""
    lane_of: Callable[[str, str], Lane]
    """By method and path."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, lane = Headers(scope=scope), self.lane_of(scope["method"], scope["path"])
        given = headers.get(HEADER, "")
        exchange = _Exchange(Caller(given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(8)), receive, send)
        with working_for(exchange.caller), closing(exchange):
            try:
                await self._answer(scope, headers, lane, exchange)
            except Exception as error:
                if exchange.status:
                    raise  # Too late for a problem document. The server cuts the connection, which tells the caller.
                if type(error) is BusyError:
                    await asyncio.sleep(-time.monotonic() % _REFUSAL_BEAT_SECONDS)
                await refusal(_reportable(error))(scope, receive, exchange.send)
            finally:
                exchange.report(scope, lane)

    async def _answer(self, scope: Scope, headers: Headers, lane: Lane, exchange: "_Exchange") -> None:
        is_public = scope["method"] in ("GET", "HEAD") and bool(self.public.fullmatch(scope["path"]))
        key = self.access.admit(scope["method"], headers, is_public)
        exchange.key = key.name if key else None
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise BadInputError("The address holds a NUL character, which no id or name does.")
        length = headers.get("content-length", "")
        with lane.place(int(length) if length.isdecimal() else 0) as grow:
            scope.setdefault("state", {})["hold"] = grow  # For a route whose body unpacks to more than it was.
            await self.app(scope, lambda: exchange.receive(grow), exchange.send)


def _reportable(error: Exception) -> FactwalkError:
    if isinstance(error, FactwalkError):
        return error
    if not isinstance(error, ClientDisconnect):
        logging.getLogger("factwalk").error("A request failed.", exc_info=error)
    return FactwalkError("factwalk failed, and its log says where. Please report this fault.")


class _Exchange:
    """One request and its answer. Once the body is in, it listens for the caller's going."""

    def __init__(self, caller: Caller, receive: Receive, send: Send) -> None:
        self.caller, self._receive, self._send = caller, receive, send
        self.key: str | None = None
        self.status = self._size = 0
        self._start = time.perf_counter()
        self._parting: asyncio.Task[Message] | None = None

    async def receive(self, grow: Callable[[int], None]) -> Message:
        if self._parting:
            return await asyncio.shield(self._parting)
        try:
            async with asyncio.timeout(limits.BODY_SILENCE_SECONDS):
                message = await self._receive()
        except TimeoutError:
            raise StalledError(f"None of the body came for {limits.BODY_SILENCE_SECONDS} seconds.") from None
        self._size += len(message.get("body", b""))
        grow(self._size)
        if message["type"] == "http.disconnect":
            self.caller.gone.set()
        elif not message.get("more_body"):
            self._parting = asyncio.create_task(self._await_parting())
        return message

    async def _await_parting(self) -> Message:
        message = await self._receive()
        self.caller.gone.set()
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = CALLER_GONE if self.caller.gone.is_set() else message["status"]
            MutableHeaders(scope=message).update({HEADER: self.caller.request_id, "x-content-type-options": "nosniff"})
        await self._send(message)

    def report(self, scope: Scope, lane: Lane) -> None:
        """The route's pattern is noted and not the address, which may hold names. Without a route, the lane."""
        route, seconds = getattr(scope.get("route"), "path", lane.name), time.perf_counter() - self._start
        REQUESTS.labels(route, self.status).observe(seconds)
        if route not in _POLLED or self.status != 200:
            fields = {"route": route, "status": self.status, "seconds": round(seconds, 4), "key": self.key}
            note("request", logging.ERROR if self.status >= 500 else logging.INFO, method=scope["method"], **fields)

    def close(self) -> None:
        self.caller.gone.set()
        if self._parting:
            self._parting.cancel()
