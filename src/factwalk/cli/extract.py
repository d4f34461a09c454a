"""`factwalk extract`."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from factwalk.cli.parameters import ExtractorUrl, GrounderUrl, ParserUrl, Workers
from factwalk.cli.terminal import progress, say
from factwalk.core.kinds import FileFormat, Method
from factwalk.serving.resources import collecting_seldom

if TYPE_CHECKING:
    from factwalk.api import Failure, Result
    from factwalk.api.inputs import Source


@collecting_seldom()
def extract(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="FILE|DIR|-...", help="PDF, DOCX, HTML, text, CSV, JSON, TAC XML; - is standard input."),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A document's text, in place of a file.")] = None,
    schema: Annotated[
        str, Option(metavar="NAME|FILE", help="dbpedia, wikidata, tac-kbp, business, or a YAML or JSON file.")
    ] = "dbpedia",
    method: Annotated[Method, Option(help="paper is the untrained baseline.")] = "default",
    format_: Annotated[Literal["table", "jsonl", "csv"], Option("--format")] = "table",
    min_confidence: Annotated[float | None, Option(min=0, max=1, help="Leave out facts below this.")] = None,
    unasserted: Annotated[
        bool, Option("--unasserted", help="Also show what the text denies, asks, supposes or only plans.")
    ] = False,
    db: Annotated[
        str | None, Option(metavar="PATH|URL", help="Also store all here. What is already there is not done again.")
    ] = None,
    input_format: Annotated[FileFormat | None, Option(help="Where names and first bytes do not tell.")] = None,
    text_column: Annotated[str | None, Option(metavar="NAME", help="The column or field with the text.")] = None,
    lengths: Annotated[Path | None, Option(metavar="FILE", help="Check TAC documents against these counts.")] = None,
    workers: Workers = 1,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Print the facts that documents state."""
    if not paths and not text:
        raise BadParameter("name a file or folder, - for standard input, or --text.")
    from factwalk.api import Factwalk
    from factwalk.api.inputs import expected_documents, read
    from factwalk.cli.formats import WRITERS

    sources = read(_sources(paths or [], text or []), format=input_format, text_column=text_column, lengths=lengths)
    with Factwalk(db, workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        outcomes = factwalk.stream(
            sources, schema=schema, method=method, min_confidence=min_confidence, unasserted=unasserted
        )
        expected = 0
        if sys.stderr.isatty():
            expected = len(text or []) + sum(expected_documents(Path(path)) for path in paths or [])
            if expected or "-" in (paths or []):
                factwalk.start()  # A first run fetches a model, and that has a bar of its own.
        if not report(outcomes, WRITERS[format_](), expected):
            say("there were no documents to read.")


def report(outcomes: Iterable["Result | Failure"], write: Callable[["Result"], None], expected: int = 0) -> int:
    """Writes each result and names each failure. Exits with 1 after any failure, or else returns the count."""
    from factwalk.api import Failure

    count = failures = 0
    with progress("documents", expected) as show:
        for outcome in outcomes:
            count += 1
            if isinstance(outcome, Failure):
                failures += 1
                say(outcome.error.detail)
            else:
                write(outcome)
                for notice in outcome.notices:
                    say(f"document {outcome.id}: {notice}")
            show(count)
    if failures:
        if count > 1:
            say(f"{failures:,} of {count:,} documents failed.")
        raise Exit(1)
    return count


def _sources(paths: list[str], texts: list[str]) -> Iterator["Source"]:
    for path in paths:
        if path == "-":
            yield sys.stdin.buffer
        elif path:
            yield Path(path)
        else:
            raise BadParameter("a path is empty.")
    # Under an ASCII locale, Python leaves an argument's other bytes undecoded.
    yield from (os.fsencode(text).decode(errors="surrogateescape") for text in texts)
