"""What is refused before any route sees it."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factwalk.core import limits
from factwalk.core.errors import BadInputError, FactwalkError, TooLargeError
from factwalk.core.problem import Problem
from factwalk.gateway.problems import respond


class ForeignError(FactwalkError):
    """A request comes from another site's page, or under a name that is not this machine's."""

    code = "foreign_request"
    status = 403


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass
class Admission:
    """Loopback alone is no defence: any page in the user's browser can post to it, or rebind its own name to it."""

    app: ASGIApp
    local_only: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            try:
                self._check(scope)
            except FactwalkError as error:
                return await respond(Problem.of(error))(scope, receive, send)
        return await self.app(scope, _limited(receive), send)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if self.local_only and not is_loopback(_name_in(host)):
            raise ForeignError("This server answers only as localhost or 127.0.0.1. Use --host to serve others.")
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            raise ForeignError("Pages of other sites may not call this server. Call it from your own back end.")
        if (length := headers.get("content-length", "")).isdecimal():
            _check_size(int(length))
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise BadInputError("The address holds a NUL character, which no id or name does.")


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _limited(receive: Receive) -> Receive:
    """A body in chunks states no length. FastAPI's own limit would not answer with a problem document."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size)
        return message

    return counted


def _check_size(size: int) -> None:
    if size > limits.PIECE_BYTES:
        raise TooLargeError(f"The body is over {limits.PIECE_BYTES // 2**20} MiB. Send it in several requests.")
