"""A document's relations as the store keeps them: all that combining needs, and none of the evidence."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic_core import from_json

from factwalk.core.document import Document
from factwalk.core.ids import content_id
from factwalk.core.result import Argument, Entity, Relation, Result
from factwalk.kb import dates
from factwalk.kb.inference import inverses
from factwalk.kb.names import name_key
from factwalk.kb.rules import INVERSE, UNQUALIFIED, is_premise_across
from factwalk.kb.traits import path_of
from factwalk.kb.transaction import keyed
from factwalk.kb.vocabulary import Vocabulary

INFERRED, INVERTED, STATED = range(3)
"""How a document gives a relation. The inverse of a stated relation is as good as stated."""
NAMED, OPEN = "r ", "o "
"""Keep the schemas' relations and the open ones in two ranges of one index."""
_TELLING_SENTENCE = 80
"""Two documents that share a sentence of this many characters have it from one source."""


class Form(NamedTuple):
    """All of a claim but its entities and its grounds: what the claims of one fact have in common."""

    schema: str
    relation: str
    """With NAMED or OPEN in front."""
    literal: Sequence[str | None] | None
    """The name, type and value of an object that is no entity."""
    single: str
    """The end, "subject" or "object", that has only one such relation at a time, if either has."""
    time: str | None
    """See `Vocabulary.time`."""
    path: Sequence[int | str]
    """The parts of a date or a place, the widest first. A value agrees with those that it begins."""
    premise: str | None
    """What it means, if rules across documents take that."""


class Claim(NamedTuple):
    """One document's word, or one inference across documents, for a fact."""

    subject: str
    object: str | None
    form: Form
    task: str
    basis: int
    confidence: float
    qualifiers: dict[str, str | bool]
    year: str = ""
    """The document's."""
    sentence: int = 0
    rule: str | None = None
    premises: Sequence[str] = ()
    roots: Sequence[str] = ()
    """The stated relations behind an inferred one. It falls with any that loses to a rival or is rejected."""

    @property
    def rank(self) -> float:
        """The order of a fact's statements."""
        return -(2 * self.basis + self.confidence)

    def ends(self, clusters: Mapping[str, str]) -> tuple[str, str]:
        """The keys of its subject and object, given each entity's cluster."""
        if self.form.literal:
            return clusters[self.subject], literal_key(self.form.literal[2] or name_key(self.form.literal[0] or ""))
        return clusters[self.subject], clusters[self.object or ""]

    def fact(self, clusters: Mapping[str, str]) -> str:
        """The id of the combined relation that it supports."""
        return content_id("f", self.form.schema, self.form.relation, *self.ends(clusters))


def read_claim(stored: str) -> Claim:
    """A claim from its JSON."""
    subject, object_, form, *rest = from_json(stored)
    return Claim(subject, object_, Form(*form), *rest)


def literal_key(value: str) -> str:
    """Stands for a literal where a cluster's id would."""
    return keyed(f"={value}")


def form_of(
    name: str, subject: Argument, object_: Argument, vocabulary: Vocabulary, places: Mapping[str, Entity]
) -> Form:
    """The form of a relation of a schema."""
    types = subject.type, object_.type
    meaning, single = vocabulary.meaning(name, *types), ""
    if vocabulary.single_valued(name):
        single = "subject"
    elif vocabulary.single_valued(vocabulary.inverse(name, *types)):
        single = "object"
    value = subject if single == "object" else object_
    path: Sequence[int | str] = dates.parts(value.value) if value.type == "DATE" else ()
    if single and value.type == "GPE" and value.id and value.id in places:
        path = path_of(places[value.id])
    # Both names of an alias soon stand for one cluster, which would leave nothing of the relation.
    literal = [object_.name, "TEXT", None] if meaning == "alias" else _literal(object_)
    premise = meaning if meaning and is_premise_across(meaning) else None
    return Form(vocabulary.name, NAMED + name, literal, single, vocabulary.time(name), path, premise)


def _literal(end: Argument) -> list[str | None] | None:
    return None if end.id else [end.name, end.type, end.value]


def claims_of(
    document: Document, result: Result, task: str, vocabulary: Vocabulary
) -> Iterator[tuple[Relation, Claim]]:
    """Each relation of a result, open ones too, with its claim. The store has every inverse, whatever the schema."""
    named = [*result.relations, *inverses(result, vocabulary)]
    entities = {entity.id: entity for entity in result.entities}
    forms = {r.id: form_of(r.relation, r.subject, r.object, vocabulary, entities) for r in named}
    for r in result.open_relations:
        forms[r.id] = Form(vocabulary.name, OPEN + r.relation.lower(), _literal(r.object), "", None, (), None)
    year = f"{document.date.year:04}" if document.date else ""
    roots: dict[str, list[str]] = {}
    stated = {relation.id for relation in (*result.relations, *result.open_relations) if not relation.inferred}
    for relation in (*named, *result.open_relations):
        form, why = forms[relation.id], relation.inferred
        qualifiers = {} if relation.qualifiers == UNQUALIFIED else relation.qualifiers.model_dump()
        text = relation.evidence[0].text if relation.evidence else ""
        sentence = zlib.crc32(" ".join(text.split()).encode()) if len(text) >= _TELLING_SENTENCE else 0
        basis = STATED if not why else INVERTED if why.rule == INVERSE and why.premises[0] in stated else INFERRED
        own = [relation.id]
        roots[relation.id] = sorted({root for premise in why.premises for root in roots[premise]}) if why else own
        reasons = (why.rule, why.premises, roots[relation.id] if basis == INFERRED else ()) if why else ()
        ends = relation.subject.id or "", relation.object.id
        yield relation, Claim(*ends, form, task, basis, relation.confidence, qualifiers, year, sentence, *reasons)
