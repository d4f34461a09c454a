"""KnowledgeNet by span overlap: python -m lab.evaluation.knowledgenet --data FOLDER"""

from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import Any

from factwalk.core.document import Document
from factwalk.core.result import Result
from factwalk.core.trained import directed
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_lines, read_table
from lab.evaluation.scores import Offsets, Report, Tally, calibration_error, offsets, shared

Pair = tuple[Offsets, Offsets]
Guesses = dict[Pair, float]
"""The confidence of each subject and object."""


def read_names(data: Path) -> dict[str, list[str]]:
    """For each of the set's properties, the relations that count as it. `^` reverses one."""
    prefixes = {"dbpedia": "dbo:", "wikidata": "wdt:"}
    return {
        row["property"]: [
            "^" * swapped + prefix + name
            for column, prefix in prefixes.items()
            for name, swapped in map(directed, row[column].split())
        ]
        for row in read_table(data / "knowledgenet/mapping.tsv")
    }


def evaluate(bench: Bench, data: Path, schema: str = "dbpedia", split: str = "dev") -> Report:
    """P, R and F1 by property, and the calibration of what was guessed."""
    rows = bench.sample(read_lines(data / f"knowledgenet/{split}.jsonl"))
    results = bench.extract([Document(id=row["documentId"], text=row["documentText"]) for row in rows], schema)
    return score(rows, results, read_names(data))


def score(rows: list[Any], results: list[Result], names: dict[str, list[str]]) -> Report:
    """A passage is scored only on the properties that were labelled in full there."""
    report, judged = Report(), []
    for row, result in zip(rows, results, strict=True):
        for passage in row["passages"]:
            stated = _stated(result, (passage["passageStart"], passage["passageEnd"]))
            for name in (each["propertyName"] for each in passage["exhaustivelyAnnotatedProperties"]):
                judged += _judge(name, _guesses(stated, names[name]), passage, row["documentText"], report)
    report.figures = {"expected calibration error": calibration_error(judged), "F1": report.total.f1}
    return report


def _stated(result: Result, passage: Offsets) -> list[tuple[str, Pair, float]]:
    """The set labels a fact once for each pair of its ends' names and pronouns in the passage, so a guess does too."""
    forms = defaultdict(list)
    for entity in result.entities:
        forms[entity.id] = [offsets(mention) for mention in entity.mentions if mention.kind != "nominal"]
    stated = []
    for relation in result.relations:
        for evidence in () if relation.inferred else relation.evidence:
            ends = (offsets(evidence.subject), relation.subject.id), (offsets(evidence.object), relation.object.id)
            if any(shared(span, passage) for span, _ in ends):
                here = ([form for form in (span, *forms[key]) if shared(form, passage)] for span, key in ends)
                stated += [(relation.relation, pair, relation.confidence) for pair in product(*here)]
    return stated


def _guesses(stated: list[tuple[str, Pair, float]], names: list[str]) -> Guesses:
    guesses: Guesses = {}
    for relation, (subject, object_), confidence in sorted(stated, key=lambda each: each[2]):
        if relation in names:
            guesses[subject, object_] = confidence
        if f"^{relation}" in names:
            guesses[object_, subject] = confidence
    return guesses


def _judge(name: str, guesses: Guesses, passage: Any, text: str, report: Report) -> list[tuple[float, bool]]:
    truths = [
        ((fact["subjectStart"], fact["subjectEnd"]), (fact["objectStart"], fact["objectEnd"]))
        for fact in passage["facts"]
        if fact["propertyId"] == name
    ]
    wrong = [guess for guess in guesses if not any(_matches(guess, truth) for truth in truths)]
    missed = [truth for truth in truths if not any(_matches(guess, truth) for guess in guesses)]
    report.count(name, Tally(len(truths) - len(missed), len(wrong), len(missed)))
    for verdict, pairs in (("wrong", wrong), ("missed", missed)):
        for pair in pairs:
            ends = " | ".join(text[start:end] for start, end in pair)
            sureness = f" {guesses[pair]:.2f}" if verdict == "wrong" else ""
            report.note(verdict, f"{name}({ends}){sureness}", passage["passageText"])
    return [(confidence, guess not in wrong) for guess, confidence in guesses.items()]


def _matches(guess: Pair, truth: Pair) -> bool:
    """Both ends overlap, and neither wins its overlap by being far too long."""
    return guess[0] != guess[1] and all(
        shared(ours, theirs) and len(range(*ours)) <= 2 * len(range(*theirs)) + 30
        for ours, theirs in zip(guess, truth, strict=True)
    )


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--schema", choices=("dbpedia", "wikidata"), default="dbpedia")
    parser.add_argument("--split", choices=("dev", "train"), default="dev")
    arguments = parser.parse_args()
    evaluate(bench_for(arguments), arguments.data, arguments.schema, arguments.split).show(errors=arguments.errors)
