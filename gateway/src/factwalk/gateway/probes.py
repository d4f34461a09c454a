"""For whoever opens the server's address."""

from fastapi import APIRouter
from fastapi.responses import RedirectResponse

router = APIRouter()


@router.get("/", include_in_schema=False)
async def home() -> RedirectResponse:
    """The way to the documentation."""
    return RedirectResponse("docs")
