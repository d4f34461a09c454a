"""Describes each cluster from its signatures, and keeps the index of names that entities are searched by."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pydantic_core import from_json

from factwalk.core.errors import NotFoundError
from factwalk.kb.clustering import weight_of
from factwalk.kb.lexicon import STOP_WORDS
from factwalk.kb.names import is_acronym, name_key, split_name
from factwalk.kb.signatures import read_signature
from factwalk.kb.tables import cluster_names, clusters, entities, signatures
from factwalk.kb.transaction import Transaction, dump, keyed
from factwalk.kb.views import Cluster

MOST_NAMES = 20
SEARCHED_WORDS = 6


def describe_clusters(tx: Transaction, changed: Collection[str]) -> list[str]:
    """Writes these clusters' rows anew. Returns those that remain under another name or type."""
    members = defaultdict(list)
    for cluster, *member in tx.rows(
        signatures.c.cluster, changed, signatures.c.cluster, signatures.c.signature, signatures.c.entities
    ):
        members[cluster].append(member)
    before = {key: from_json(stored) for key, _, stored in tx.rows(clusters.c.id, changed)}
    now = {key: _describe(key, rows) for key, rows in members.items()}
    gone = {key: cluster for key, cluster in before.items() if now.get(key) != cluster}
    come = {key: cluster for key, cluster in now.items() if before.get(key) != cluster}
    tx.delete(clusters.c.id, gone)
    tx.insert(clusters, [(key, cluster["type"], dump(cluster)) for key, cluster in come.items()])
    old_keys, new_keys = (
        {(word, key) for key, cluster in group.items() for word in search_keys(cluster["names"])}
        for group in (gone, come)
    )
    tx.remove(cluster_names, list(old_keys - new_keys))
    tx.insert(cluster_names, list(new_keys - old_keys))
    return [key for key in gone.keys() & come if any(gone[key][f] != come[key][f] for f in ("name", "type"))]


def _describe(key: str, members: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """A `Cluster`'s fields. Its name is the one that most documents use, though never a short one beside a full."""
    names: dict[str, int] = defaultdict(int)
    types: dict[str, int] = defaultdict(int)
    aliases, links = set[str](), set[str]()
    for stored, count in members:
        signature = read_signature(stored)
        names[signature.name] += weight_of(count)
        types[signature.type] += weight_of(count)
        aliases.update(signature.aliases)
        links.update(signature.links)
    kind = max(sorted(types), key=types.__getitem__)

    def precedence(name: str) -> tuple[bool, int, int, str]:
        return " " not in name if kind == "PERSON" else is_acronym(name), -names[name], -len(name), name

    ordered = [*(sorted(names, key=precedence) if len(names) > 1 else names), *sorted(aliases - names.keys())]
    return {"id": key, "name": ordered[0], "type": kind, "names": ordered[:MOST_NAMES], "links": sorted(links)}


def search_keys(names: Iterable[str]) -> set[str]:
    """Each name from each of its words on, so that a search for the start of any word is one range of the index."""
    keys: set[str] = set()
    for name in names:
        words = name_key(name).split()
        keys.update(
            " ".join(words[i:]) for i, word in enumerate(words[:SEARCHED_WORDS]) if not i or word not in STOP_WORDS
        )
    return keys


def read_clusters(tx: Transaction, keys: Collection[str]) -> dict[str, Cluster]:
    """Those of the clusters that exist."""
    return {key: Cluster.model_validate_json(stored) for key, _, stored in tx.rows(clusters.c.id, keys)}


def find_cluster(tx: Transaction, key: str) -> Cluster | None:
    """The cluster with this id, or the one that the entity with this id is in."""
    own = tx.rows(entities.c.id, [keyed(key)], entities.c.signature)
    placed = tx.rows(signatures.c.id, [row.signature for row in own], signatures.c.cluster)
    return next(iter(read_clusters(tx, [placed[0].cluster if placed else keyed(key)]).values()), None)


def require_cluster(tx: Transaction, key: str) -> Cluster:
    """As `find_cluster`, or an error."""
    if cluster := find_cluster(tx, key):
        return cluster
    raise NotFoundError(f"No stored entity has the id {key[:100]!r}. Search for it by name.")


def clusters_named(tx: Transaction, name: str, most: int = 500) -> list[str]:
    """The clusters with this id or this whole name. A legal form such as "Inc." may be left out."""
    if cluster := find_cluster(tx, name):
        return [cluster.id]
    bare = split_name(name, False)[0]
    near = cluster_names.select().where(cluster_names.c.key >= bare, cluster_names.c.key < bare + "!").limit(most)
    keys = {row.cluster for row in (*tx.rows(cluster_names.c.key, [name_key(name)]), *tx.execute(near))}
    found = read_clusters(tx, keys).values()
    return [cluster.id for cluster in found if any(split_name(own, False)[0] == bare for own in cluster.names)]
