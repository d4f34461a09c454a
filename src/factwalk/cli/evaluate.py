"""`factwalk evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from factwalk.cli.parameters import ExtractorUrl, GrounderUrl, ParserUrl, Workers
from factwalk.core.escaping import for_terminal

if TYPE_CHECKING:
    from factwalk.teach.scoring import Evaluation


def evaluate(
    files: Annotated[
        list[Path], Argument(help='JSON Lines with "text" and "relations", or a table of one fact a row.')
    ],
    schema: Annotated[str, Option(metavar="NAME|FILE", help="A built-in schema, or a YAML or JSON file.")] = "dbpedia",
    min_confidence: Annotated[float | None, Option(min=0, max=1, help="Leave out facts below this.")] = None,
    format_: Annotated[Literal["table", "json"], Option("--format")] = "table",
    mistakes: Annotated[bool, Option("--mistakes", help="Also list each missed label and wrong fact.")] = False,
    workers: Workers = 1,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Score a schema against documents that you have labelled."""
    from factwalk.api import Factwalk, evaluation

    with Factwalk(workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        scores = evaluation.evaluate(factwalk, files, schema=schema, min_confidence=min_confidence)
    for line in [scores.model_dump_json()] if format_ == "json" else _table(scores, mistakes):
        print(for_terminal(line.replace("\n", " ")))


def _table(scores: "Evaluation", mistakes: bool) -> list[str]:
    rows = [*scores.relations.items(), (f"all, in {scores.documents:,} documents", scores.total)]
    width = max(len(name) for name, _ in rows)
    return [
        *(f"{m.kind:6}  {m.subject} | {m.relation} | {m.object}  ({m.document})" for m in scores.mistakes if mistakes),
        f"{'relation':{width}}  found  missed  wrong  precision  recall     F1",
        *(
            f"{name:{width}}  {t.found:5}  {t.missed:6}  {t.wrong:5}  {t.precision:9.3f}  {t.recall:6.3f}  {t.f1:5.3f}"
            for name, t in rows
        ),
    ]
