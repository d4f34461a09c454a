"""Any stage as an HTTP service."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Annotated

import typer
from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ValidationError

from factwalk.core import limits
from factwalk.core.errors import BadInputError, FactwalkError
from factwalk.core.problem import Problem, faults_of
from factwalk.serving import server
from factwalk.serving.access import Access, keys_in
from factwalk.serving.front import Front
from factwalk.serving.lanes import Lane
from factwalk.serving.metrics import timed
from factwalk.serving.resources import fitting_workers
from factwalk.transport.calls import CALLS, JSON, KEY_VARIABLE, SILENCE_SECONDS
from factwalk.transport.pool import Pool
from factwalk.transport.worker import without_torch

BEAT_SECONDS = SILENCE_SECONDS / 5


class _Answerer:
    """A stage that takes and returns JSON, so that the server's own process only moves bytes."""

    def __init__(self, stage: str, build: Callable[[], object]) -> None:
        self._call = CALLS[stage]
        self._method = getattr(without_torch(build), self._call.method)

    def __call__(self, body: bytes) -> bytes:
        try:
            arguments = self._call.arguments.model_validate_json(body)
        except ValidationError as error:
            raise BadInputError(faults_of(error)) from None
        return self._call.answer.dump_json(self._method(*dict(arguments).values()))


def create_service(stage: str, build: Callable[[], object], access: Access, workers: int = 1) -> FastAPI:
    """The service of the stage that `build` makes. It answers once its workers have loaded their models."""
    call, pool, turns = CALLS[stage], Pool[bytes](partial(_Answerer, stage, build), workers), CapacityLimiter(workers)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(pool):
            await to_thread.run_sync(pool.start)
            yield

    def work(body: bytes) -> bytes:
        with timed(stage):
            characters = len(body) // call.bytes_per_character
            return pool.call(body, seconds=limits.seconds_for(characters), characters=characters)

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Front, access, re.compile("/(healthz|readyz|metrics)"), _lanes())
    app.include_router(server.probes())

    @app.post(f"/{call.method}")
    async def answer(request: Request) -> Response:
        return await _patiently(to_thread.run_sync(work, await request.body(), limiter=turns))

    @app.get(f"/{call.method}")
    async def answer_nothing() -> list[None]:
        """Lets the gateway check that this is the right stage, and that it takes the gateway's key."""
        return []

    return app


def _lanes() -> Callable[[str, str], Lane]:
    calls = Lane("calls", limits.WAITING_QUERIES, 2 * limits.PIECE_BYTES, limits.WAITING_BYTES)
    probes = Lane("probes", limits.WAITING_QUERIES, 0, 0)
    return lambda method, _: calls if method == "POST" else probes


async def _patiently(work: Awaitable[bytes]) -> Response:
    """The answer. If it is slow, spaces go before it, so that the caller can tell long work from a frozen service."""
    answer = asyncio.ensure_future(work)

    async def is_done() -> bool:
        return bool((await asyncio.wait([answer], timeout=BEAT_SECONDS))[0])

    async def beats() -> AsyncIterator[bytes]:
        yield b" "
        while not await is_done():
            yield b" "
        try:
            yield answer.result()
        except FactwalkError as error:
            yield Problem.of(error).model_dump_json().encode()

    if await is_done():
        return Response(answer.result(), media_type=JSON)
    answer.add_done_callback(lambda done: done.cancelled() or done.exception())  # Its caller may be gone by then.
    return StreamingResponse(beats(), media_type=JSON)


def serve(stage: str, build: Callable[[], object]) -> None:
    """The command line of a stage's service."""

    def command(
        host: Annotated[str, typer.Option(envvar="FACTWALK_HOST")] = "127.0.0.1",
        port: Annotated[int, typer.Option(envvar="FACTWALK_PORT", min=0, max=65535)] = CALLS[stage].port,
        workers: Annotated[int | None, typer.Option(envvar="FACTWALK_WORKERS", min=1)] = None,
    ) -> None:
        """Run this stage as a service for the gateway to call."""
        try:
            access = Access(keys_in(KEY_VARIABLE), rate=None)
            server.require_key(host, access, KEY_VARIABLE)
        except FactwalkError as error:
            raise SystemExit(f"factwalk: {error}") from None
        server.run(create_service(stage, build, access, workers or fitting_workers()), host, port)

    typer.run(command)
