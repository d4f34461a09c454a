"""`factwalk export` and `factwalk kb ...`: the commands on a knowledge base."""

import codecs
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from factwalk.cli import entities
from factwalk.cli.extract import report
from factwalk.cli.parameters import Database, ExtractorUrl, GrounderUrl, ParserUrl, Workers
from factwalk.cli.terminal import say
from factwalk.core.escaping import for_terminal

kb = Typer(help="Maintain a knowledge base.", no_args_is_help=True)
for command in (entities.entities, entities.entity, entities.merge, entities.split, entities.undo, entities.delete):
    kb.command()(command)


def export(
    db: Database,
    format_: Annotated[Literal["jsonl", "csv", "turtle", "neo4j", "tac"], Option("--format")] = "jsonl",
    schema: Annotated[str | None, Option(help="Only this schema's relations.")] = None,
    subject: Annotated[str | None, Option(help="An entity's id or name.")] = None,
    relation: Annotated[str | None, Option(help="Such as dbo:birthPlace.")] = None,
    object_: Annotated[str | None, Option("--object", help="An entity's id or name, or a literal's value.")] = None,
    document: Annotated[str | None, Option(help="Only what this document supports.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Leave out facts below this.")] = 0,
    on: Annotated[str | None, Option(help="Only what held on this day, or in this month or year.")] = None,
    all_: Annotated[bool, Option("--all", help="Also the losing values of single-valued relations.")] = False,
    open_: Annotated[bool, Option("--open", help="Open relations in place of the schemas' relations.")] = False,
) -> None:
    """Write a knowledge base to standard output."""
    from factwalk.kb import dates
    from factwalk.kb.store import KnowledgeBase
    from factwalk.kb.views import Selection

    if on is not None and not dates.parts(on):
        raise BadParameter("write a date as 2020-06-30, 2020-06 or 2020.", param_hint="--on")
    if format_ == "neo4j" and sys.stdout.isatty():
        raise BadParameter("neo4j is a zip file: send it to one, with > graph.zip.")
    selection = Selection(
        subject=subject,
        relation=relation,
        object=object_,
        document=document,
        schema_name=schema,
        min_confidence=min_confidence,
        on=on,
        all=all_,
        open=open_,
    )
    with KnowledgeBase(db, create=False) as store:
        chunks = store.export(format_, selection)
        if sys.stdout.isatty():
            chunks = (for_terminal(text.replace("\r\n", "\n")).encode() for text in codecs.iterdecode(chunks, "utf-8"))
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()


@kb.command("import")
def import_reference(
    file: Annotated[Path, Argument(help="JSON Lines, CSV or RDF: ids, names, aliases, types and descriptions.")],
    db: Database,
) -> None:
    """Load your own reference knowledge base to link entities to, in place of any loaded before."""
    from factwalk.kb.store import KnowledgeBase

    with KnowledgeBase(db) as store:
        count = store.import_reference(file)
    say(f"imported {count:,} entries. `factwalk kb reextract` links the documents that are already stored.")


@kb.command()
def reextract(
    db: Database,
    workers: Workers = 1,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Extract stored documents again, after an upgrade or an import. If stopped, it goes on where it was."""
    from factwalk.api import Factwalk
    from factwalk.kb.store import KnowledgeBase

    KnowledgeBase(db, create=False).close()  # A mistyped path is an error, not a new and empty store.
    with Factwalk(db, workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        count = report(factwalk.reextract(), lambda _: None)
    say(f"{count:,} results were out of date, and have been replaced." if count else "all is up to date.")
