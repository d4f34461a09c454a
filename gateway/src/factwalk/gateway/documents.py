"""Stored documents. An id may hold slashes, as a path or an address does."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from factwalk.gateway.dependencies import Store
from factwalk.kb.views import DocumentSummary, Page, Paging, StoredDocument

router = APIRouter(tags=["documents"])


class DocumentQuery(Paging):
    """A page of documents."""

    id: list[str] = Field(default=[], max_length=1000, description="Only these. Give it once for each.")


@router.get("/documents")
def list_documents(query: Annotated[DocumentQuery, Query()], store: Store) -> Page[DocumentSummary]:
    """The stored documents, without their texts."""
    return store.documents(query, query.id)


@router.get("/documents/{id:path}")
def get_document(id: str, store: Store) -> StoredDocument:
    """A document, with its result in each schema."""
    return store.document(id)


@router.delete("/documents/{id:path}", status_code=204)
def delete_document(id: str, store: Store) -> None:
    """Take a document away, and all that rests on it."""
    store.delete(id)
