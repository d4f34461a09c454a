"""The users' word that a fact is right or wrong.

A verdict is tied to the fact's id and to those of its statements. So it holds when its documents come again, when
others say the same, and when its entities move to other clusters. `facts` reads it whenever it combines the fact.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import select

from factwalk.core.errors import NotFoundError
from factwalk.kb.claims import read_claim
from factwalk.kb.combination import GONE, read_combined
from factwalk.kb.database import Writing
from factwalk.kb.paging import page_of
from factwalk.kb.presentation import STATEMENT_ORDER, present
from factwalk.kb.revision import revise
from factwalk.kb.rules import INVERSE
from factwalk.kb.tables import facts, statements, verdicts
from factwalk.kb.transaction import Transaction, keyed
from factwalk.kb.views import Page, Verdict, VerdictKind, VerdictQuery

MOST_STATEMENTS = 1000


def record(tx: Writing, relation: str, verdict: VerdictKind) -> Verdict:
    """Confirms or rejects a fact, given its id or a statement's, in place of any earlier verdict."""
    found = _current(tx, [keyed(relation)])
    if not found:
        raise NotFoundError(f"No stored relation has the id {relation[:100]!r}. Its document may be gone or replaced.")
    key = found[0].id
    anchors = _anchors(tx, key)
    freed = _forget(tx, anchors)
    tx.insert(verdicts, [(anchor, key, verdict) for anchor in anchors])
    revise(tx, {}, judged=[row.id for row in _current(tx, anchors | freed)])
    return Verdict(id=key, verdict=verdict, relation=present(tx, _current(tx, [key]))[0])


def withdraw(tx: Writing, relation: str) -> None:
    """Takes back the verdict on a fact, even on one that no document states any more."""
    anchors = {keyed(relation)}.union(*(_anchors(tx, row.id) for row in _current(tx, [keyed(relation)])))
    if not (freed := _forget(tx, anchors)):
        raise NotFoundError(f"No one has confirmed or rejected a relation with the id {relation[:100]!r}.")
    revise(tx, {}, judged=[row.id for row in _current(tx, freed)])


def listed(tx: Transaction, query: VerdictQuery) -> Page[Verdict]:
    """A page of all verdicts, or all those on one document's statements, each under the statement's id."""
    if query.document is not None:
        return Page(items=_on_document(tx, keyed(query.document)), next=None)
    first = select(verdicts).where(verdicts.c.anchor == verdicts.c.id)
    rows, cursor = page_of(tx, first, [verdicts.c.anchor], query)
    items = []
    for row in rows:
        shown = present(tx, _current(tx, [row.id]) or _current(tx, _anchored(tx, [row.id]))[:1])
        items.append(Verdict(id=row.id, verdict=row.verdict, relation=next(iter(shown), None)))
    return Page(items=items, next=cursor)


def _on_document(tx: Transaction, document: str) -> list[Verdict]:
    supported = dict(tx.rows(statements.c.document, [document], statements.c.id, statements.c.fact))
    judged = [row for row in _current(tx, set(supported.values())) if read_combined(row.combined).verdict]
    shown = {relation.id: relation for relation in present(tx, judged)}
    return [
        Verdict(id=statement, verdict=verdict, relation=shown[fact])
        for statement, fact in sorted(supported.items())
        if fact in shown and (verdict := shown[fact].verdict)
    ]


def _current(tx: Transaction, keys: Collection[str]) -> Sequence[Any]:
    """The rows of the facts that have these ids, or that statements with these ids support."""
    supported = {fact for (fact,) in tx.rows(statements.c.id, keys, statements.c.fact)}
    return sorted((row for row in tx.rows(facts.c.id, {*keys, *supported}) if row.standing != GONE), key=lambda r: r.id)


def _anchors(tx: Transaction, fact: str) -> set[str]:
    """The ids of a fact and its statements, and of its inverse and that one's: the two are one fact to a user."""
    own = tx.first(MOST_STATEMENTS, statements.c.fact, [fact], *STATEMENT_ORDER)
    columns = statements.c.id, statements.c.fact, statements.c.claim
    beside = {row.id: row for row in tx.rows(statements.c.document, {row.document for row in own}, *columns)}
    keys = {row.id for row in own}
    for key, row in beside.items():
        claim = read_claim(row.claim)
        if claim.rule == INVERSE and not keys.isdisjoint(both := {key, *claim.premises}):
            keys |= both
    return {fact, *keys, *(beside[key].fact for key in keys if key in beside)}


def _anchored(tx: Transaction, keys: Collection[str]) -> set[str]:
    return {row.anchor for row in tx.rows(verdicts.c.id, keys)}


def _forget(tx: Writing, anchors: Collection[str]) -> set[str]:
    """Drops the verdicts that have any of these anchors, and returns all of their anchors."""
    keys = {row.id for row in tx.rows(verdicts.c.anchor, anchors)}
    freed = _anchored(tx, keys)
    tx.delete(verdicts.c.id, keys)
    return freed
