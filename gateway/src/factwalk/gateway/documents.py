"""Stored documents. An id may hold slashes, as a path or an address does."""

from fastapi import APIRouter

from factwalk.gateway.dependencies import PageWanted, Store
from factwalk.kb.views import DocumentSummary, Page, StoredDocument

router = APIRouter(tags=["documents"])


@router.get("/documents")
def list_documents(paging: PageWanted, store: Store) -> Page[DocumentSummary]:
    """The stored documents, without their texts."""
    return store.documents(paging)


@router.get("/documents/{id:path}")
def get_document(id: str, store: Store) -> StoredDocument:
    """A document, with its result in each schema."""
    return store.document(id)


@router.delete("/documents/{id:path}", status_code=204)
def delete_document(id: str, store: Store) -> None:
    """Take a document away, and all that rests on it."""
    store.delete(id)
