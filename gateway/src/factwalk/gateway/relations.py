"""Reading the combined relations: one, a page, their changes, or all."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from factwalk.gateway.dependencies import PageWanted, Store
from factwalk.kb.views import (
    EXPORT_FILES,
    Changes,
    CombinedRelation,
    ExportFormat,
    Page,
    RelationDetail,
    RelationQuery,
    Selection,
)

router = APIRouter(tags=["relations"])


class ExportQuery(Selection):
    """Which relations, and as what."""

    format: ExportFormat = "jsonl"


@router.get("/relations")
def list_relations(query: Annotated[RelationQuery, Query()], store: Store) -> Page[CombinedRelation]:
    """What all documents together say. Of a single-valued relation only the winner, unless `all` is set."""
    return store.relations(query)


@router.get("/relations/{id}")
def get_relation(id: str, paging: PageWanted, store: Store) -> RelationDetail:
    """One relation, with its evidence from every document. Any id from a stored result will do."""
    return store.relation(id, paging)


@router.get("/changes")
def list_changes(paging: PageWanted, store: Store) -> Changes:
    """Relations put and retracted since `cursor`. Apply them in order to keep a copy in step."""
    return store.changes(paging)


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type, _ in EXPORT_FILES.values()}}},
)
def export(query: Annotated[ExportQuery, Query()], store: Store) -> StreamingResponse:
    """The knowledge base as a file, streamed."""
    media_type, name = EXPORT_FILES[query.format]
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(store.export(query.format, query), media_type=media_type, headers=headers)
