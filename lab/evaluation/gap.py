"""GAP's ambiguous pronouns: python -m lab.evaluation.gap --data FOLDER"""

from pathlib import Path

from factwalk.core.document import Document
from factwalk.core.result import Result
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_table
from lab.evaluation.scores import Offsets, Report, Tally, offsets, shared

_FEMININE = {"she", "her", "hers"}
_LONGER_BY = 40
"""Characters by which our name may exceed the set's, which is often a first name alone."""


def evaluate(bench: Bench, data: Path) -> Report:
    """P, R and F1 over (pronoun, name) links, by the pronoun's gender."""
    rows = bench.sample(read_table(data / "gap/gap-validation.tsv"))
    return score(rows, bench.extract([Document(id=row["ID"], text=row["Text"]) for row in rows]))


def score(rows: list[dict[str, str]], results: list[Result]) -> Report:
    """A name is linked if it overlaps a name of the pronoun's entity."""
    report = Report()
    for row, result in zip(rows, results, strict=True):
        start, end = _span(row, "Pronoun")
        names = _names_of((start, end), result)
        linked = {key for key in "AB" if any(_is(name, _span(row, key)) for name in names)}
        truths = {key for key in "AB" if row[f"{key}-coref"] == "TRUE"}
        report.count("feminine" if row["Pronoun"].lower() in _FEMININE else "masculine", Tally.of(linked, truths))
        for key in linked ^ truths:
            marked = f"{row['Text'][:start]}[{row['Pronoun']}]{row['Text'][end:]}"
            report.note("missed" if key in truths else "wrong", row[key], marked)
    report.figures["F1"] = report.total.f1
    return report


def _span(row: dict[str, str], key: str) -> Offsets:
    start = int(row[f"{key}-offset"])
    return start, start + len(row[key])


def _names_of(pronoun: Offsets, result: Result) -> list[Offsets]:
    for entity in result.entities:
        if any(offsets(mention) == pronoun for mention in entity.mentions):
            return [offsets(mention) for mention in entity.mentions if mention.kind == "name"]
    return []


def _is(ours: Offsets, theirs: Offsets) -> bool:
    return shared(ours, theirs) > 0 and len(range(*ours)) <= len(range(*theirs)) + _LONGER_BY


if __name__ == "__main__":
    arguments = options(__doc__).parse_args()
    evaluate(bench_for(arguments), arguments.data).show(errors=arguments.errors)
