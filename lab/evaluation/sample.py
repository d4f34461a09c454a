"""Draws random facts for a reader who sees no scores: python -m lab.evaluation.sample CORPUS --sheet FILE

CORPUS is JSON Lines, or CoNLL-U such as GUM's. The reader sets each line's `correct` to true or false, and
lab.evaluation.precision does the sums. A fact is correct if the text states it, both ends and its qualifiers are right,
and the relation's name fits.
"""

import json
import random
from pathlib import Path
from typing import Any

from factwalk.core.document import Document
from factwalk.core.result import Relation
from factwalk.core.schema import RelationType
from factwalk.core.schema_files import resolve
from factwalk.core.trained import directed, trained_relations
from lab.evaluation.bench import Bench, bench_for, options
from lab.evaluation.files import read_lines, read_text

CONTEXT = 400
"""Characters shown before the evidence, where a pronoun's antecedent usually is."""


def read_corpus(path: Path) -> list[Document]:
    """The documents of either kind of file."""
    if ".conllu" not in path.suffixes:
        return [Document.model_validate(row) for row in read_lines(path)]
    documents = []
    for block in read_text(path).split("# newdoc id = ")[1:]:
        name, *lines = block.splitlines()
        paragraphs: list[list[str]] = [[]]
        for line in lines:
            if line.split()[:2] == ["#", "newpar"]:
                paragraphs.append([])
            elif line.startswith("# text = "):
                paragraphs[-1].append(line.removeprefix("# text = "))
        documents.append(Document(id=name, text="\n\n".join(" ".join(each) for each in paragraphs if each)))
    return documents


def draw(bench: Bench, documents: list[Document], count: int, seed: int, schema: str) -> tuple[list[Any], float]:
    """The sheet's lines, and how many stated facts a document has."""
    results = bench.extract(documents, schema)
    facts = [
        (document, relation)
        for document, result in zip(documents, results, strict=True)
        for relation in result.relations
        if not relation.inferred
    ]
    meanings = {relation.name: _meaning(relation) for relation in resolve(schema).relations}
    chosen = random.Random(seed).sample(facts, min(count, len(facts)))
    return [_line(*fact, meanings[fact[1].relation]) for fact in chosen], len(facts) / len(documents)


def _meaning(relation: RelationType) -> str:
    trained = (
        "With the ends swapped: " * swapped + trained_relations()[name].description
        for name, swapped in map(directed, relation.same_as)
    )
    return " Or: ".join(trained) or relation.description


def _line(document: Document, relation: Relation, meaning: str) -> dict[str, Any]:
    first = relation.evidence[0]
    return {
        "document": document.id,
        "subject": relation.subject.name,
        "relation": relation.relation,
        "object": relation.object.name,
        "value": relation.object.value,
        "qualifiers": relation.qualifiers.model_dump(),
        "meaning": meaning,
        "opening": document.text[: min(CONTEXT // 2, max(0, first.start - CONTEXT))],
        "before": document.text[max(0, first.start - CONTEXT) : first.start],
        "evidence": [evidence.text for evidence in relation.evidence],
        "correct": None,
    }


def main() -> None:
    """Writes the sheet."""
    parser = options(__doc__, data=False)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sheet", type=Path, required=True)
    parser.add_argument("--facts", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--schema", default="dbpedia")
    arguments = parser.parse_args()
    if arguments.sheet.exists():
        parser.error(f"{arguments.sheet} exists, and may hold a reader's answers")
    bench = bench_for(arguments)
    documents = bench.sample(read_corpus(arguments.corpus))
    lines, density = draw(bench, documents, arguments.facts, arguments.seed, arguments.schema)
    arguments.sheet.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8")
    print(f"{len(lines)} facts drawn from {len(documents)} documents, which state {density:.1f} facts each")


if __name__ == "__main__":
    main()
