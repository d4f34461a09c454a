"""Finds combined relations: by id, by filters, and by what has changed."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlalchemy import Select, func, select

from factwalk.core.errors import NotFoundError
from factwalk.kb.claims import NAMED, OPEN, literal_key
from factwalk.kb.clusters import clusters_named
from factwalk.kb.combination import BEST, GONE, RIVAL, read_combined
from factwalk.kb.facts import relation_key, shown_as
from factwalk.kb.names import name_key
from factwalk.kb.paging import Order, cursor_for, key_in, key_of, page_of, scan
from factwalk.kb.periods import covers
from factwalk.kb.presentation import LISTED_STATEMENTS, STATEMENT_ORDER, absorbed_by, present
from factwalk.kb.tables import facts, statements
from factwalk.kb.transaction import Transaction, keyed
from factwalk.kb.views import Change, Changes, CombinedRelation, Page, Paging, RelationDetail, RelationQuery, Selection

FACT_ORDER = facts.c.relation, facts.c.id
FEED_ORDER = facts.c.version, facts.c.id
MOST_RIVALS = 100


class Selected(NamedTuple):
    """A selection's facts. A database seeks by one lower bound only, so `query` leaves that to the cursor."""

    query: Select[Any]
    order: Order
    start: list[Any] | None
    """The key that the first fact lies after."""
    keep: Callable[[Any], bool]
    """The test that a row must still pass."""

    def rows(self, tx: Transaction, size: int, *conditions: Any) -> Iterator[Any]:
        """Those that also meet the conditions, fetched `size` at a time."""
        return filter(self.keep, scan(tx, self.query.where(*conditions), self.order, self.start, size))


def selected(tx: Transaction, selection: Selection) -> Selected:
    """How to find a selection's facts."""
    kind, day = OPEN if selection.open else NAMED, selection.on

    def held_then(row: Any) -> bool:
        return not day or not row.held or covers(from_json(row.held), day)

    query = _filtered(tx, selection)
    if selection.relation is None:
        return Selected(query.where(facts.c.relation < kind[0] + "!"), FACT_ORDER, [kind, ""], held_then)
    name = selection.relation.lower() if selection.open else selection.relation
    return Selected(query.where(facts.c.relation == relation_key(kind + name)), [facts.c.id], None, held_then)


def _filtered(tx: Transaction, selection: Selection) -> Select[Any]:
    query = select(facts).where(facts.c.standing.in_([BEST, RIVAL] if selection.all else [BEST]))
    if selection.subject is not None:
        query = query.where(facts.c.subject.in_(clusters_named(tx, selection.subject)))
    if selection.object is not None:
        literals = {literal_key(selection.object), literal_key(name_key(selection.object))}
        keys = clusters_named(tx, selection.object) + _in_use(tx, literals)
        query = query.where(facts.c.object.in_(keys))
    if selection.document is not None:
        query = query.where(facts.c.id.in_(_supported_by(selection.document)))
    if selection.schema_name is not None:
        query = query.where(facts.c.schema == keyed(selection.schema_name))
    if selection.min_confidence:
        query = query.where(facts.c.confidence >= selection.min_confidence)
    return query


def _in_use(tx: Transaction, objects: set[str]) -> list[str]:
    """With only one key left, the database can read a hub's facts in the order of its index."""
    return [row.object for row in tx.first(1, facts.c.object, objects)]


def _supported_by(document: str) -> Select[Any]:
    own = facts.alias()
    supported = statements.join(own, own.c.id == statements.c.fact)
    query = select(func.coalesce(own.c.absorber, own.c.id)).select_from(supported)
    return query.where(statements.c.document == keyed(document))


def list_relations(tx: Transaction, query: RelationQuery) -> Page[CombinedRelation]:
    """A page of relations. Asked for one document's, each shows that document's evidence."""
    found = selected(tx, query)
    rows, cursor = page_of(tx, found.query, found.order, query, found.keep, found.start)
    own = None if query.document is None else tx.rows(statements.c.document, [keyed(query.document)])
    return Page(items=present(tx, rows, LISTED_STATEMENTS, own), next=cursor)


def relation_detail(tx: Transaction, key: str, paging: Paging) -> RelationDetail:
    """The combined relation with this id, or the one that the statement with this id supports."""
    supported = [row.fact for row in tx.rows(statements.c.id, [keyed(key)], statements.c.fact)] or [keyed(key)]
    rows = [row for row in tx.rows(facts.c.id, list(shown_as(tx, supported).values())) if row.standing != GONE]
    if not rows:
        raise NotFoundError(f"No stored relation has the id {key[:100]!r}. Its document may be deleted or replaced.")
    row, after, size = rows[0], key_in(paging.cursor, STATEMENT_ORDER), paging.limit + 1
    parts = (select(statements).where(statements.c.fact == part.id) for part in (row, *absorbed_by(tx, rows)[row.id]))
    given = [statement for part in parts for statement in islice(scan(tx, part, STATEMENT_ORDER, after, size), size)]
    given.sort(key=lambda statement: key_of(statement, STATEMENT_ORDER))
    cursor = cursor_for(key_of(given[paging.limit - 1], STATEMENT_ORDER)) if len(given) > paging.limit else None
    (relation,) = present(tx, rows, paging.limit, given)
    return RelationDetail(**dict(relation), rivals=present(tx, _rivals(tx, row)), next=cursor)


def _rivals(tx: Transaction, row: Any) -> list[Any]:
    if not row.slot or not read_combined(row.combined).form.single:
        return []
    others = [other for other in tx.rows(facts.c.slot, [row.slot]) if other.id != row.id and not other.absorber]
    return sorted(others, key=lambda other: (other.standing != BEST, -other.confidence, other.id))[:MOST_RIVALS]


def changes_since(tx: Transaction, paging: Paging) -> Changes:
    """Each relation that has changed, once, as it is now. The feed covers what a default export holds."""
    query = select(facts).where(facts.c.version.is_not(None))
    rows, more = page_of(tx, query, FEED_ORDER, paging)
    shown = {relation.id: relation for relation in present(tx, [row for row in rows if row.standing == BEST])}
    items = [Change(id=r.id, action="put" if r.id in shown else "retract", relation=shown.get(r.id)) for r in rows]
    last = cursor_for(key_of(rows[-1], FEED_ORDER)) if rows else paging.cursor or cursor_for([0, ""])
    return Changes(items=items, next=last, more=bool(more))
