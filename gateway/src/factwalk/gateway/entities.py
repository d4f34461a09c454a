"""Entities, and users' judgements of which are the same."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from factwalk.gateway.dependencies import PageWanted, Store
from factwalk.kb.views import Cluster, ClusterDetail, EntityQuery, Judgement, Neighbourhood, Page

router = APIRouter(tags=["entities"])


class Judged(BaseModel):
    """The entities that a judgement is about."""

    model_config = ConfigDict(extra="forbid")

    entities: list[Annotated[str, Field(pattern=r"^\w{1,100}$")]] = Field(
        min_length=1, max_length=1000, description="Their ids, as documents' results give them."
    )


@router.get("/entities")
def list_entities(query: Annotated[EntityQuery, Query()], store: Store) -> Page[Cluster]:
    """Search by name."""
    return store.entities(query)


@router.get("/entities/{id}")
def get_entity(id: str, paging: PageWanted, store: Store) -> ClusterDetail:
    """The names, links, mentions and relations of the cluster that an entity is now in."""
    return store.entity(id, paging)


@router.get("/entities/{id}/neighbourhood")
def get_neighbourhood(
    id: str,
    store: Store,
    hops: Annotated[int, Query(ge=1, le=2)] = 1,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Neighbourhood:
    """The relations within one or two hops, up to `limit` of them."""
    return store.neighbourhood(id, hops, limit)


@router.post("/entities/merge")
def merge_entities(judged: Judged, store: Store) -> Judgement:
    """Say that these entities are one. That outlasts later documents."""
    return store.merge(judged.entities)


@router.post("/entities/split")
def split_entities(judged: Judged, store: Store) -> Judgement:
    """Say that these entities are not what they were clustered with. That outlasts later documents."""
    return store.split(judged.entities)


@router.get("/judgements")
def list_judgements(paging: PageWanted, store: Store) -> Page[Judgement]:
    """The merges and splits in force."""
    return store.judgements(paging)


@router.delete("/judgements/{id}", status_code=204)
def undo_judgement(id: str, store: Store) -> None:
    """Take a merge or a split back."""
    store.undo(id)
