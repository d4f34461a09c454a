"""The users' merges and splits. They are tied to documents' own entity ids, so no later document undoes them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from pydantic_core import from_json
from sqlalchemy import func, select

from factwalk.core.errors import BadInputError, NotFoundError
from factwalk.core.ids import content_id
from factwalk.kb.clusters import require_cluster
from factwalk.kb.tables import entities, judged, judgements, signatures
from factwalk.kb.transaction import Transaction, dump, keyed
from factwalk.kb.views import Judgement

MOST_JUDGED = 1000
_PLACED = entities.join(signatures, signatures.c.id == entities.c.signature)
_HOME = select(signatures.c.home).select_from(_PLACED).where(entities.c.id == judged.c.entity).scalar_subquery()
_MERGED = select(judged.c.judgement, func.coalesce(_HOME, judged.c.cluster)).where(judged.c.kind == "merge")


def redirects(tx: Transaction) -> dict[str, str]:
    """For each cluster that merges make part of another, that other."""
    groups = defaultdict(set)
    for judgement, home in tx.execute(_MERGED):
        groups[judgement].add(home)
    joined: dict[str, set[str]] = {}
    for homes in groups.values():
        union = homes.union(*(joined.get(home, ()) for home in homes))
        joined |= dict.fromkeys(union, union)
    return {home: min(union) for home, union in joined.items() if home != min(union)}


def splits_of(tx: Transaction, keys: Collection[str]) -> dict[str, str]:
    """For those of the entities that a user split off, the judgement."""
    return {row.entity: row.judgement for row in tx.rows(judged.c.entity, keys) if row.kind == "split"}


def record_merge(tx: Transaction, keys: Sequence[str]) -> Judgement:
    """Notes that these entities or clusters are one."""
    if not 2 <= len(set(keys)) <= MOST_JUDGED:
        raise BadInputError(f"A merge takes 2 to {MOST_JUDGED} different entity ids.")
    anchors = [_placed(tx, entities.c.id == keyed(key)) or _member(tx, require_cluster(tx, key).id) for key in keys]
    return _record(tx, "merge", {anchor.id: anchor.home for anchor in anchors})


def record_split(tx: Transaction, keys: Sequence[str]) -> Judgement:
    """Notes that these entities are one, and are nothing else. It overrules what was said of them before."""
    if not 1 <= len(keys) <= MOST_JUDGED:
        raise BadInputError(f"A split takes 1 to {MOST_JUDGED} entity ids.")
    found = {row.id for row in tx.rows(entities.c.id, [keyed(key) for key in keys], entities.c.id)}
    for key in set(keys) - found:
        require_cluster(tx, key)
        raise BadInputError(f"{key} is a whole cluster. Split off entities by their ids in its `mentions`.")
    for earlier in tx.rows(judged.c.entity, found):
        _hand_over(tx, earlier, found)
    return _record(tx, "split", dict.fromkeys(found, ""))


def forget(tx: Transaction, key: str) -> Judgement:
    """Takes a judgement back."""
    for row in tx.rows(judgements.c.id, [keyed(key)]):
        tx.delete(judgements.c.id, [key])
        tx.delete(judged.c.judgement, [key])
        return read_judgement(row)
    raise NotFoundError(f"No judgement has the id {key[:100]!r}.")


def read_judgement(row: Any) -> Judgement:
    """A row of `judgements`."""
    return Judgement(id=row.id, kind=row.kind, entities=from_json(row.entities))


def _record(tx: Transaction, kind: Any, homes: dict[str, str]) -> Judgement:
    judgement = Judgement(id=content_id("j", kind, *sorted(homes)), kind=kind, entities=sorted(homes))
    tx.delete(judgements.c.id, [judgement.id])
    tx.delete(judged.c.judgement, [judgement.id])
    tx.insert(judgements, [(judgement.id, kind, dump(judgement.entities))])
    tx.insert(judged, [(entity, judgement.id, kind, home) for entity, home in homes.items()])
    return judgement


def _hand_over(tx: Transaction, earlier: Any, leaving: set[str]) -> None:
    """Frees an entity from an earlier judgement. A merge goes on through another entity of the cluster it leaves."""
    tx.remove(judged, [(earlier.entity, earlier.judgement)])
    if earlier.kind == "merge":
        own = _placed(tx, entities.c.id == earlier.entity)
        taken = leaving | {row.entity for row in tx.rows(judged.c.judgement, [earlier.judgement])}
        same_home = (signatures.c.cluster == own.cluster) & (signatures.c.home == own.home)
        if heir := _placed(tx, same_home & entities.c.id.not_in(taken)):
            tx.insert(judged, [(heir.id, earlier.judgement, "merge", heir.home)])


def _member(tx: Transaction, cluster: str) -> Any:
    return _placed(tx, signatures.c.cluster == cluster)


def _placed(tx: Transaction, condition: Any) -> Any:
    """The entity, among those that meet a condition, whose signature most documents share."""
    query = select(entities.c.id, signatures.c.home, signatures.c.cluster).select_from(_PLACED).where(condition)
    return tx.execute(query.order_by(signatures.c.entities.desc(), entities.c.id).limit(1)).first()
