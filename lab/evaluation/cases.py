"""A file of cases: python -m lab.evaluation.cases FILE [--data FOLDER]

A case is a JSON line with an `id`, and a `text` or several `documents` for a new knowledge base. It may give a `date`,
a `schema`, patterns to `expect` and to `forbid`, `silent` (no output at all) and `entities` (how many bear a name).
A pattern is [subject, relation, object, qualifiers?]: `|` separates choices, `^` reverses and `*` is anything.
With --data, KnowledgeNet's property names stand for the relations that count as them.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from factwalk.core.document import Document
from factwalk.core.result import Argument, Relation, Result
from factwalk.core.schema import Schema
from factwalk.core.trained import directed
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_lines
from lab.evaluation.knowledgenet import read_names
from lab.evaluation.scores import Report, offsets

Names = dict[str, list[str]]


def evaluate(bench: Bench, path: Path, data: Path | None = None) -> Report:
    """The share of the cases that pass."""
    cases, names, report = bench.sample(read_lines(path)), read_names(data) if data else {}, Report()
    for case in cases:
        result = _run(bench, case)
        if found := sorted(set(faults(case, result, names))):
            output = (f"{r.relation}({r.subject.name} | {r.object.name}) {r.confidence:.2f}" for r in result.relations)
            text = case.get("text") or " ".join(case.get("documents", ()))
            report.note("failed", f"{case['id']}: {'; '.join(found)}", f"{text} => {', '.join(output)}")
    report.figures[f"share of {len(cases)} cases that pass"] = 1 - len(report.errors) / len(cases)
    return report


def _run(bench: Bench, case: Any) -> Result:
    target = case.get("schema") or "dbpedia"
    schema = target if isinstance(target, str) else Schema.model_validate(target)
    if "documents" not in case:
        return bench.extract([Document(id=case["id"], text=case["text"], date=case.get("date"))], schema)[0]
    documents = [Document(id=f"d{index}", text=text) for index, text in enumerate(case["documents"])]
    relations = bench.gather(documents, schema)
    return Result(id=case["id"], schema_name="", entities=[], relations=relations, open_relations=[])


def faults(case: Any, result: Result, names: Names) -> Iterator[str]:
    """Each way in which a result fails its case, or the promises that every result makes."""
    relations = result.relations
    yield from (f"lacks {pattern}" for pattern in case.get("expect", ()) if not _occurs(pattern, relations, names))
    yield from (f"has {pattern}" for pattern in case.get("forbid", ()) if _occurs(pattern, relations, names))
    if case.get("silent") and relations + result.open_relations:
        yield "is not silent"
    ends = [end for relation in relations for end in (relation.subject, relation.object) if end.id]
    for choices, wanted in case.get("entities", {}).items():
        if (count := len({end.id for end in ends if end.name.lower() in choices.lower().split("|")})) != wanted:
            yield f"has {count} entities named {choices}, not {wanted}"
    for relation in relations:
        yield from _broken_promises(relation, result, case.get("text"))


def _occurs(pattern: Sequence[Any], relations: list[Relation], names: Names) -> bool:
    subject, choices, object_, *qualifiers = pattern
    wanted = [directed(name) for choice in choices.split("|") for name in names.get(choice, [choice])]
    return any(
        name in ("*", relation.relation)
        and _bears(relation.object if swapped else relation.subject, subject)
        and _bears(relation.subject if swapped else relation.object, object_)
        and all(each.items() <= relation.qualifiers.model_dump().items() for each in qualifiers)
        for relation in relations
        for name, swapped in wanted
    )


def _bears(end: Argument, choices: str) -> bool:
    forms = {" ".join(form.lower().split()).removeprefix("the ").rstrip(".") for form in (end.name, end.value or "")}
    return choices == "*" or not forms.isdisjoint(choice.rstrip(".") for choice in choices.lower().split("|"))


def _broken_promises(relation: Relation, result: Result, text: str | None) -> Iterator[str]:
    if not 0 < relation.confidence <= 1:
        yield "has a confidence outside (0, 1]"
    if relation.subject.id == relation.object.id:
        yield "relates an entity to itself"
    mentions = [offsets(m) for entity in result.entities if entity.id == relation.subject.id for m in entity.mentions]
    for evidence in relation.evidence if text and not relation.inferred else ():
        if offsets(evidence.subject) not in mentions:
            yield "has a subject that is none of its entity's mentions"
        if evidence.text != text[evidence.start : evidence.end]:
            yield "has evidence whose offsets miss its text"


if __name__ == "__main__":
    parser = options(__doc__, data=False)
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    evaluate(bench_for(arguments), arguments.file, arguments.data).show(errors=True)
