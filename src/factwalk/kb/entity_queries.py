"""Finds clusters: by id, by name, and around another."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pydantic_core import from_json
from sqlalchemy import select

from factwalk.core.errors import BadInputError
from factwalk.kb.clusters import read_clusters, require_cluster, search_keys
from factwalk.kb.ledger import read_summary
from factwalk.kb.names import name_key
from factwalk.kb.paging import cursor_for, key_in, key_of, page_of, scan
from factwalk.kb.presentation import present
from factwalk.kb.relation_queries import selected
from factwalk.kb.tables import cluster_names, clusters, documents, entities, facts, signatures
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import (
    Cluster,
    ClusterDetail,
    EntityQuery,
    Neighbourhood,
    Page,
    Paging,
    Selection,
    SourcedMention,
)

MEMBER_ORDER = entities.c.signature, entities.c.id
MOST_NEIGHBOURS = 1000
SECOND_HOP = 10
"""Relations followed from each neighbour, so that one hub does not fill the whole neighbourhood."""


def list_entities(tx: Transaction, query: EntityQuery) -> Page[Cluster]:
    """A page of clusters: all of them, or in the order of the name that matches."""
    found = select(clusters) if query.type is None else select(clusters).where(clusters.c.type == query.type)
    if not query.name:
        rows, cursor = page_of(tx, found, [clusters.c.id], query)
        return Page(items=[Cluster.model_validate_json(row.cluster) for row in rows], next=cursor)
    start = name_key(query.name) or "!"
    found = found.with_only_columns(*cluster_names.c, clusters.c.cluster.label("described"))
    found = found.select_from(cluster_names.join(clusters, clusters.c.id == cluster_names.c.cluster))
    found = found.where(cluster_names.c.key < start + "\U0010ffff")

    def is_first_match(row: Any) -> bool:
        return bool(row.key == min(k for k in search_keys(from_json(row.described)["names"]) if k.startswith(start)))

    rows, cursor = page_of(tx, found, list(cluster_names.c), query, is_first_match, [start, ""])
    return Page(items=[Cluster.model_validate_json(row.described) for row in rows], next=cursor)


def entity_detail(tx: Transaction, key: str, paging: Paging) -> ClusterDetail:
    """A cluster with the mentions of `limit` of its entities, and as many relations."""
    cluster = require_cluster(tx, key)
    members = list(
        islice(members_of(tx, cluster.id, key_in(paging.cursor, MEMBER_ORDER), paging.limit + 1), paging.limit + 1)
    )
    cursor = cursor_for(key_of(members[-2], MEMBER_ORDER)) if len(members) > paging.limit else None
    members = members[: paging.limit]
    sources = tx.rows(documents.c.id, {row.document for row in members}, documents.c.id, documents.c.summary)
    names = {key: read_summary(summary).id for key, summary in sources}
    mentions = [
        SourcedMention(start=start, end=end, kind=kind, document=names[row.document], entity=row.id)
        for row in members
        for start, end, kind in from_json(row.mentions)
    ]
    relations = present(tx, list(islice(_touching(tx, cluster.id, paging.limit), paging.limit)))
    return ClusterDetail(**dict(cluster), mentions=mentions, relations=relations, next=cursor)


def members_of(tx: Transaction, cluster: str, after: list[Any] | None, size: int) -> Iterator[Any]:
    """The rows of a cluster's entities."""
    own = select(signatures.c.id).where(signatures.c.cluster == cluster, signatures.c.id >= (after or [""])[0])
    for signature in scan(tx, own, [signatures.c.id], None, size):
        rest = after[1:] if after and after[0] == signature.id else None
        yield from scan(tx, select(entities).where(entities.c.signature == signature.id), [entities.c.id], rest, size)


def _touching(tx: Transaction, cluster: str, size: int) -> Iterator[Any]:
    """The facts with a cluster at either end, its own first."""
    shown = selected(tx, Selection())
    for end in (facts.c.subject, facts.c.object):
        yield from shown.rows(tx, size, end == cluster)


def neighbourhood(tx: Transaction, key: str, hops: int, limit: int) -> Neighbourhood:
    """At most `limit` relations, the nearer first."""
    if hops not in (1, 2) or not 1 <= limit <= MOST_NEIGHBOURS:
        raise BadInputError(f"A neighbourhood has 1 or 2 hops, and 1 to {MOST_NEIGHBOURS} relations.")
    centre = require_cluster(tx, key)
    found = {row.id: row for row in islice(_touching(tx, centre.id, limit + 1), limit + 1)}
    truncated = False
    for neighbour in _ends(centre.id, found)[1:] if hops == 2 else ():
        if len(found) > limit:
            break
        farther = (row for row in _touching(tx, neighbour, SECOND_HOP + 2) if row.id not in found)
        rows = list(islice(farther, SECOND_HOP + 1))
        truncated |= len(rows) > SECOND_HOP
        found |= {row.id: row for row in rows[:SECOND_HOP]}
    kept = dict(islice(found.items(), limit))
    described = read_clusters(tx, _ends(centre.id, kept))
    return Neighbourhood(
        entities=[described[end] for end in _ends(centre.id, kept)],
        relations=present(tx, list(kept.values())),
        truncated=truncated or len(found) > limit,
    )


def _ends(centre: str, rows: dict[str, Any]) -> list[str]:
    ends = (end for row in rows.values() for end in (row.subject, row.object) if end.startswith("c_"))
    return list(dict.fromkeys([centre, *ends]))
