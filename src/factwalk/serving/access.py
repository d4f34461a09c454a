"""Who may call a server: with keys whoever holds one, and without them this machine's own programs."""

import hashlib
import hmac
import os
import re
import time
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from factwalk.core import limits
from factwalk.core.errors import BadInputError, BusyError, FactwalkError

BURST_SECONDS = 10
"""A key may spend this many seconds of its rate at once."""


class ForeignError(FactwalkError):
    """A request comes from another site's page, or under a name that is not this machine's."""

    code = "foreign_request"
    status = 403


class UnauthorizedError(FactwalkError):
    """A request bears none of the server's keys."""

    code = "unauthorized"
    status = 401


class ReadOnlyError(FactwalkError):
    """A request would change something, and its key may only read."""

    code = "read_only"
    status = 403


class RateError(BusyError):
    """A key has made too many requests."""

    code = "rate_limited"


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def keys_in(variable: str) -> list[str]:
    """The keys in an environment variable, between commas. No flag takes one, as other users can see a command."""
    keys = [key.strip() for key in os.environ.get(variable, "").split(",") if key.strip()]
    if not all(re.fullmatch("[!-~]+", key) for key in keys):
        raise BadInputError(f"{variable}: a key is ASCII, with no spaces. Make one with: openssl rand -hex 32")
    return keys


@dataclass
class Key:
    """One key, and what is left of its allowance of requests."""

    name: str
    """Stands for it in logs."""
    digest: bytes = field(repr=False)
    may_write: bool
    rate: float | None
    _paid_until: float = 0.0

    def spend(self, now: float) -> None:
        """Counts a request, or refuses it: a token bucket, kept as the time when the bucket will be full again."""
        if self.rate:
            paid_until = max(self._paid_until, now) + 1 / self.rate
            if (early := paid_until - now - max(BURST_SECONDS, 1 / self.rate)) > 1e-6:
                raise RateError(f"This key may make {self.rate:g} requests a second. Slow down.", retry_after=early)
            self._paid_until = paid_until


class Access:
    """The keys that a server accepts. Only its event loop uses them, so they need no lock."""

    def __init__(
        self, full: list[str] | None = None, read_only: list[str] | None = None, rate: float | None = limits.KEY_RATE
    ) -> None:
        self.keys = [
            Key(f"{kind}-{number}", _digest(key), kind == "full", rate)
            for kind, keys in (("full", full), ("read", read_only))
            for number, key in enumerate(keys or (), 1)
        ]

    def admit(self, method: str, headers: Headers, is_public: bool) -> Key | None:
        """The request's key, where it needs one. Raises if it is refused."""
        if not self.keys:
            _require_local(headers)
        if not self.keys or is_public:
            return None
        key = self._borne(headers.get("authorization", ""))
        key.spend(time.monotonic())
        if not key.may_write and method not in ("GET", "HEAD"):
            raise ReadOnlyError("This key may only read. Use a full key.")
        return key

    def _borne(self, authorization: str) -> Key:
        """Digests are compared, and all of them, so the time tells nothing of any key, not even its length."""
        scheme, _, given = authorization.partition(" ")
        digest = _digest(given.strip())
        matches = [key for key in self.keys if hmac.compare_digest(key.digest, digest)]
        if scheme.lower() != "bearer" or not matches:
            raise UnauthorizedError("Send one of this server's keys, in the header Authorization: Bearer KEY.")
        return matches[-1]  # A key that is listed as both kinds may only read.


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()


def _require_local(headers: Headers) -> None:
    """Loopback alone is no defence: any page in the user's browser can post to it, or rebind its own name to it."""
    host, origin = headers.get("host", ""), headers.get("origin")
    if not is_loopback(_name_in(host)):
        raise ForeignError("Without a key this server answers only as localhost or 127.0.0.1.")
    if origin is not None and origin.partition("://")[2].lower() != host.lower():
        raise ForeignError("Pages of other sites may not call this server. Call it from your own back end.")


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
