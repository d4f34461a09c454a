"""Documents whose names are labelled with who or what they stand for, read as the product reads them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factwalk.core.document import Document
from factwalk.core.result import Entity
from factwalk.core.stages import Task
from factwalk.kb.views import Extraction
from lab.evaluation.files import read_lines, read_text
from lab.evaluation.redocred import labelled
from lab.evaluation.scores import Offsets, shared
from lab.kb.stated import enriched, stated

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


def extracted(labelled: Sequence[Labelled], kept: Path | None) -> list[Extraction]:
    """The documents as the default pipeline reads them."""
    return enriched(stated([each.document for each in labelled], Task(), kept))


def aligned(extraction: Extraction, span: Offsets) -> Entity | None:
    """The entity whose mention covers a labelled span best, if they share half of their joint extent."""
    shares = [
        (shared(span, (m.start, m.end)) / (max(span[1], m.end) - min(span[0], m.start)), entity)
        for entity in extraction.result.entities
        for m in entity.mentions
    ]
    share, entity = max(shares, key=lambda pair: pair[0], default=(0, None))
    return entity if share >= 0.5 else None
