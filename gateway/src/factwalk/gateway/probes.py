"""For whatever watches the server, and for whoever opens its address."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from factwalk.gateway.dependencies import Engine

router = APIRouter(tags=["probes"])


class Health(BaseModel):
    """All is well."""

    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The server is alive."""
    return Health()


@router.get("/readyz")
def readyz(factwalk: Engine) -> Health:
    """The models are loaded, and the store and the stages' services answer. Otherwise a 503 says which does not."""
    factwalk.check()
    return Health()


@router.get("/", include_in_schema=False)
async def home() -> RedirectResponse:
    """The way to the documentation."""
    return RedirectResponse("docs")
