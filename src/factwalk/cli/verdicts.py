"""`factwalk confirm`, `factwalk reject` and `factwalk withdraw`."""

from typing import Annotated, Literal

from typer import Argument

from factwalk.cli.parameters import Database
from factwalk.cli.terminal import say

Ids = Annotated[list[str], Argument(metavar="ID...", help="Relations' ids, from a result or an export.")]


def confirm(ids: Ids, db: Database) -> None:
    """Say that stored facts are right. They get a confidence of 1, and win against their rivals."""
    _judge(ids, db, "confirmed")


def reject(ids: Ids, db: Database) -> None:
    """Say that stored facts are wrong. They stay out of queries and exports, even if they are stated again."""
    _judge(ids, db, "rejected")


def withdraw(ids: Ids, db: Database) -> None:
    """Take a confirmation or a rejection back."""
    from factwalk.kb.store import KnowledgeBase

    with KnowledgeBase(db, create=False) as store:
        for relation in ids:
            store.withdraw(relation)
            say(f"withdrew the verdict on {relation}.")


def _judge(ids: list[str], db: str, verdict: Literal["confirmed", "rejected"]) -> None:
    from factwalk.kb.store import KnowledgeBase

    with KnowledgeBase(db, create=False) as store:
        for relation in ids:
            if fact := store.judge(relation, verdict).relation:
                say(f"{verdict} {fact.id}: {fact.subject.name} | {fact.relation} | {fact.object.name}")
