"""What each inference rule adds on Re-DocRED, from raw text.

python -m lab.kb.rules --data FOLDER [--split train] [--stated FOLDER] [--errors RULE]

Choose rules and their confidences on the train split. The set leaves some true facts out, so a rule is right more
often than its precision here says.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from factwalk.core.document import Document
from factwalk.core.result import Result
from factwalk.core.stages import Task
from lab.evaluation.files import read_text
from lab.evaluation.redocred import Labelled, _guesses, labelled, score
from lab.kb.stated import KEPT, enriched, stated

TASK = Task(target="wikidata")


def read_split(data: Path, split: str) -> tuple[list[Labelled], list[Document]]:
    """The labels and the documents."""
    rows = [labelled(row) for row in json.loads(read_text(data / f"redocred/{split}.json.gz"))]
    return rows, [Document(id=str(index), text=row.text) for index, row in enumerate(rows)]


def by_rule(rows: Sequence[Labelled], results: Sequence[Result], properties: set[str], shown: str | None) -> None:
    """Each rule with each property that it concludes: how many facts it adds, and how many the set has."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row, result in zip(rows, results, strict=True):
        for relation in (r for r in result.relations if r.inferred and r.relation[4:] in properties):
            for guess in _guesses(result.model_copy(update={"relations": [relation]}), row.entities):
                right, aligned = guess in row.facts, not any(isinstance(end, str) for end in guess[::2])
                count = counts[relation.inferred.rule, guess[1]]
                count.update(added=1, right=right, aligned=aligned, confidence=relation.confidence)
                if shown == relation.inferred.rule and not right:
                    print(
                        f"  {result.id}: {relation.subject.name} {guess[1]} {relation.object.name}", "?" * (not aligned)
                    )
    print(f"{'rule':34} {'added':>6} {'right':>6} {'both ends labelled':>19} {'confidence':>11}")
    for key, count in sorted(counts.items()):
        shares = count["right"] / count["added"], count["right"] / max(count["aligned"], 1)
        confidence = count["confidence"] / count["added"]
        print(f"{' '.join(key):34} {count['added']:6} {shares[0]:6.2f} {shares[1]:19.2f} {confidence:11.2f}")


def main() -> None:
    """Prints the table of rules, and F1 without and with them."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--split", choices=("dev", "train"), default="train")
    options.add_argument("--stated", type=Path, help=KEPT)
    options.add_argument("--errors", metavar="RULE", help="print this rule's mistakes")
    given = options.parse_args()
    rows, documents = read_split(given.data, given.split)
    properties = {fact[1] for row in rows for fact in row.facts}
    found = stated(documents, TASK, given.stated)
    totals = {"Stated": score(rows, [each.result for each in found], properties).total}
    results = [each.result for each in enriched(found)]
    totals["With inference"] = score(rows, results, properties).total
    by_rule(rows, results, properties, given.errors)
    for title, total in totals.items():
        print(f"{title}: {total}")


if __name__ == "__main__":
    main()
