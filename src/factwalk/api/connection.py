"""Calls to a gateway, tried again while it is busy or away. Each of them is safe to send twice."""

import datetime
import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic import ValidationError

from factwalk.core.errors import BadInputError, FactwalkError, UnavailableError
from factwalk.core.problem import Problem

PASSING = frozenset({408, 429, 502, 503, 504})
FIRST_WAIT, LONGEST_WAIT = 0.25, 15.0
TIMEOUT = httpx.Timeout(3600, connect=5)
"""The gateway bounds its own work, and a book may take many minutes."""


class Connection:
    """Sends requests, and raises each problem as the error that a local pipeline would raise."""

    def __init__(self, url: str, key: str | None, patience: float, client: httpx.Client | None) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise BadInputError("url: give the gateway's address, such as http://localhost:8000.")
        if key and not (key.isascii() and key.isprintable()):
            raise BadInputError("key: it holds a line end, or another character that no key has.")
        self._url, self._patience = url.rstrip("/"), patience
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._client = client or httpx.Client(timeout=TIMEOUT, trust_env=False)
        self._owns_client = client is None

    def call(self, verb: str, path: str, **request: Any) -> bytes:
        """The answer's body."""
        return self.send(verb, path, **request).content

    def send(self, verb: str, path: str, stream: bool = False, **request: Any) -> httpx.Response:
        """A successful response. The caller closes a streamed one."""
        waited, backoff = 0.0, FIRST_WAIT
        while True:
            try:
                built = self._client.build_request(verb, self._url + path, headers=self._headers, **request)
                if "content" in request:
                    built.headers["content-type"] = "application/json"
                response = self._client.send(built, stream=stream)
                if response.is_success:
                    return response
                error, asked = _error_of(response), _retry_after(response)
                if response.status_code not in PASSING:
                    raise error
            except httpx.InvalidURL as cause:
                raise BadInputError(f"url: {cause}") from None
            except httpx.TransportError as cause:
                error, asked = UnavailableError(f"The gateway cannot be reached ({cause}). Check that it runs."), 0.0
            # Chance keeps the callers that were turned away together from coming back together.
            wait, backoff = max(asked, backoff) * random.uniform(1, 1.2), min(2 * backoff, LONGEST_WAIT)
            if (waited := waited + wait) > self._patience:
                raise error
            time.sleep(wait)

    def close(self) -> None:
        """A client that the caller gave stays open."""
        if self._owns_client:
            self._client.close()


def _error_of(response: httpx.Response) -> FactwalkError:
    try:
        return Problem.model_validate_json(response.read()).exception()
    except ValidationError:
        return UnavailableError(f"The gateway answered with status {response.status_code}. Check its address.")


def _retry_after(response: httpx.Response) -> float:
    """RFC 9110 allows seconds or a date."""
    value = response.headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError):
        when = parsedate_to_datetime(value)
        return when.replace(tzinfo=when.tzinfo or datetime.UTC).timestamp() - time.time()
    return 0.0
