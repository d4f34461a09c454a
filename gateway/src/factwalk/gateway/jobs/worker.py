"""A process that only runs jobs, as a server with nothing but probes and metrics."""

import re

from fastapi import FastAPI

from factwalk.api import Factwalk
from factwalk.core import limits
from factwalk.gateway.jobs.queue import queue_of, running_jobs
from factwalk.serving.access import Access
from factwalk.serving.front import Front
from factwalk.serving.lanes import Lane
from factwalk.serving.server import probes


def create_worker(factwalk: Factwalk, access: Access) -> FastAPI:
    """Runs the jobs of a `Factwalk` that has a store. The caller closes that."""
    queue, lane = queue_of(factwalk), Lane("probes", limits.WAITING_QUERIES, 0, 0)
    app = FastAPI(openapi_url=None, lifespan=lambda _: running_jobs(queue, factwalk))
    app.add_middleware(Front, access, re.compile(".*"), lambda *_: lane)
    app.include_router(probes(factwalk.check))
    return app
