"""Reads the public data sets as running text with labelled spans."""

import argparse
import csv
import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Label:
    start: int
    end: int
    type: str
    entity: object = None


@dataclass
class Passage:
    text: str
    labels: list[Label] = field(default_factory=list)
    facts: list[tuple] = field(default_factory=list)
    """(subject, relation, object), with each end as the set gives it."""


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the data sets")
    return parser


def read(path: Path) -> str:
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in read(path).split("\n") if line.strip()]


def join(tokens: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """Tokens as people would have typed them, and each one's span."""
    text, spans, quoted, glued = "", [], False, True
    for token in tokens:
        closing = token in {",", ".", ";", ":", ")", "]", "'s", "’s", "%", "-", "!", "?"} or (token == '"' and quoted)
        text += "" if glued or closing else " "
        spans.append((len(text), len(text) + len(token)))
        text += token
        quoted ^= token == '"'
        glued = token in {"(", "[", "-", "$"} or (token == '"' and quoted)
    return text, spans


def docred(path: Path) -> Iterator[Passage]:
    for document in json.loads(read(path)):
        text, spans = join([token for sentence in document["sents"] for token in sentence])
        before = [sum(map(len, document["sents"][:index])) for index in range(len(document["sents"]))]
        labels = [
            Label(spans[at + m["pos"][0]][0], spans[at + m["pos"][1] - 1][1], m["type"], index)
            for index, entity in enumerate(document["vertexSet"])
            for m in entity
            for at in [before[m["sent_id"]]]
        ]
        yield Passage(text, labels, [(fact["h"], fact["r"], fact["t"]) for fact in document["labels"]])


def knowledgenet(path: Path) -> Iterator[Passage]:
    """A label's type is the property and the role, as in `CEO subject`; its entity is the Wikidata link, if any."""
    for document in read_lines(path):
        passage = Passage(document["documentText"])
        for fact in (fact for part in document["passages"] for fact in part["facts"]):
            ends = [
                Label(fact[f"{role}Start"], fact[f"{role}End"], f"{fact['propertyId']} {role}", fact.get(f"{role}Uri"))
                for role in ("subject", "object")
            ]
            passage.labels += ends
            passage.facts.append((ends[0], fact["propertyId"], ends[1]))
        yield passage


def gap(path: Path) -> Iterator[Passage]:
    """Three labels: the pronoun and the two names, whose entity says whether the pronoun stands for them."""
    for row in csv.DictReader(read(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        starts = {key: int(row[f"{key}-offset"]) for key in ("Pronoun", "A", "B")}
        labels = [Label(at, at + len(row[key]), key, row.get(f"{key}-coref") == "TRUE") for key, at in starts.items()]
        yield Passage(row["Text"], labels)


@dataclass
class Word:
    start: int
    end: int
    text: str
    tag: str
    head: int
    dep: str


@dataclass
class GumMention:
    """A whole noun phrase, as GUM marks it."""

    words: range
    head: int
    type: str
    entity: str


@dataclass
class GumDocument:
    text: str = ""
    words: list[Word] = field(default_factory=list)
    mentions: list[GumMention] = field(default_factory=list)


def gum(path: Path) -> Iterator[GumDocument]:
    for source in read(path).split("# newdoc id")[1:]:
        document = GumDocument()
        for sentence in source.split("\n\n"):
            if "# newpar" in sentence and document.text:
                document.text += "\n\n"
            _add_sentence(document, [line.split("\t") for line in sentence.split("\n") if line[:1].isdigit()])
        yield document


def _add_sentence(document: GumDocument, rows: list[list[str]]) -> None:
    base, opened, joined, after = len(document.words), [], 0, " "
    for number, text, _, _, tag, _, head, dep, _, misc in rows:
        space = "" if "SpaceAfter=No" in misc else " "
        if "-" in number:
            joined, after = int(number.split("-")[1]), space
        if not number.isdigit():
            continue
        at = len(document.text)
        document.words.append(Word(at, at + len(text), text, tag, base + int(head) - 1 if int(head) else -1, dep))
        document.text += text + ("" if int(number) < joined else after if int(number) == joined else space)
        marks = re.search(r"Entity=([^|]*)", misc)
        for opening, body, closing in re.findall(r"(\(?)([^()]+)(\)?)", marks[1] if marks else ""):
            if opening:
                opened.append((*body.split("-")[:2], len(document.words) - 1))
            if closing and (match := [o for o in opened if o[0] == body.split("-")[0]]):
                opened.remove(match[-1])
                entity, kind, first = match[-1]
                words = range(first, len(document.words))
                document.mentions.append(GumMention(words, -1, kind, entity))
    for mention in document.mentions:
        if mention.head < 0:
            mention.head = next(i for i in mention.words if document.words[i].head not in mention.words)
