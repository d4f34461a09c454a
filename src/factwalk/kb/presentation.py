"""Turns rows of facts into combined relations, with their ends' names and their evidence."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pydantic_core import from_json

from factwalk.core.result import Argument, Inference, Qualifiers
from factwalk.kb.claims import INFERRED, read_claim
from factwalk.kb.combination import BEST, read_combined
from factwalk.kb.derivation import as_argument
from factwalk.kb.facts import shown_as
from factwalk.kb.ledger import read_summary
from factwalk.kb.tables import clusters, documents, facts, statements
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import CombinedRelation, SourcedEvidence

LISTED_STATEMENTS = 3
STATEMENT_ORDER = statements.c.rank, statements.c.id


def absorbed_by(tx: Transaction, rows: Sequence[Any]) -> dict[str, list[Any]]:
    """For each of the facts, the vaguer ones that it has absorbed."""
    absorbed = defaultdict(list)
    for row in tx.rows(
        facts.c.slot, {row.slot for row in rows if row.slot}, facts.c.id, facts.c.absorber, facts.c.support
    ):
        absorbed[row.absorber].append(row)
    return absorbed


def present(
    tx: Transaction, rows: Sequence[Any], most: int | None = LISTED_STATEMENTS, given: Sequence[Any] | None = None
) -> list[CombinedRelation]:
    """Each fact with the evidence of its `most` best statements, or of all, or of the `given` ones."""
    absorbed = absorbed_by(tx, rows)
    owner = {part.id: row.id for row in rows for part in (row, *absorbed[row.id])}
    if given is None:
        given = (
            tx.first(most, statements.c.fact, owner, *STATEMENT_ORDER) if most else tx.rows(statements.c.fact, owner)
        )
    supporting = defaultdict(list)
    for statement in sorted(given, key=lambda statement: (statement.rank, statement.id)):
        supporting[owner.get(statement.fact)].append(statement)
    shown = {row.id: supporting[row.id][:most] for row in rows}
    evidence = _evidence(tx, [statement for each in shown.values() for statement in each])
    ends = _ends(tx, {end for row in rows for end in (row.subject, row.object)})
    combined = [read_combined(row.combined) for row in rows]
    premises = _premises(tx, {premise for own in combined for premise in own.premises})
    return [
        CombinedRelation(
            id=row.id,
            schema=own.form.schema,
            subject=ends[row.subject],
            relation=own.form.relation[2:],
            object=as_argument(own.form.literal) if own.form.literal else ends[row.object],
            confidence=row.confidence,
            qualifiers=Qualifiers(**own.qualifiers),
            best=row.standing == BEST,
            support=row.support + sum(part.support for part in absorbed[row.id]),
            evidence=[item for statement in shown[row.id] for item in evidence.get(statement.id, ())],
            inferred=Inference(rule=own.rule, premises=[premises[key] for key in own.premises]) if own.rule else None,
            verdict=own.verdict,
        )
        for row, own in zip(rows, combined, strict=True)
    ]


def _ends(tx: Transaction, keys: Collection[str]) -> dict[str, Argument]:
    described = (from_json(row.cluster) for row in tx.rows(clusters.c.id, keys))
    return {each["id"]: Argument(id=each["id"], name=each["name"], type=each["type"], value=None) for each in described}


def _premises(tx: Transaction, keys: Collection[str]) -> Mapping[str, str]:
    """Premises are statements or facts; a reader gets the combined relations that they are shown as."""
    supported = {key: key for key in keys} | dict(tx.rows(statements.c.id, keys, statements.c.id, statements.c.fact))
    shown = shown_as(tx, set(supported.values()))
    return {key: shown[fact] for key, fact in supported.items()}


def _evidence(tx: Transaction, rows: Sequence[Any]) -> dict[str, list[SourcedEvidence]]:
    claims = [(row, claim) for row in rows if (claim := read_claim(row.claim)).basis != INFERRED]
    sources = tx.rows(documents.c.id, {row.document for row, _ in claims}, documents.c.id, documents.c.summary)
    about = {key: read_summary(summary) for key, summary in sources}
    return {
        row.id: [
            SourcedEvidence(
                **evidence,
                statement=row.id,
                confidence=claim.confidence,
                date=about[row.document].date,
                metadata=about[row.document].metadata,
            )
            for evidence in from_json(row.evidence)
        ]
        for row, claim in claims
    }
