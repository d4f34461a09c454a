"""The figures as the tables of docs/performance.md. A table or a row whose part was not run is left out."""

import math
from collections.abc import Iterable, Iterator, Sequence

from lab.speed.entailment import MODEL
from lab.speed.library import SCHEMA_SIZES
from lab.speed.measuring import COMMAND, SERVER, SERVICES, Figures
from lab.speed.texts import WEB

CORPORA = 1_000_000, 100_000_000
HOUR, DAY = 3600, 86_400

Rows = Iterator[Sequence[object]]
"""The header, then the rows."""


def report(figures: Figures) -> str:
    """Markdown."""
    tables = {
        "Targets": _targets,
        "Texts and interfaces": _interfaces,
        "Stages": _stages,
        "Two cores": _two_cores,
        "The entailment baseline": _baseline,
        "A million documents, and a hundred million": _sizing,
    }
    filled = {title: list(rows(figures)) for title, rows in tables.items()}
    return "\n\n".join(f"## {title}\n\n{_table(*rows)}" for title, rows in filled.items() if len(rows) > 1)


def _table(header: Sequence[object], *rows: Sequence[object]) -> str:
    def line(cells: Iterable[object]) -> str:
        return f"| {' | '.join(map(str, cells))} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def _seconds(figures: Figures) -> dict[str, dict[str, float]]:
    """CPU time, by interface and by kind of text."""
    found = {way: {kind: each.cost.cpu for kind, each in served.items()} for way, served in figures.served.items()}
    if figures.commands:
        found = {f"{COMMAND}, with its start": {kind: cost.cpu for kind, cost in figures.commands.items()}} | found
    return found


def _at_least(measure: str, value: float, target: float, detail: str = "") -> Sequence[str]:
    return measure, f"{target} or more", f"{value:.2f}{detail}", "yes" if value >= target else "**no**"


def _at_most(measure: str, value: float, target: float, detail: str = "") -> Sequence[str]:
    return measure, f"{target} at most", f"{value:.2f}{detail}", "yes" if value <= target else "**no**"


def _targets(figures: Figures) -> Rows:
    yield "Measure", "Target", "Measured", "Met"
    if web := figures.races.get(WEB):
        rates = f" ({web.tokens / web.ours:,.0f} against {web.tokens / web.stock:,.0f})"
        yield _at_least("Tokens a second on one core, over stock spaCy's", web.stock / web.ours, 1.0, rates)
    for way, (one, two) in figures.two_cores.items():
        if way != COMMAND:  # So short a run is much of it the start, which has a target of its own.
            yield _at_least(f"Two cores over one: {way.lower()}", one.wall / two.wall, 1.8)
    if SERVER in figures.served:
        share = figures.served[SERVER][WEB].share
        yield _at_least(f"{SERVER} with storing, per CPU second, over the library", share, 0.75)
    if figures.unstored:
        share, detail = figures.unstored.share, f" ({figures.served[SERVICES][WEB].share:.2f} with storing)"
        yield _at_least(f"{SERVICES} without storing, per CPU second, over the library", share, 0.65, detail)
    if waits := figures.latency:
        times = f" ({waits.ours * 1000:.1f} ms against {waits.stock * 1000:.1f})"
        yield _at_most("One sentence through `POST /extract`, over stock spaCy", waits.ours / waits.stock, 3, times)
    if figures.schemas:
        small, large = SCHEMA_SIZES
        ratio = figures.schemas[large] / figures.schemas[small]
        yield _at_most(f"Time with a schema of {large:,} relations, over one of {small}", ratio, 1.15)
    if start := figures.start:
        times = f" ({start.ours:.1f} s against {start.stock:.1f})"
        yield _at_most("Start to first fact, over `spacy.load` with its import", start.ours / start.stock, 1.5, times)
        loaded, met = ("loads one", "**no**") if start.help_loads_a_model else ("loads none", "yes")
        yield "`--help`", "loads no model", f"{loaded} ({start.help:.2f} s)", met
    if SERVER in figures.served:
        yield _at_most("Resident GB of a worker", figures.served[SERVER][WEB].worker_megabytes / 1000, 1.2)


def _interfaces(figures: Figures) -> Rows:
    others = _seconds(figures)
    yield "CPU µs a token", "Documents", "Tokens", "Stock spaCy (batch size)", "Python", *others
    for kind, race in figures.races.items():
        seconds = race.stock, race.ours, *(each[kind] for each in others.values())
        stock, *ours = (f"{each / race.tokens * 1e6:,.0f}" for each in seconds)
        yield kind, f"{race.documents:,}", f"{race.tokens:,}", f"{stock} ({race.batch_size})", *ours


def _stages(figures: Figures) -> Rows:
    races = figures.races.values()
    yield "CPU µs a token, and share", *figures.races
    for stage in dict.fromkeys(stage for race in races for stage in race.stages):
        yield stage, *(f"{r.stages[stage] / r.tokens * 1e6:,.0f} ({r.stages[stage] / r.ours:.0%})" for r in races)


def _two_cores(figures: Figures) -> Rows:
    yield "Seconds for the web pages", "One core", "Its CPU time", "Two cores", "Their CPU time", "Gain"
    for way, (one, two) in figures.two_cores.items():
        yield (
            way,
            *(f"{seconds:.1f}" for seconds in (one.wall, one.cpu, two.wall, two.cpu)),
            f"{one.wall / two.wall:.2f}",
        )


def _baseline(figures: Figures) -> Rows:
    if contest := figures.contest:
        yield f"{contest.documents} KnowledgeNet documents, {contest.tokens:,} tokens", "CPU µs a token", "Score"
        theirs = f"`{MODEL}`: {contest.questions:,} questions, threshold {contest.threshold}"
        for name, (seconds, tally) in (("factwalk", contest.ours), (theirs, contest.theirs)):
            yield name, f"{seconds / contest.tokens * 1e6:,.0f}", tally


def _sizing(figures: Figures) -> Rows:
    """Documents like the web pages, at the same cost each."""
    yield "Documents", "Through", "Core-hours", "Cores for one day", "Storage", "Hours of storing", "First bottleneck"
    for count in CORPORA if WEB in figures.races else ():
        scale = count / figures.races[WEB].documents
        yield f"{count:,}", "Python, no store", *_cores(scale * figures.races[WEB].ours), "none", "none", "Cores"
        for way, served in figures.served.items():
            cpu, storing = scale * served[WEB].cost.cpu, scale * served[WEB].storing
            limit = f"Cores, up to {cpu / storing:.0f}" if storing < DAY else "The store's one writer"
            size = f"{scale * served[WEB].stored_bytes / 1e9:,.0f} GB"
            yield f"{count:,}", way, *_cores(cpu), size, f"{storing / HOUR:,.1f}", limit


def _cores(seconds: float) -> tuple[str, int]:
    return f"{seconds / HOUR:,.0f}", math.ceil(seconds / DAY)
