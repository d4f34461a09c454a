"""Puts the gateway together."""

from contextlib import nullcontext, suppress
from functools import partial
from importlib.metadata import version

from anyio import CapacityLimiter
from fastapi import FastAPI

from factwalk.api import Factwalk
from factwalk.core import limits
from factwalk.core.errors import UnavailableError
from factwalk.gateway import documents, entities, extraction, page, relations, schemas, teaching, verdicts
from factwalk.gateway.admission import PUBLIC, lanes
from factwalk.gateway.jobs import routes as jobs
from factwalk.gateway.jobs.queue import queue_of, running_jobs
from factwalk.gateway.openapi import complete_openapi
from factwalk.gateway.problems import HANDLERS, RESPONSES
from factwalk.kb.jobs import Jobs
from factwalk.serving import server
from factwalk.serving.access import Access
from factwalk.serving.front import Front
from factwalk.serving.metrics import BACKLOG

READING_THREADS = 6
"""Bounds the bodies, of requests and of jobs apart, that are read into memory at once. The others wait on disk."""


def create_app(factwalk: Factwalk, *, access: Access | None = None, run_jobs: bool = True) -> FastAPI:
    """The API over a `Factwalk` that has a store. The caller closes that. With no keys it serves only this machine."""
    access, queue = access or Access(), queue_of(factwalk)
    app = FastAPI(
        title="factwalk",
        summary="English documents in; facts out, named in a knowledge base's schema, with evidence and a confidence.",
        version=version("factwalk"),
        lifespan=lambda _: running_jobs(queue, factwalk) if run_jobs else nullcontext(),
        exception_handlers=HANDLERS,
        responses=RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        redoc_url=None,
        # Left on, Swagger's page sends the address of this API to a public validator.
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.factwalk, app.state.queue = factwalk, queue
    # Requests wait for workers in threads of their own, so that a queue of them never holds up a query.
    app.state.extraction_threads = CapacityLimiter(limits.WAITING_REQUESTS)
    app.state.reading_threads = CapacityLimiter(READING_THREADS)
    app.state.upload_threads = CapacityLimiter(READING_THREADS)
    app.add_middleware(Front, access, PUBLIC, lanes())
    for module in (extraction, jobs, relations, verdicts, entities, documents, schemas, teaching, page):
        app.include_router(module.router)
    app.include_router(server.probes(factwalk.check, partial(_measure, Jobs(factwalk.kb.database))))
    complete_openapi(app, has_keys=bool(access.keys))
    return app


def _measure(jobs: Jobs) -> None:
    with suppress(UnavailableError):  # The other metrics are needed most when the store is down.
        BACKLOG.set(jobs.backlog()[1])
