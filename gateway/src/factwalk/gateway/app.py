"""Puts the gateway together."""

from importlib.metadata import version

from anyio import CapacityLimiter
from fastapi import FastAPI

from factwalk.api import Factwalk
from factwalk.gateway import documents, entities, extraction, probes, relations, schemas
from factwalk.gateway.admission import Admission
from factwalk.gateway.openapi import complete_openapi
from factwalk.gateway.problems import HANDLERS, RESPONSES

EXTRACTION_THREADS = 32
"""Requests wait for workers in threads of their own, so that a queue of them never holds up a query."""


def create_app(factwalk: Factwalk, *, local_only: bool = True) -> FastAPI:
    """The API over a `Factwalk` that has a store. The caller closes that."""
    app = FastAPI(
        title="factwalk",
        summary="English documents in; facts out, named in a knowledge base's schema, with evidence and a confidence.",
        version=version("factwalk"),
        exception_handlers=HANDLERS,
        responses=RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        redoc_url=None,
        # Left on, Swagger's page sends the address of this API to a public validator.
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.factwalk = factwalk
    app.state.extraction_threads = CapacityLimiter(EXTRACTION_THREADS)
    app.add_middleware(Admission, local_only=local_only)
    for module in (extraction, relations, entities, documents, schemas, probes):
        app.include_router(module.router)
    complete_openapi(app)
    return app
