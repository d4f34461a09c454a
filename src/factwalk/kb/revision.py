"""Carries a change of documents or judgements through to clusters, combined relations and inferences.

Each layer is a function of the one beneath it, and is computed again only where that one changed. So the knowledge
base depends on which documents it holds, and not on the order in which they came and went.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from factwalk.core.ids import content_id
from factwalk.core.result import Entity, Relation
from factwalk.kb.claims import Claim, claims_of, read_claim
from factwalk.kb.clusters import describe_clusters
from factwalk.kb.combination import BEST
from factwalk.kb.context import company_of, surroundings
from factwalk.kb.database import Writing
from factwalk.kb.derivation import derive, vias_of
from factwalk.kb.facts import Touched, dependants, recombine
from factwalk.kb.judgements import splits_of
from factwalk.kb.ledger import Entry, read_task
from factwalk.kb.linking import Reading
from factwalk.kb.resolution import Resolution
from factwalk.kb.signatures import Signature, signature_of
from factwalk.kb.tables import entities, facts, signatures, statements
from factwalk.kb.traits import Meant, Traits
from factwalk.kb.transaction import dump
from factwalk.kb.vocabulary import reverse, vocabulary_of


class _Stated(NamedTuple):
    document: str
    relation: Relation
    claim: Claim


def revise(tx: Writing, changed: Mapping[str, Entry | None], judged: Collection[str] = ()) -> None:
    """Brings all that is derived up to date with these documents (None for one that is gone) and judged facts."""
    touched, counts = Touched(), Counter[str]()
    touched.support.update(dict.fromkeys(judged, 0))
    counts.subtract(signature for (signature,) in tx.rows(entities.c.document, changed, entities.c.signature))
    touched.support.subtract(fact for (fact,) in tx.rows(statements.c.document, changed, statements.c.fact))
    tx.delete(entities.c.document, changed)
    tx.delete(statements.c.document, changed)

    present = {key: entry for key, entry in changed.items() if entry}
    signed, given = _write_entities(tx, present)
    counts.update(signed.values())
    resolution = Resolution(tx, counts, given)
    resolution.run()
    renamed = describe_clusters(tx, resolution.changed_clusters)

    _move_statements(tx, resolution.moved, touched)
    _write_statements(tx, present, {entity: resolution.rows[key].cluster for entity, key in signed.items()}, touched)
    _settle(tx, touched, renamed)


def _write_entities(
    tx: Writing, present: Mapping[str, Entry]
) -> tuple[dict[str, str], dict[str, tuple[str, Signature]]]:
    """Returns each entity's signature, and each of those signatures with its JSON."""
    gathered = {key: _entities(entry) for key, entry in present.items()}
    splits = splits_of(tx, [entity for found in gathered.values() for entity in found])
    rows, given = [], {}
    for key, found in gathered.items():
        document, about = present[key].document, _about(tx, present[key])
        reading = Reading(document, min(present[key].results.items(), key=lambda pair: pair[0])[1][0])
        company = company_of(found.values())
        for entity in found.values():
            signature = signature_of(
                reading, Traits(entity, about.get(entity.id, ()), found), splits.get(entity.id, "")
            )
            stored = dump(signature)
            given[signed := content_id("g", stored)] = stored, signature
            mentions = dump([(mention.start, mention.end, mention.kind) for mention in entity.mentions])
            rows.append((entity.id, key, signed, surroundings(entity, document.text, company), mentions))
    tx.insert(entities, rows)
    return {row[0]: row[2] for row in rows}, given


def _entities(entry: Entry) -> dict[str, Entity]:
    """A document's entities in all its schemas."""
    return {entity.id: entity for _, (result, _) in sorted(entry.results.items()) for entity in result.entities}


def _about(tx: Writing, entry: Entry) -> dict[str | None, list[Meant]]:
    about = defaultdict(list)
    for _, (result, task) in sorted(entry.results.items()):
        vocabulary = vocabulary_of(read_task(tx, task).target)
        for r in result.relations:
            if not r.inferred and (meaning := vocabulary.meaning(r.relation, r.subject.type, r.object.type)):
                about[r.subject.id].append((meaning, r))
                about[r.object.id].append((reverse(meaning), r))
    return about


def _stated(tx: Writing, present: Mapping[str, Entry]) -> Iterator[_Stated]:
    for key, entry in present.items():
        for result, task in entry.results.values():
            for relation, claim in claims_of(entry.document, result, task, vocabulary_of(read_task(tx, task).target)):
                yield _Stated(key, relation, claim)


def _write_statements(tx: Writing, present: Mapping[str, Entry], clusters: Mapping[str, str], touched: Touched) -> None:
    rows = []
    for document, relation, claim in _stated(tx, present):
        fact = claim.fact(clusters)
        touched.add(fact, claim.ends(clusters), relation.id, document, claim)
        rows.append((relation.id, document, fact, claim.rank, dump(claim), dump(relation.evidence)))
    tx.insert(statements, rows)


def _move_statements(tx: Writing, moved: Collection[str], touched: Touched) -> None:
    """Points the older documents' statements at the facts of the clusters that their entities are in now."""
    affected = {document for (document,) in tx.rows(entities.c.signature, moved, entities.c.document)}
    signed = dict(tx.rows(entities.c.document, affected, entities.c.id, entities.c.signature))
    placed = dict(tx.rows(signatures.c.id, set(signed.values()), signatures.c.id, signatures.c.cluster))
    clusters = {entity: placed[signature] for entity, signature in signed.items()}
    rows, columns = [], (statements.c.id, statements.c.document, statements.c.fact, statements.c.claim)
    for key, document, old, stored in tx.rows(statements.c.document, affected, *columns):
        claim = read_claim(stored)
        if (fact := claim.fact(clusters)) != old:
            touched.support[old] -= 1
            touched.add(fact, claim.ends(clusters), key, document, claim)
            rows.append((fact, key))
        elif claim.rule:  # Its premises may have new ids.
            touched.support[fact] += 0
    tx.update((statements.c.fact,), rows)


def _settle(tx: Writing, touched: Touched, renamed: Collection[str]) -> None:
    """Nothing inferred bears on a stated fact, so this ends after a few rounds."""
    vias = set(renamed) | _announce(tx, renamed)
    while touched.support or vias:
        written = recombine(tx, touched)
        touched = Touched()
        derive(tx, vias | vias_of(written), touched)
        touched.support.update(dict.fromkeys(dependants(tx, written), 0))
        vias = set()


def _announce(tx: Writing, renamed: Collection[str]) -> set[str]:
    """Puts the facts of renamed or retyped clusters in the change feed. Returns where those are premises."""
    shown: tuple[Any, ...] = facts.c.id, facts.c.standing, facts.c.version, facts.c.from_via, facts.c.to_via
    rows = [row for end in (facts.c.subject, facts.c.object) for row in tx.rows(end, renamed, *shown)]
    tx.update((facts.c.version,), [(tx.state.version, row.id) for row in rows if row.version and row.standing == BEST])
    return {via for row in rows for via in (row.from_via, row.to_via) if via}
