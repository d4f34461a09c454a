"""Keeps the combined relations in step with their statements. A fact's row is a function of the rows beneath it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from factwalk.core.ids import content_id
from factwalk.kb.claims import INFERRED, NAMED, Claim, read_claim
from factwalk.kb.combination import (
    BEST,
    GONE,
    REJECTED,
    RIVAL,
    VOID,
    Combined,
    Contender,
    combine,
    confidence_of,
    read_combined,
    settle,
)
from factwalk.kb.database import Writing
from factwalk.kb.tables import derivations, documents, facts, statements, verdicts
from factwalk.kb.transaction import dump, keyed

WITNESSES = 16
"""How many of a fact's best statements decide its confidence and dates. More would change neither much."""

Sourced = tuple[str, Claim]


class Fact(NamedTuple):
    """A row of `facts`."""

    id: str
    schema: str | None = None
    relation: str | None = None
    subject: str | None = None
    object: str | None = None
    slot: str | None = None
    from_via: str | None = None
    to_via: str | None = None
    standing: str = GONE
    absorber: str | None = None
    confidence: float = 0.0
    support: int = 0
    combined: str = ""
    held: str = ""
    version: int | None = None


_FIXED = Fact._fields.index("standing")
"""The columns before this one are indexed and seldom change, so a plain update leaves them out."""


class Touched:
    """The facts that a write has touched, with what it knows of them already."""

    def __init__(self) -> None:
        self.support: Counter[str] = Counter()
        """How many statements each one gains or loses."""
        self.ends: dict[str, tuple[str, str]] = {}
        self.added: dict[str, list[tuple[float, str, Sourced]]] = defaultdict(list)
        """New statements, with their ranks and ids. A new fact has no others, so none need be read back."""

    def add(self, fact: str, ends: tuple[str, str], statement: str, document: str, claim: Claim) -> None:
        """Notes a statement that now supports a fact."""
        self.support[fact] += 1
        self.ends[fact] = ends
        self.added[fact].append((claim.rank, statement, (document, claim)))


def recombine(tx: Writing, touched: Touched) -> list[tuple[Fact, Fact]]:
    """Writes the touched facts and their rivals anew. Returns each one that was written, as it was and as it is."""
    before = {row[0]: Fact(*row) for row in tx.rows(facts.c.id, touched.support)}
    support = {key: change + (before[key].support if key in before else 0) for key, change in touched.support.items()}
    combined = _combine(tx, touched, before, support)
    now = {key: Fact(key) for key in before}
    for key, own in combined.items():
        ends = touched.ends.get(key) or (before[key].subject or "", before[key].object or "")
        now[key] = _alone(key, ends, own, support[key])
    slots = {fact.slot for fact in (*before.values(), *now.values()) if fact.slot}
    for row in tx.rows(facts.c.slot, slots):
        if row[0] not in now:
            before[row[0]] = now[row[0]] = Fact(*row)
    now |= _settled([fact for fact in now.values() if fact.slot], combined)
    return _write(tx, before, now, touched.support)


def _combine(tx: Writing, touched: Touched, before: dict[str, Fact], support: dict[str, int]) -> dict[str, Combined]:
    older = {key for key, count in support.items() if count > len(touched.added.get(key, ()))}
    ranked = defaultdict(list, {key: added for key, added in touched.added.items() if key not in older})
    for key, document, fact, rank, claim, _ in tx.first(
        WITNESSES, statements.c.fact, older, statements.c.rank, statements.c.id
    ):
        ranked[fact].append((rank, key, (document, read_claim(claim))))
    claims = {key: [sourced for _, _, sourced in sorted(each)[:WITNESSES]] for key, each in ranked.items()}
    lost = _lost(
        tx, {root for each in claims.values() if each[0][1].basis == INFERRED for _, c in each for root in c.roots}
    )
    founded = {key: [pair for pair in each if lost.isdisjoint(pair[1].roots)] for key, each in claims.items()}
    founded |= _derived(tx, [key for key in support if not founded.get(key)])
    sketched = {document for each in claims.values() if len(each) > 1 for document, _ in each}
    sketches = dict(tx.rows(documents.c.id, sketched, documents.c.id, documents.c.sketch))
    combined = {key: combine(each or claims[key], sketches, unfounded=not each) for key, each in founded.items()}
    anchors = {anchor: key for key in combined for anchor in (key, *(row[1] for row in ranked.get(key, ())))}
    # A merge may bring a confirmed fact and a rejected one together. The rejection, which sorts last, then holds.
    for row in sorted(tx.rows(verdicts.c.anchor, anchors), key=lambda row: row.verdict):
        combined[anchors[row.anchor]] = combined[anchors[row.anchor]]._replace(verdict=row.verdict, unfounded=False)
    return combined


def _lost(tx: Writing, roots: Collection[str]) -> set[str]:
    """Those of the statements whose facts are rejected or have lost to a rival, alone or with their absorber."""
    supported = dict(tx.rows(statements.c.id, roots, statements.c.id, statements.c.fact))
    shown = shown_as(tx, set(supported.values()))
    standings = dict(tx.rows(facts.c.id, set(shown.values()), facts.c.id, facts.c.standing))
    return {root for root, fact in supported.items() if standings.get(shown.get(fact)) in (RIVAL, REJECTED)}


def shown_as(tx: Any, keys: Collection[str]) -> dict[str, str]:
    """For each of the facts, itself or the more precise one that has absorbed it."""
    return {key: absorber or key for key, absorber in tx.rows(facts.c.id, keys, facts.c.id, facts.c.absorber)}


def _derived(tx: Writing, keys: Collection[str]) -> dict[str, list[Sourced]]:
    """The best inference across documents for those of the facts that have one."""
    best: dict[str, list[Sourced]] = {}
    found = [(read_claim(row.claim), row) for row in tx.first(WITNESSES, derivations.c.fact, keys, derivations.c.via)]
    for claim, row in sorted(found, key=lambda pair: (pair[0].rank, pair[1].via)):
        best.setdefault(row.fact, [("", claim)])
    return best


def _alone(key: str, ends: tuple[str, str], own: Combined, support: int) -> Fact:
    """A fact's row as it is where nothing competes with it."""
    form, slot = own.form, None
    standing = VOID if ends[0] == ends[1] else REJECTED if own.verdict == REJECTED else RIVAL if own.unfounded else BEST
    if (form.single or form.path) and standing not in (VOID, REJECTED):
        scope = (form.single, ends[form.single == "object"]) if form.single else (ends[0], form.path[0])
        slot = content_id("s", form.schema, form.relation, *scope)
    vias: tuple[str | None, str | None] = (
        (ends[0], None if form.literal else ends[1]) if form.premise and own.stated else (None, None)
    )
    confidence, held = confidence_of(own.sources.values(), own), dump(own.periods) if own.periods else ""
    names = keyed(form.schema), relation_key(form.relation)
    return Fact(key, *names, *ends, slot, *vias, standing, None, confidence, support, dump(own), held)


def relation_key(relation: str) -> str:
    """The key of a form's relation."""
    return relation[:2] + keyed(relation[2:])


def _settled(slotted: Sequence[Fact], fresh: dict[str, Combined]) -> dict[str, Fact]:
    slots = defaultdict(list)
    for fact in slotted:
        slots[fact.slot].append(fact)
    settled: dict[str, Fact] = {}
    for rows in slots.values():
        if len(rows) > 1 or rows[0].id not in fresh:
            contenders = [_contender(row, fresh.get(row.id) or read_combined(row.combined)) for row in rows]
            settle(contenders)
            settled |= {row.id: _after_contest(row, fact) for row, fact in zip(rows, contenders, strict=True)}
    return settled


def _contender(row: Fact, own: Combined) -> Contender:
    return Contender(row.id, (row.subject if own.form.single == "object" else row.object) or "", own)


def _after_contest(row: Fact, fact: Contender) -> Fact:
    own = fact.combined
    confidence, held = confidence_of((fact.sources or own.sources).values(), own), fact.held or own.periods
    return row._replace(
        standing=fact.standing, absorber=fact.absorber, confidence=confidence, held=dump(held) if held else ""
    )


def _write(
    tx: Writing, before: dict[str, Fact], now: dict[str, Fact], touched: Collection[str]
) -> list[tuple[Fact, Fact]]:
    changed = {key for key, fact in now.items() if key in touched or fact != before[key]}
    # An absorber shows the evidence of what it has absorbed, so it has changed for a reader as well.
    changed |= {side[key].absorber or key for side in (before, now) for key in changed if key in side}
    written = []
    for key in changed:
        old = before.get(key) or Fact(key)
        is_fed = any(side.standing == BEST and (side.relation or "").startswith(NAMED) for side in (old, now[key]))
        version = tx.state.version if is_fed else old.version
        written.append((old, Fact(*now[key][:-1], version)))
    replaced = {old.id for old, new in written if old[:_FIXED] != new[:_FIXED]}
    tx.delete(facts.c.id, replaced & before.keys())
    tx.insert(facts, [new for _, new in written if new.id in replaced and (new.standing != GONE or new.version)])
    tx.update(tuple(facts.c)[_FIXED:], [(*new[_FIXED:], new.id) for _, new in written if new.id not in replaced])
    return written


def dependants(tx: Writing, written: Iterable[tuple[Fact, Fact]]) -> set[str]:
    """The facts inferred, within one document, from those that have just lost, won again or been absorbed."""
    written = [(old, new) for old, new in written if new.standing != GONE]
    turned = {
        new.id
        for old, new in written
        if (old.standing in (BEST, GONE), old.absorber) != (new.standing == BEST, new.absorber)
    }
    slots = {new.slot for _, new in written if new.id in turned and new.slot}
    turned |= {
        key for key, absorber in tx.rows(facts.c.slot, slots, facts.c.id, facts.c.absorber) if absorber in turned
    }
    sources = {document for (document,) in tx.rows(statements.c.fact, turned, statements.c.document)}
    return inferred_in(tx, sources)


def inferred_in(tx: Writing, keys: Collection[str]) -> set[str]:
    """The facts that these documents support by inference."""
    rows = tx.rows(statements.c.document, keys, statements.c.fact, statements.c.claim)
    return {fact for fact, claim in rows if read_claim(claim).rule}
