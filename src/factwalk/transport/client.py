"""Any stage as a client of its service."""

from collections.abc import Callable
from typing import Any

import httpx
from pydantic import ValidationError

from factwalk.core.errors import UnavailableError
from factwalk.core.problem import Problem
from factwalk.transport.calls import CALLS, JSON

CONNECT_SECONDS = 5


class Remote:
    """Has the method of the stage that it is named for, and so stands in for that stage."""

    def __init__(self, stage: str, url: str) -> None:
        self._stage, self._call, self._url = stage, CALLS[stage], url.rstrip("/")
        # The service bounds its own work, and so the wait. Documents go straight to it, never through a proxy.
        # With no connection kept alive, there is none to go stale, and each call may reach another replica.
        self._client = httpx.Client(
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
        )

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name != self._call.method:
            raise AttributeError(name)
        return self._post

    def check(self) -> None:
        """Raises UnavailableError unless the service is ready."""
        self._send("GET", "readyz", timeout=CONNECT_SECONDS)

    def _post(self, *arguments: object) -> Any:
        named: dict[str, Any] = dict(zip(self._call.arguments.model_fields, arguments, strict=True))
        body = self._call.arguments(**named).model_dump_json()
        answer = self._send("POST", self._call.method, content=body, headers={"content-type": JSON})
        return self._call.answer.validate_json(answer)

    def _send(self, verb: str, path: str, **request: Any) -> bytes:
        try:
            response = self._client.request(verb, f"{self._url}/{path}", **request)
            if response.is_success:
                return response.content
            raise Problem.model_validate_json(response.content).exception()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"cannot be reached ({error})"
        except ValidationError:
            cause = f"answered with status {response.status_code}"
        raise UnavailableError(f"The {self._stage} service {cause}. Check its address, and that it runs.")
