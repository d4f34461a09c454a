"""Any stage as an HTTP service."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Annotated

import typer
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from factwalk.core import limits
from factwalk.core.errors import BadInputError, FactwalkError
from factwalk.core.problem import MEDIA_TYPE, Problem, faults_of
from factwalk.transport.calls import CALLS, JSON
from factwalk.transport.pool import Pool


class _Answerer:
    """A stage that takes and returns JSON, so that the server's own process only moves bytes."""

    def __init__(self, stage: str, build: Callable[[], object]) -> None:
        self._call = CALLS[stage]
        self._method = getattr(build(), self._call.method)

    def __call__(self, body: bytes) -> bytes:
        try:
            arguments = self._call.arguments.model_validate_json(body)
        except ValidationError as error:
            raise BadInputError(faults_of(error)) from None
        return self._call.answer.dump_json(self._method(*dict(arguments).values()))


def create_service(stage: str, build: Callable[[], object], workers: int = 1) -> FastAPI:
    """The service of the stage that `build` makes. It answers once its workers have loaded their models."""
    pool: Pool[bytes] = Pool(partial(_Answerer, stage, build), workers)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(pool):
            await run_in_threadpool(pool.start)
            yield

    app = FastAPI(openapi_url=None, lifespan=lifespan, max_body_size=2 * limits.PIECE_BYTES)

    @app.post(f"/{CALLS[stage].method}")
    async def answer(request: Request) -> Response:
        body = await request.body()
        try:
            return Response(
                await run_in_threadpool(pool.call, body, seconds=limits.seconds_for(len(body))), media_type=JSON
            )
        except FactwalkError as error:
            return Response(Problem.of(error).model_dump_json(), error.status, media_type=MEDIA_TYPE)

    @app.get("/healthz")
    @app.get("/readyz")
    async def probe() -> dict[str, str]:
        return {"status": "ok"}

    return app


def serve(stage: str, build: Callable[[], object]) -> None:
    """The command line of a stage's service."""

    def command(
        host: Annotated[str, typer.Option(envvar="FACTWALK_HOST")] = "127.0.0.1",
        port: Annotated[int, typer.Option(envvar="FACTWALK_PORT", min=0, max=65535)] = CALLS[stage].port,
        workers: Annotated[int, typer.Option(envvar="FACTWALK_WORKERS", min=1)] = 1,
    ) -> None:
        """Run this stage as a service for the gateway to call."""
        uvicorn.run(create_service(stage, build, workers), host=host, port=port, access_log=False)

    typer.run(command)
