"""Results on standard output, as a table, JSON Lines or CSV."""

import csv
import io
import sys
from collections.abc import Callable

from factwalk.api.views import Row, row_of
from factwalk.core.escaping import for_spreadsheet, for_terminal
from factwalk.core.result import Argument, Relation, Result

Write = Callable[[Result], None]

UNWRAPPED = 10_000
"""The width of a table in a file or a pipe, where a row should stay on one line."""


def _json_lines() -> Write:
    _use_utf8()
    return lambda result: print(for_terminal(result.model_dump_json()), flush=True)


def _csv() -> Write:
    _use_utf8()
    csv.writer(sys.stdout, lineterminator="\n").writerow(Row._fields)

    def write(result: Result) -> None:
        facts = (row_of(fact, kind, result.id) for kind, fact in result.facts())
        rows = (["" if cell is None else for_spreadsheet(_line(str(cell))) for cell in row] for row in facts)
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
        sys.stdout.flush()

    return write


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
        for kind, fact in result.facts():
            # As Text, a cell is never read as rich's markup.
            table.add_row(*(Text(_line(cell)) for cell in _table_row(kind, fact)), style="dim" * (kind != "stated"))
        with console.capture() as drawn:
            console.print(Text(_line(result.id), "bold"), table if table.rows else Text(" No facts."))
        print(*map(str.rstrip, drawn.get().split("\n")), sep="\n", flush=True)

    return write


def _table_row(kind: str, fact: Relation) -> list[str]:
    relation = f'"{fact.relation}"' if kind == "open" else fact.relation
    page = next((f"page {evidence.page}" for evidence in fact.evidence if evidence.page), "")
    notes = "; ".join(filter(None, ["" if kind == "stated" else kind, fact.qualifiers.in_words(), page]))
    return [fact.subject.name, relation, _shown(fact.object), f"{fact.confidence:.2f}", notes]


def _shown(end: Argument) -> str:
    return end.value if end.value and end.type == "DATE" else end.name


def _line(text: str) -> str:
    return for_terminal(" ".join(text.split()))


def _use_utf8() -> None:
    """Output must not depend on the locale, nor fail on a name that the locale cannot spell."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


WRITERS: dict[str, Callable[[], Write]] = {"table": _table, "jsonl": _json_lines, "csv": _csv}
