"""The web page: plain files, which hold no data and so need no key."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from factwalk.core.errors import NotFoundError

router = APIRouter(include_in_schema=False)

FOLDER = Path(__file__).with_name("static")
# A system's own table of media types may be wrong about scripts, and a browser then refuses to run them.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
"""Nothing from another host, nothing inline, and no string ever parsed as markup."""
HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


@router.get("/")
async def home() -> FileResponse:
    """The page itself."""
    return await part("index.html")


@router.get("/page/{name:path}")
async def part(name: str) -> FileResponse:
    """One of its files."""
    if name not in FILES:
        raise NotFoundError("The page has no such file.")
    return FileResponse(FILES[name], media_type=MEDIA_TYPES[FILES[name].suffix], headers=HEADERS)
