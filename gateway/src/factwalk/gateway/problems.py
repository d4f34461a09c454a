"""Every error leaves as an RFC 9457 problem document."""

from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from factwalk.core.errors import BadInputError, FactwalkError
from factwalk.core.problem import MEDIA_TYPE, Problem, faults_of
from factwalk.serving.front import refusal, respond

_EXAMPLE = Problem.of(BadInputError("min_confidence: Input should be less than or equal to 1"))
_CONTENT = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}, "example": _EXAMPLE.model_dump()}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is at fault. `detail` says where.", "content": _CONTENT},
    "5XX": {
        "description": "A stage or the store failed.",
        "content": {MEDIA_TYPE: {"schema": _CONTENT[MEDIA_TYPE]["schema"]}},
    },
}


async def _ours(_: Request, error: FactwalkError) -> Response:
    return refusal(error)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    return refusal(BadInputError(faults_of(error)))


async def _http(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, FactwalkError):  # FastAPI wraps whatever is raised while it reads a body.
        return refusal(error.__cause__)
    code = HTTPStatus(error.status_code).name.lower()
    detail = f"{error.detail.rstrip('.')}. The calls are described at /docs."
    allowed = _allowed(request) if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED else None
    return respond(Problem.stated(error.status_code, code, detail), {"allow": allowed} if allowed else error.headers)


def _allowed(request: Request) -> str:
    """Starlette would name the methods of only the first route that has the path."""
    paths = request.app.openapi()["paths"]
    calls = paths.get(request.url.path) or paths.get(getattr(request.scope.get("route"), "path_format", None), ())
    return ", ".join(calls).upper()


HANDLERS: dict[int | type[Exception], Any] = {
    FactwalkError: _ours,
    RequestValidationError: _invalid,
    HTTPException: _http,
}
