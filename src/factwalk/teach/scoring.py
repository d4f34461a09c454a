"""Scores results against a user's own labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, computed_field

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.core.result import Argument, Relation, Result
from factwalk.core.schema import Schema, suggestion

_PARTS = ("subject", "relation", "object")
_SHAPE = 'Give "relations": [{"subject", "relation", "object"}, ...], or columns of those three names.'
_ARTICLE = re.compile(r"^(the|an?) ")


class Label(NamedTuple):
    """A fact, by the names of its parts."""

    subject: str
    relation: str
    object: str


class Tally(BaseModel):
    """Labels that were found and missed, and facts that no label bears out."""

    found: int = 0
    missed: int = 0
    wrong: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def precision(self) -> float:
        """The share of the facts that are right."""
        return self.found / (self.found + self.wrong or 1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recall(self) -> float:
        """The share of the labels that were found."""
        return self.found / (self.found + self.missed or 1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def f1(self) -> float:
        """Their harmonic mean."""
        return 2 * self.found / (2 * self.found + self.wrong + self.missed or 1)


class Mistake(BaseModel):
    """A label that was missed, or a fact that is wrong."""

    kind: Literal["missed", "wrong"]
    document: str
    subject: str
    relation: str
    object: str


class Evaluation(BaseModel):
    """How well a schema does on labelled documents."""

    documents: int
    total: Tally
    relations: dict[str, Tally]
    mistakes: list[Mistake]


class Labelled(NamedTuple):
    """A document with all the facts that it states."""

    document: Document
    labels: list[Label]


def labelled(documents: Iterable[Document], schema: Schema) -> list[Labelled]:
    """Documents with the labels in their metadata. The rows of a table that share a text are one document."""
    names = {_plain(relation.name): relation.name for relation in schema.relations}
    names |= {relation.name: relation.name for relation in schema.relations}
    found: dict[str, Labelled] = {}
    for document in documents:
        _, labels = found.setdefault(document.text, Labelled(document.model_copy(update={"metadata": {}}), []))
        for label in _labels(document):
            if not (name := names.get(label.relation) or names.get(_plain(label.relation))):
                close = suggestion(label.relation, set(names.values())) or "."
                raise BadInputError(f"{_place(document)}: {schema.name!r} has no relation {label.relation!r}{close}")
            labels.append(label._replace(relation=name))
    if not any(labels for _, labels in found.values()):
        raise BadInputError(f"No document has a label. {_SHAPE}")
    return list(found.values())


def score(pairs: Iterable[tuple[Labelled, Result]], schema: Schema) -> Evaluation:
    """Only relations with a label somewhere are judged. An inferred fact can find a label, but is never wrong."""
    symmetric = {relation.name for relation in schema.relations if relation.symmetric}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    mistakes, documents = [], 0
    for (document, labels), result in pairs:
        documents += 1
        for kind, label in _judge(document.text, labels, result, symmetric):
            counts[label.relation][kind] += 1
            if kind != "found":
                mistakes.append(Mistake.model_validate({"kind": kind, "document": document.id} | label._asdict()))
    judged = {name: count for name, count in sorted(counts.items()) if count["found"] or count["missed"]}
    return Evaluation(
        documents=documents,
        total=Tally(**sum(judged.values(), Counter())),
        relations={name: Tally(**count) for name, count in judged.items()},
        mistakes=[mistake for mistake in mistakes if mistake.relation in judged],
    )


def _judge(text: str, labels: list[Label], result: Result, symmetric: set[str]) -> Iterator[tuple[str, Label]]:
    stating = defaultdict(set)
    names = {e.id: {text[m.start : m.end] for m in e.mentions if m.kind != "pronoun"} for e in result.entities}
    for fact in result.relations:
        for subject in _spellings(fact.subject, names):
            for object_ in _spellings(fact.object, names):
                stating[subject, fact.relation, object_].add(fact.id)
                if fact.relation in symmetric:
                    stating[object_, fact.relation, subject].add(fact.id)
    right: set[str] = set()
    for key, label in {(_plain(each.subject), each.relation, _plain(each.object)): each for each in labels}.items():
        if not stating[key] or not stating[key] <= right:  # Else it repeats a label in other words.
            yield "found" if stating[key] else "missed", label
        right |= stating[key]
    yield from (("wrong", _as_label(fact)) for fact in result.relations if fact.id not in right and not fact.inferred)


def _as_label(fact: Relation) -> Label:
    return Label(fact.subject.name, fact.relation, fact.object.name)


def _spellings(end: Argument, names: Mapping[str, set[str]]) -> set[str]:
    return {_plain(name) for name in (end.name, end.value or end.name, *names.get(end.id or "", ()))}


def _plain(name: str) -> str:
    """Without case, punctuation or a leading article."""
    return _ARTICLE.sub("", " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())))


def _labels(document: Document) -> Iterator[Label]:
    fields = _fields(document.metadata)
    records = fields.get("relations") or ([fields] if fields.keys() & set(_PARTS) else [])
    for record in records if isinstance(records, list) else [None]:
        parts = [_name(_fields(record).get(part)) for part in _PARTS] if isinstance(record, dict) else [""]
        if not all(parts):
            raise BadInputError(f"{_place(document)}: a label lacks its subject, relation or object. {_SHAPE}")
        yield Label(*parts)


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in record.items()}


def _name(part: Any) -> str:
    """An end may also be written as in a result, so that a corrected result serves as labels."""
    name = part.get("name") if isinstance(part, dict) else part
    return str(name).strip() if isinstance(name, str | int | float) else ""


def _place(document: Document) -> str:
    return f"document {document.id} ({document.text[:40]!r})"
