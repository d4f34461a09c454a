"""`factwalk kb ...`: the commands that look at a knowledge base's entities and correct them."""

from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel
from typer import Argument

from factwalk.cli.parameters import Database
from factwalk.cli.terminal import say
from factwalk.core.escaping import for_terminal

if TYPE_CHECKING:
    from factwalk.kb.store import KnowledgeBase


def entities(db: Database, name: Annotated[str, Argument(help="The start of any word of a name.")] = "") -> None:
    """Print the entities that bear a name, or all, as JSON Lines."""
    from factwalk.kb.views import EntityQuery

    with _open(db) as store:
        page = store.entities(EntityQuery(name=name))
        _print(*page.items)
        while page.next:
            page = store.entities(EntityQuery(name=name, cursor=page.next))
            _print(*page.items)


def entity(id_: Annotated[str, Argument(metavar="ID")], db: Database) -> None:
    """Print an entity's names, links, mentions and relations. A mention's `entity` is what `split` takes."""
    from factwalk.kb.views import Paging

    with _open(db) as store:
        _print(store.entity(id_, Paging(limit=1000)))


def merge(ids: Annotated[list[str], Argument(help="Two or more entities' ids.")], db: Database) -> None:
    """Make entities one, whatever documents come later."""
    with _open(db) as store:
        _print(store.merge(ids))


def split(ids: Annotated[list[str], Argument(help="Ids from documents' results.")], db: Database) -> None:
    """Take documents' entities out of their clusters, into one of their own."""
    with _open(db) as store:
        _print(store.split(ids))


def undo(judgement: Annotated[str, Argument(help="The id that `merge` or `split` printed.")], db: Database) -> None:
    """Take a merge or a split back."""
    with _open(db) as store:
        store.undo(judgement)
    say("taken back.")


def delete(document: Annotated[str, Argument(help="A stored document's id.")], db: Database) -> None:
    """Take a document away, and all that rests on it."""
    with _open(db) as store:
        store.delete(document)
    say("deleted.")


def _open(db: str) -> "KnowledgeBase":
    from factwalk.kb.store import KnowledgeBase

    return KnowledgeBase(db, create=False)


def _print(*items: BaseModel) -> None:
    for item in items:
        print(for_terminal(item.model_dump_json()))
