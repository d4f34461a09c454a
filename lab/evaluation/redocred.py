"""Re-DocRED from raw text: python -m lab.evaluation.redocred --data FOLDER"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from factwalk.core.document import Document
from factwalk.core.result import Result
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_text
from lab.evaluation.scores import Offsets, Report, Tally, offsets, shared

End = int | str
"""The index of one of the set's entities, or the name of ours that matches none."""
Triple = tuple[End, str, End]

_HUGGING = {",", ".", ";", ":", ")", "'s", "%"}
_MUTUAL = "P26/P26 P3373/P3373 P190/P190 P361/P527 P155/P156 P1365/P1366 P749/P355 P36/P1376 P710/P1344"
_IMPLIED = {"P22": "P40", "P25": "P40", "P150": "P131"} | {
    one: other for pair in _MUTUAL.split() for one, other in (pair.split("/"), pair.split("/")[::-1])
}
"""The set labels these both ways round, so a guess one way counts as a guess of both."""


class Labelled(NamedTuple):
    """A document as running text."""

    text: str
    entities: list[list[Offsets]]
    facts: set[Triple]


def labelled(row: Any) -> Labelled:
    """Joins the set's tokens as prose would."""
    text, sentences = "", []
    for tokens in row["sents"]:
        sentences.append([])
        for token in tokens:
            text += "" if not text or text[-1] == "(" or token in _HUGGING else " "
            sentences[-1].append((len(text), len(text) + len(token)))
            text += token
    runs = [[sentences[each["sent_id"]][slice(*each["pos"])] for each in entity] for entity in row["vertexSet"]]
    entities = [[(run[0][0], run[-1][1]) for run in entity] for entity in runs]
    return Labelled(text, entities, {(label["h"], label["r"], label["t"]) for label in row["labels"]})


def evaluate(bench: Bench, data: Path, split: str = "dev") -> Report:
    """P, R and F1 by property, over the properties that the split uses."""
    everything = [labelled(row) for row in json.loads(read_text(data / f"redocred/{split}.json.gz"))]
    rows = bench.sample(list(enumerate(everything)))
    results = bench.extract([Document(id=str(index), text=row.text) for index, row in rows], "wikidata")
    return score([row for _, row in rows], results, {fact[1] for row in everything for fact in row.facts})


def score(rows: list[Labelled], results: list[Result], properties: set[str]) -> Report:
    """Compares (entity, property, entity) triples."""
    report = Report()
    for row, result in zip(rows, results, strict=True):
        guesses = _guesses(result, row.entities)
        guesses |= {(tail, _IMPLIED[name], head) for head, name, tail in guesses if name in _IMPLIED}
        for triple in {guess for guess in guesses if guess[1] in properties} | row.facts:
            report.count(triple[1], Tally.of(guesses & {triple}, row.facts & {triple}))
            if (triple in guesses) != (triple in row.facts):
                _note(report, triple, row)
    report.figures["F1"] = report.total.f1
    return report


def _guesses(result: Result, entities: list[list[Offsets]]) -> set[Triple]:
    mentions = {entity.id: [offsets(mention) for mention in entity.mentions] for entity in result.entities}
    guesses = set()
    for relation in result.relations:
        ends = []
        for role in ("subject", "object"):
            end = getattr(relation, role)
            spans = mentions.get(end.id, [offsets(getattr(evidence, role)) for evidence in relation.evidence])
            # What only the gazetteer supplies is not in the text, and the set could not have labelled it.
            if spans or end.id not in mentions:
                ends.append(_align(spans, entities, end.name))
        if len(ends) == 2:
            guesses.add((ends[0], relation.relation.removeprefix("wdt:"), ends[1]))
    return guesses


def _align(spans: list[Offsets], entities: list[list[Offsets]], name: str) -> End:
    """The entity whose mentions ours cover best. Two spans count if they share half of their joint extent."""
    support: dict[int, float] = defaultdict(float)
    for index, mentions in enumerate(entities):
        for theirs in mentions:
            shares = (shared(ours, theirs) / (max(*ours, *theirs) - min(*ours, *theirs)) for ours in spans)
            support[index] += sum(share for share in shares if share >= 0.5)
    return max((index for index in support if support[index]), key=support.__getitem__, default=name)


def _note(report: Report, triple: Triple, row: Labelled) -> None:
    head, name, tail = triple
    spans = [row.entities[end][0] for end in (head, tail) if isinstance(end, int)]
    ends = (f"?{end}" if isinstance(end, str) else row.text[slice(*row.entities[end][0])] for end in (head, tail))
    around = " ... ".join(row.text[max(0, start - 50) : end + 50] for start, end in spans)
    report.note("missed" if triple in row.facts else "wrong", f"{name}({' | '.join(ends)})", around)


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--split", choices=("dev", "train"), default="dev")
    arguments = parser.parse_args()
    evaluate(bench_for(arguments), arguments.data, arguments.split).show(errors=arguments.errors)
