"""Text2KGBench's DBpedia ontologies as custom schemas: python -m lab.evaluation.text2kg --data FOLDER"""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from factwalk.core.document import Document
from factwalk.core.result import Result
from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import resolve
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_lines, read_text
from lab.evaluation.scores import Report, Tally

Triple = tuple[str, str, str]

_DRESSING = re.compile(r"^the | \(.*\)$|\.0$")


def evaluate(bench: Bench, data: Path) -> Report:
    """The mean F1 of the ontologies, each the mean of its sentences; and tallies by what training showed."""
    rows = bench.sample(read_lines(data / "text2kg-dbpedia/dev.jsonl"))
    report, group, means = Report(), _groups(data), []
    for ontology in read_lines(data / "text2kg-dbpedia/ontologies.jsonl"):
        if its := [row for row in rows if row["id"].startswith(f"{ontology['id']}_")]:
            results = bench.extract([Document(id=row["id"], text=row["sent"]) for row in its], schema_of(ontology))
            scores = [score(row, result, group, report) for row, result in zip(its, results, strict=True)]
            means.append([mean(column) for column in zip(*scores, strict=True)])
    lenient, strict = map(mean, zip(*means, strict=True))
    report.figures = {"F1 as the benchmark counts": lenient, "F1 over all output": strict}
    return report


def schema_of(ontology: Any) -> Schema:
    """Names and classes alone, as a user with that ontology would have."""
    meanings = {each["label"]: f"Subject: {each['domain']}. Object: {each['range']}." for each in ontology["relations"]}
    return Schema(name=ontology["id"], relations=[RelationType(name=n, description=d) for n, d in meanings.items()])


def score(row: Any, result: Result, group: Callable[[str], str], report: Report) -> tuple[float, float]:
    """A sentence's F1 on its true relations only, as the benchmark counts, and on all its output."""
    truths = {_triple(each["sub"], each["rel"], each["obj"]) for each in row["triples"]}
    guesses = set()
    for relation in result.relations:
        ends = relation.subject.name, relation.relation
        as_written, normal = _triple(*ends, relation.object.name), _triple(*ends, str(relation.object.value))
        guesses.add(normal if normal in truths and as_written not in truths else as_written)
    for triple in guesses | truths:
        report.count(group(triple[1]), Tally.of(guesses & {triple}, truths & {triple}))
    for triple in guesses ^ truths:
        report.note("missed" if triple in truths else "wrong", "{1}({0} | {2})".format(*triple), row["sent"])
    asked = {relation for _, relation, _ in truths}
    return Tally.of({guess for guess in guesses if guess[1] in asked}, truths).f1, Tally.of(guesses, truths).f1


def _triple(subject: str, relation: str, object_: str) -> Triple:
    return _plain(subject), _plain(relation), _plain(object_)


def _plain(name: str) -> str:
    """`"The_Salt_Orchard_(film)"` as `saltorchard`."""
    return "".join(_DRESSING.sub("", str(name).replace('"', "").replace("_", " ").lower().strip()).split())


def _groups(data: Path) -> Callable[[str], str]:
    """Sorts a relation's name: a trained relation, one of Rel2Text's (a few sentences each), or neither."""
    lines = read_text(Path(__file__).with_name("text2kg_synonyms.txt")).splitlines()
    trained = [name for line in lines if not line.startswith("#") for name in line.split()]
    trained += [relation.name.removeprefix("dbo:") for relation in resolve("dbpedia").relations if relation.same_as]
    groups = {_plain(row["relation"]): "seen in Rel2Text" for row in read_lines(data / "rel2text/train.jsonl.gz")}
    groups |= dict.fromkeys(map(_plain, trained), "seen, trained")
    return lambda relation: groups.get(relation, "unseen")


if __name__ == "__main__":
    arguments = options(__doc__).parse_args()
    evaluate(bench_for(arguments), arguments.data).show(errors=arguments.errors)
