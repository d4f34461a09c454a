"""Any stage as a client of its service."""

import random
import time
from collections.abc import Callable
from typing import Any

import httpx
from pydantic import ValidationError

from factwalk.core.errors import FactwalkError, ServiceLostError, UnavailableError
from factwalk.core.problem import Problem
from factwalk.serving.access import keys_in
from factwalk.serving.caller import HEADER, current_caller
from factwalk.transport.calls import CALLS, JSON, KEY_VARIABLE, SILENCE_SECONDS

CONNECT_SECONDS = 3
PAUSES = (0.25, 1.0)
"""Before the second and the third try. A stage keeps nothing, so calling it again is always safe."""
_OWN_FAULTS = (413, 422, 500)
"""The statuses that are about what was sent, and that another try would only repeat."""


class Remote:
    """Has the method of the stage that it is named for, and so stands in for that stage."""

    def __init__(self, stage: str, url: str) -> None:
        self._stage, self._call, self._url = stage, CALLS[stage], url.rstrip("/")
        # Documents go straight to the service, never through a proxy. A balancer spreads connections and not calls,
        # so none is kept alive: each call may reach another replica, and no connection can go stale.
        self._client = httpx.Client(
            headers=[("authorization", f"Bearer {key}") for key in keys_in(KEY_VARIABLE)[:1]],
            timeout=httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
        )

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name != self._call.method:
            raise AttributeError(name)
        return self._post

    def check(self) -> None:
        """Raises UnavailableError unless the service is ready, and takes our key."""
        self._send("GET", self._call.method, timeout=CONNECT_SECONDS)

    def _post(self, *arguments: object) -> Any:
        named: dict[str, Any] = dict(zip(self._call.arguments.model_fields, arguments, strict=True))
        answer = self._tried(self._call.arguments(**named).model_dump_json().encode())
        try:
            return self._call.answer.validate_json(answer)
        except ValidationError:
            raise self._unavailable("gave an answer that this version cannot read") from None

    def _tried(self, body: bytes) -> bytes:
        headers, faults = {"content-type": JSON, HEADER: current_caller().request_id}, []
        for pause in (0, *PAUSES):
            time.sleep(pause * random.uniform(1, 1.5))
            try:
                return self._send("POST", self._call.method, content=body, headers=headers)
            except UnavailableError as error:
                faults.append(error)
        raise next((fault for fault in faults if isinstance(fault, ServiceLostError)), faults[-1])

    def _send(self, verb: str, path: str, **request: Any) -> bytes:
        try:
            response = self._client.request(verb, f"{self._url}/{path}", **request)
        except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
            raise ServiceLostError(f"The {self._stage} service went away in the middle of a call.") from None
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise self._unavailable("does not answer") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._unavailable(f"cannot be reached ({error})") from None
        # An answer is a list. A slow call has sent its status before it fails, so then its problem comes with a 200.
        content = response.content.lstrip()
        if response.is_success and content.startswith(b"["):
            return content
        raise self._fault(response.status_code, content)

    def _fault(self, status: int, content: bytes) -> FactwalkError:
        try:
            problem = Problem.model_validate_json(content)
        except ValidationError:
            return self._unavailable(f"answered with status {status}")
        if problem.status in _OWN_FAULTS:
            return problem.exception()
        detail = f"Give both the same {KEY_VARIABLE}." if problem.status in (401, 403) else problem.detail
        return UnavailableError(f"The {self._stage} service refused the call. {detail}")

    def _unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"The {self._stage} service {cause}. Check its address, and that it runs.")
