"""Results on standard output, as a table, JSON Lines or CSV."""

import csv
import io
import sys
from collections.abc import Callable, Iterator

from factwalk.core.escaping import for_spreadsheet, for_terminal
from factwalk.core.result import Argument, Relation, Result

Write = Callable[[Result], None]

CSV_COLUMNS = [
    "document", "id", "kind", "subject", "subject_type", "relation", "object", "object_type", "value", "confidence",
    "qualifiers", "evidence", "start", "end",
]  # fmt: skip
UNWRAPPED = 10_000
"""The width of a table in a file or a pipe, where a row should stay on one line."""


def _json_lines() -> Write:
    _use_utf8()
    return lambda result: print(for_terminal(result.model_dump_json()), flush=True)


def _csv() -> Write:
    _use_utf8()
    csv.writer(sys.stdout, lineterminator="\n").writerow(CSV_COLUMNS)

    def write(result: Result) -> None:
        rows = ([for_spreadsheet(_line(str(cell))) for cell in _csv_row(result.id, *fact)] for fact in _facts(result))
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
        sys.stdout.flush()

    return write


def _csv_row(document: str, kind: str, fact: Relation) -> list[object]:
    ends = fact.subject.name, fact.subject.type, fact.relation, fact.object.name, fact.object.type
    evidence = next(((first.text, first.start, first.end) for first in fact.evidence), ("", "", ""))
    return [document, fact.id, kind, *ends, fact.object.value or "", fact.confidence, _qualifiers(fact), *evidence]


def _table() -> Write:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    _use_utf8()
    console = Console(width=None if sys.stdout.isatty() else UNWRAPPED)

    def write(result: Result) -> None:
        names = "Subject", "Relation", "Object", "Conf.", "Notes"
        table = Table(*(Column(name, overflow="fold") for name in names), box=box.SIMPLE_HEAD, show_edge=False)
        for kind, fact in _facts(result):
            # As Text, a cell is never read as rich's markup.
            table.add_row(*(Text(_line(cell)) for cell in _table_row(kind, fact)), style="dim" * (kind != "stated"))
        with console.capture() as drawn:
            console.print(Text(_line(result.id), "bold"), table if table.rows else Text(" No facts."))
        print(*map(str.rstrip, drawn.get().split("\n")), sep="\n", flush=True)

    return write


def _table_row(kind: str, fact: Relation) -> list[str]:
    relation = f'"{fact.relation}"' if kind == "open" else fact.relation
    notes = "; ".join(filter(None, ["" if kind == "stated" else kind, _qualifiers(fact)]))
    return [fact.subject.name, relation, _shown(fact.object), f"{fact.confidence:.2f}", notes]


def _shown(end: Argument) -> str:
    return end.value if end.value and end.type == "DATE" else end.name


def _facts(result: Result) -> Iterator[tuple[str, Relation]]:
    """Each fact with its kind: stated, inferred, open, or the way in which it is not asserted."""
    yield from (("inferred" if fact.inferred else "stated", fact) for fact in result.relations)
    yield from (("open", fact) for fact in result.open_relations)
    yield from ((str(fact.modality), fact) for fact in result.unasserted or ())


def _qualifiers(fact: Relation) -> str:
    given = fact.qualifiers.model_dump().items()
    return "; ".join(name if value is True else f"{name.replace('_', ' ')} {value}" for name, value in given if value)


def _line(text: str) -> str:
    return for_terminal(" ".join(text.split()))


def _use_utf8() -> None:
    """Output must not depend on the locale, nor fail on a name that the locale cannot spell."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


WRITERS: dict[str, Callable[[], Write]] = {"table": _table, "jsonl": _json_lines, "csv": _csv}
