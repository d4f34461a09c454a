"""`factwalk teach` and `factwalk apply`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from factwalk.cli.extract import report
from factwalk.cli.parameters import Database, ExtractorUrl, GrounderUrl, ParserUrl
from factwalk.cli.terminal import say
from factwalk.core.errors import BadInputError

if TYPE_CHECKING:
    from factwalk.api import Factwalk
    from factwalk.core.schema import RelationType


def teach(
    file: Annotated[Path, Argument(help="A schema in YAML or JSON. It is made if need be, and takes each answer.")],
    relation: Annotated[str, Argument(help="The relation's name.")],
    db: Database,
    description: Annotated[str | None, Option(help="One sentence on what it means.")] = None,
    example: Annotated[list[str] | None, Option(help='Such as "[Halden](subject) bought [Brisa](object)."')] = None,
    pair: Annotated[list[str] | None, Option(metavar="SUBJECT|OBJECT", help="Two names known to have it.")] = None,
    subject: Annotated[list[str] | None, Option(metavar="TYPE", help="A type that its subject may have.")] = None,
    object_: Annotated[list[str] | None, Option("--object", metavar="TYPE", help="The same for its object.")] = None,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Teach a relation by answering questions about the stored documents."""
    from factwalk.api.options import SCHEMA_SUFFIXES
    from factwalk.cli.review import review
    from factwalk.teach.files import note_in_file

    if file.suffix.lower() not in SCHEMA_SUFFIXES:
        raise BadParameter(f"the schema's file must end in {', '.join(SCHEMA_SUFFIXES)}.")
    pairs = [_pair(text) for text in pair or ()]
    given = _relation(name=relation, description=description, examples=example, subject=subject, object=object_)
    with _opened(db, parser_url, extractor_url, grounder_url) as factwalk:
        note_in_file(file, given)
        count = review(factwalk.teacher, file, given.name, pairs)
    say(f"{count} answers went into {file}. Use it with --schema, or on the stored documents with `factwalk apply`.")


def apply(
    schema: Annotated[str, Argument(metavar="NAME|FILE", help="A schema's name, or a YAML or JSON file.")],
    db: Database,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Read all stored documents in a schema, without parsing them again, and store the facts."""
    from factwalk.api.options import options_of

    target = options_of({"schema": schema}).target
    facts: list[int] = []
    with _opened(db, parser_url, extractor_url, grounder_url) as factwalk:
        expected = factwalk.teacher.corpus.count() if sys.stderr.isatty() else 0
        count = report(factwalk.teacher.apply(target), lambda result: facts.append(len(result.relations)), expected)
    say(f"found {sum(facts):,} facts in {count:,} documents.")


@contextmanager
def _opened(db: str, parser: str | None, extractor: str | None, grounder: str | None) -> Iterator["Factwalk"]:
    from factwalk.api import Factwalk
    from factwalk.kb.store import KnowledgeBase

    KnowledgeBase(db, create=False).close()  # A mistyped path is an error, not a new and empty store.
    with Factwalk(db, workers=1, parser=parser, extractor=extractor, grounder=grounder) as factwalk:
        yield factwalk


def _pair(text: str) -> tuple[str, str]:
    subject, _, object_ = (part.strip() for part in text.partition("|"))
    if not (subject and object_) or "|" in object_:
        raise BadParameter(f'write a pair as "Halden Foods | Brisa", not as {text!r}.')
    return subject, object_


def _relation(**fields: Any) -> "RelationType":
    from pydantic import ValidationError

    from factwalk.core.problem import faults_of
    from factwalk.core.schema import RelationType

    try:
        return RelationType.model_validate({name: value for name, value in fields.items() if value is not None})
    except ValidationError as error:
        raise BadInputError(faults_of(error)) from None
