"""Documents whose names are labelled with who or what they stand for, read as the product reads them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factwalk.core.assembly import assemble
from factwalk.core.document import Document
from factwalk.core.facts import Facts
from factwalk.core.result import Entity
from factwalk.core.stages import Parser, Task
from factwalk.kb.enrichment import enrich
from factwalk.kb.views import Extraction
from lab.evaluation.files import read_lines, read_text
from lab.evaluation.redocred import labelled
from lab.evaluation.scores import Offsets, shared

PRONOUNS = frozenset(
    [
        "he",
        "him",
        "his",
        "she",
        "her",
        "it",
        "its",
        "they",
        "their",
        "them",
        "i",
        "my",
        "me",
        "we",
        "our",
        "us",
        "who",
        "whose",
        "which",
        "where",
        "that",
    ]
)


class Labelled(NamedTuple):
    """A document, and the label of each of its labelled names: empty where the annotators gave none."""

    document: Document
    labels: dict[Offsets, str]


def knowledgenet(data: Path, split: str) -> list[Labelled]:
    """The named arguments of its facts, with their Wikidata IRIs."""
    found = []
    for row in read_lines(data / f"knowledgenet/{split}.jsonl"):
        labels: dict[Offsets, str] = {}
        for fact in (fact for passage in row["passages"] for fact in passage["facts"]):
            for role in ("subject",) if fact["propertyId"].startswith("DATE_") else ("subject", "object"):
                span = fact[f"{role}Start"], fact[f"{role}End"]
                if fact[f"{role}Text"].lower() not in PRONOUNS or fact[f"{role}Text"] == "US":
                    labels[span] = labels.get(span) or fact[f"{role}Uri"]
        if labels:
            found.append(Labelled(Document(id=row["documentId"], text=row["documentText"]), labels))
    return found


def redocred_halves(data: Path, split: str) -> list[Labelled]:
    """Each document cut in two between its sentences. A label is a document's number and an entity's, such as "7/2"."""
    found = []
    for number, row in enumerate(json.loads(read_text(data / f"redocred/{split}.json.gz"))):
        middle = len(row["sents"]) // 2
        for half, (first, stop) in enumerate(((0, middle), (middle, len(row["sents"])))):
            entities = [
                [
                    m | {"sent_id": m["sent_id"] - first}
                    for m in entity
                    if first <= m["sent_id"] < stop and m["type"] not in ("TIME", "NUM")
                ]
                for entity in row["vertexSet"]
            ]
            part = labelled({"sents": row["sents"][first:stop], "vertexSet": entities, "labels": []})
            labels = {span: f"{number}/{index}" for index, spans in enumerate(part.entities) for span in spans}
            found.append(Labelled(Document(id=f"{number}/{half}", text=part.text), labels))
    return found


def entities_only(documents: Sequence[Document], parser: Parser) -> list[Extraction]:
    """Each document's entities with their links, and no relations: so the measures do not depend on a schema."""
    task, found = Task(), []
    for document, parse in zip(documents, parser.parse(list(documents)), strict=True):
        result = assemble(parse, [Facts()] * len(parse.sentences), task)
        found.append(Extraction(document, parse, enrich(document, parse, result, task), task, "parser"))
    return found


def aligned(extraction: Extraction, span: Offsets) -> Entity | None:
    """The entity whose mention covers a labelled span best, if they share half of their joint extent."""
    shares = [
        (shared(span, (m.start, m.end)) / (max(span[1], m.end) - min(span[0], m.start)), entity)
        for entity in extraction.result.entities
        for m in entity.mentions
    ]
    share, entity = max(shares, key=lambda pair: pair[0], default=(0, None))
    return entity if share >= 0.5 else None
