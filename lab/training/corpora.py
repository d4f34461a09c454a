"""A reader for each training set. `selection.py` chooses among what they read."""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

from factwalk.core.trained import directed, trained_relations
from lab.evaluation.files import read_lines, read_table, read_text
from lab.training.model_labels import COMPLETE, labelled, labels_of, read_facts, written
from lab.training.passages import Fact, Passage, Region, Span, join_tokens, occurrences

HELD_OUT = frozenset({"P59", "P105", "P135", "P840", "P915", "P921", "P1435", "P1877", "P2094", "P3450"})
"""Wikidata properties that no training example states, kept to measure what a new relation gets."""
HELD_OUT_NAMES = re.compile(
    r"~.*(constellation|taxon rank|movement$|narrative|set in|setting|film(ing|ed) (location|in)|subject|topic"
    r"|heritage|after a work|(weight|competition) class|season of)"
)
"""The same properties, as model labels and Rel2Text may call them."""

CORE = {
    "product_or_service_of": "^product", "acquired_by": "^acquired", "collaboration": "partner",
    "client_of": "^customer", "shareholder_of": "^investor", "traded_on": "stock_exchange",
    "competitor_of": "competitor", "subsidiary_of": "parent_organization", "merged_with": "merged_with",
    "brand_of": "owner", "regulated_by": "regulator",
}  # fmt: skip
KNOWLEDGENET = {
    "CEO": "ceo", "CHILD_OF": "parent", "DATE_FOUNDED": "founding_date", "DATE_OF_BIRTH": "birth_date",
    "DATE_OF_DEATH": "death_date", "EDUCATED_AT": "educated_at", "EMPLOYEE_OR_MEMBER_OF": "affiliation",
    "FOUNDED_BY": "founder", "HEADQUARTERS": "headquarters", "NATIONALITY": "nationality",
    "PLACE_OF_BIRTH": "birth_place", "PLACE_OF_RESIDENCE": "residence", "POLITICAL_AFFILIATION": "party",
    "SPOUSE": "spouse", "SUBSIDIARY_OF": "parent_organization",
}  # fmt: skip


@cache
def properties(data: Path) -> dict[str, Any]:
    """Wikidata's properties, by id and by label."""
    rows = read_lines(data / "wikidata/properties.jsonl")
    return {row["label"]: row for row in rows} | {row["id"]: row for row in rows}


@cache
def _by_property() -> dict[str, str]:
    pairs = ((directed(listed), row.name) for row in trained_relations().values() for listed in row.wikidata)
    return {listed: "^" * reverse + name for (listed, reverse), name in pairs}


def _relation(data: Path, label: str) -> str | None:
    """Our name for a property, or None for one that is held out."""
    row = properties(data).get(label, {"id": None, "label": label})
    return None if row["id"] in HELD_OUT else _by_property().get(row["id"], "~" + row["label"])


def _facts(subjects: Iterable[Span], relation: str | None, objects: Iterable[Span], **more: Any) -> list[Fact]:
    ends = tuple(subjects), tuple(objects)
    if not (relation and all(ends)):
        return []
    name, reverse = directed(relation)
    return [Fact(ends[reverse], name, ends[not reverse], **more)]


def _between(spans: list[Span], first: int, last: int) -> list[Span]:
    return [(spans[first][0], spans[last][1])]


def knowledgenet(data: Path) -> Iterator[Passage]:
    """People's labels for a few properties of each passage, and model labels for all else."""
    labels = labels_of("knowledgenet")
    for document in read_lines(data / "knowledgenet/train.jsonl"):
        passage = Passage(document["documentText"], [])
        for part in document["passages"]:
            bounds = part["passageStart"], part["passageEnd"]
            gold = frozenset(KNOWLEDGENET[p["propertyName"]] for p in part["exhaustivelyAnnotatedProperties"])
            passage.regions.append(Region(*bounds, COMPLETE if part["passageId"] in labels else gold, gold))
            passage.facts += read_facts(labels.get(part["passageId"], ""), passage.text, *bounds)
            for fact in part["facts"]:
                subject, object_ = ((fact[f"{end}Start"], fact[f"{end}End"]) for end in ("subject", "object"))
                passage.facts += _facts([subject], KNOWLEDGENET[fact["propertyId"]], [object_], gold=True)
        yield passage


def _document(data: Path, document: Any) -> tuple[Passage, list[Span]]:
    """A document of DocRED's layout, and the span of each of its sentences."""
    text, spans = join_tokens([token for sentence in document["sents"] for token in sentence])
    firsts = [sum(map(len, document["sents"][:n])) for n in range(len(document["sents"]) + 1)]
    sentences = [_between(spans, first, stop - 1)[0] for first, stop in pairwise(firsts)]
    entities = [
        [_between(spans, firsts[m["sent_id"]] + m["pos"][0], firsts[m["sent_id"]] + m["pos"][1] - 1)[0] for m in entity]
        for entity in document["vertexSet"]
    ]
    passage = Passage(text, [])
    for label in document["labels"]:
        evidence = tuple(sum(sentences[n]) // 2 for n in label["evidence"])
        passage.facts += _facts(
            entities[label["h"]], _relation(data, label["r"]), entities[label["t"]], evidence=evidence
        )
    return passage, sentences


def redocred(data: Path) -> Iterator[Passage]:
    """Documents labelled in full for 96 properties."""
    documents = json.loads(read_text(data / "redocred/train.json.gz"))
    names = {_relation(data, label["r"]) for document in documents for label in document["labels"]}
    complete = frozenset(directed(name)[0] for name in names if name and name[0] != "~")
    for document in documents:
        passage, _ = _document(data, document)
        yield Passage(passage.text, passage.facts, [Region(0, len(passage.text), complete)])


def docred(data: Path) -> Iterator[Passage]:
    """DocRED lacks two thirds of its facts, so its labels count only where model labels fill them in."""
    labels = labels_of("docred")
    for number, document in enumerate(json.loads(read_text(data / "docred/train.json.gz"))):
        passage, sentences = _document(data, document)
        # What rests on several sentences is neither taught nor denied in any one of them.
        passage.facts = [f if len(f.evidence) == 1 else replace(f, evidence=(-1,)) for f in passage.facts]
        for n, bounds in enumerate(sentences):
            if (notation := labels.get(f"{number}:{n}")) is not None:
                passage.regions.append(Region(*bounds, COMPLETE))
                passage.facts += read_facts(notation, passage.text, *bounds)
        if passage.regions:
            yield Passage(passage.text[: passage.regions[-1].end], passage.facts, passage.regions)
        yield Passage(passage.text, [])  # For distilling, which needs no labels.


def gum(data: Path) -> Iterator[Passage]:
    """Model-labelled news, interviews, travel guides and papers, which mostly state no fact."""
    labels = labels_of("gum")
    for key, text in re.findall(
        r"(?ms)^# sent_id = (\S+)$.*?^# text = ([^\n]*)", read_text(data / "gum/train.conllu.gz")
    ):
        if key in labels:
            yield labelled(text, labels[key])


def gap(data: Path) -> Iterator[Passage]:
    """Model-labelled passages of Wikipedia that each name several people."""
    rows = read_table(data / "gap/gap-development.tsv")
    passages = {row["ID"].removeprefix("development-"): Passage(row["Text"], []) for row in rows}
    for key, notation in labels_of("gap").items():
        number, *offsets = key.split(":")
        passage, (start, end) = passages[number], map(int, offsets)
        passage.regions.append(Region(start, end, COMPLETE))
        passage.facts += read_facts(notation, passage.text, start, end)
    return iter(passages.values())


def fewrel(data: Path) -> Iterator[Passage]:
    """One labelled pair a sentence. Those of held-out properties are left out."""

    def read(row: Any) -> Passage:
        text, spans = join_tokens(row["tokens"])
        head, tail = (_between(spans, row[end][0], row[end][1] - 1) for end in "ht")
        return Passage(text, _facts(head, _relation(data, row["relation"]), tail))

    return (read(row) for row in read_lines(data / "fewrel/train.jsonl.gz") if _relation(data, row["relation"]))


def hyperred(data: Path) -> Iterator[Passage]:
    """Facts that have a qualifier."""

    def read(row: Any) -> Passage:
        text, spans = join_tokens(row["sentences"][0])
        facts = [
            _facts(_between(spans, a, b), _relation(data, name[3:]), _between(spans, c, d))
            for a, b, c, d, name, _ in row["relations"][0]
        ]
        return Passage(text, [fact for some in facts for fact in some])

    return map(read, read_lines(data / "hyperred/train.jsonl.gz"))


def core(data: Path) -> Iterator[Passage]:
    """Relations between companies, with model labels for the rest of some passages."""
    labels = labels_of("core")

    def read(row: Any) -> Passage:
        text, spans = join_tokens(row["context"])
        ends = [_between(spans, row[f"{end}_start"], row[f"{end}_end"]) for end in ("e1", "e2")]
        invert = row["invert_relation"]
        passage = labelled(text, labels[row["id"]]) if row["id"] in labels else Passage(text, [])
        passage.facts[:0] = _facts(ends[invert], CORE.get(row["relation"]), ends[not invert])
        return passage

    return map(read, read_lines(data / "core/train.jsonl.gz"))


def webred(data: Path) -> Iterator[Passage]:
    """Web sentences, some with model labels. In the others, a pair that no rater accepted is a hard negative."""
    labels = labels_of("webred")

    def read(number: int, row: Any) -> Passage:
        text, ends = "", {"SUBJ": [], "OBJ": []}
        for between, role, words in re.findall(r"(?s)(.*?)(?:(SUBJ|OBJ)\{([^}]*)\}|$)", row["sentence"]):
            text += between + words
            if role:
                ends[role].append((len(text) - len(words), len(text)))
        if str(number) in labels:
            return labelled(text, labels[str(number)])
        share = row["num_pos_raters"] / row["num_raters"]
        relation = None if 0 < share < 0.6 else _relation(data, row["relation_id"])
        return Passage(text, _facts(ends["SUBJ"], relation, ends["OBJ"], true=share > 0))

    return starmap(read, enumerate(read_lines(data / "webred/train.jsonl.gz")))


def _named(data: Path, text: str, subject: str, label: str, object_: str) -> Passage:
    ends = (occurrences(name.lower(), text.lower()) for name in (subject, object_))
    return Passage(text, _facts(next(ends), _relation(data, label), next(ends)))


def tekgen(data: Path) -> Iterator[Passage]:
    """Sentences aligned to triples by machine."""
    rows = read_lines(data / "tekgen/train.jsonl.gz")
    return (_named(data, row["sent"], row["sub_label"], row["rel"], row["obj_label"]) for row in rows)


def rel2text(data: Path) -> Iterator[Passage]:
    """Plain sentences for 1,522 relations."""
    rows = read_lines(data / "rel2text/train.jsonl.gz")
    return (_named(data, row["sentence"], row["head"], row["relation"], row["tail"]) for row in rows)


def pararel(data: Path) -> Iterator[Passage]:
    """Paraphrase patterns, filled with the names of FewRel's pairs for the same property."""
    names: dict[str, list[list[str]]] = {}
    for row in read_lines(data / "fewrel/train.jsonl.gz"):
        names.setdefault(row["relation"], []).append([" ".join(row["tokens"][slice(*row[end])]) for end in "ht"])
    choose = random.Random(0).choice
    for row in read_lines(data / "pararel/patterns.jsonl"):
        if row["relation"] in names:
            subject, object_ = choose(names[row["relation"]])
            text = row["pattern"].replace("[X]", subject).replace("[Y]", object_)
            yield _named(data, text, subject, row["relation"], object_)


def descriptions(data: Path) -> dict[str, tuple[list[str], list[str]]]:
    """The other names and the descriptions of each relation."""
    found: dict[str, tuple[list[str], list[str]]] = {}
    for row in read_lines(data / "rel2text/train.jsonl.gz"):
        found["~" + row["relation"]] = [], [row["description"]]
    for row in properties(data).values():
        found["~" + row["label"]] = row["aliases"], [row["description"]]
    for relation in trained_relations().values():
        same = [properties(data)[key] for key in relation.wikidata if key in properties(data)]
        found[relation.name] = [], [relation.description] * 2 + [row["description"] for row in same[:1]]
    return found


READERS: dict[str, Callable[[Path], Iterable[Passage]]] = {
    reader.__name__: reader
    for reader in (knowledgenet, redocred, docred, gum, gap, core, fewrel, hyperred, webred, tekgen, rel2text, pararel)
} | {
    "written": lambda _: written("written"),
    "properties": lambda _: written("properties"),
}
