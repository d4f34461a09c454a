"""Extractions made from facts, with no model: for the store's benchmark and its tests."""

from typing import Any

from factwalk.core.document import Document
from factwalk.core.ids import content_id
from factwalk.core.kinds import LITERAL_TYPES
from factwalk.core.parse import Parse
from factwalk.core.result import Argument, Entity, EntityMention, Evidence, Qualifiers, Relation, Result, Span
from factwalk.core.schema import Schema
from factwalk.core.stages import Task
from factwalk.kb.enrichment import enrich
from factwalk.kb.views import Extraction

TYPES = {"P": "PERSON", "O": "ORGANIZATION", "G": "GPE", "W": "WORK", "C": "CONCEPT", "D": "DATE", "N": "NUMBER"}


class _Author:
    def __init__(self, name: str, task: Task, opening: str) -> None:
        self.name, self.task, self.text = name, task, opening
        self.entities: dict[str, Entity] = {}
        self.relations: dict[str, Relation] = {}

    def mention(self, end: str) -> tuple[Argument, Span]:
        kind, words, *roles = end.split(":")
        name, _, written = words.partition("=")
        span = Span(start=len(self.text), end=len(self.text) + len(written or name))
        self.text += written or name
        if TYPES[kind] in LITERAL_TYPES:
            return Argument(name=name, type=TYPES[kind], value=name), span
        key = content_id("e", self.name, kind, name)
        if key not in self.entities:
            self.entities[key] = Entity(id=key, name=name, type=TYPES[kind])
        self.entities[key].roles += roles
        self.entities[key].mentions.append(EntityMention(start=span.start, end=span.end, kind="name"))
        return Argument(id=key, name=name, type=TYPES[kind]), span

    def state(self, subject: str, name: str, object_: str, confidence: float = 0.9, qualifiers: Any = None) -> None:
        start = len(self.text)
        first, first_span = self.mention(subject)
        self.text += " has "
        second, second_span = self.mention(object_)
        self.text += ". "
        evidence = Evidence(
            document=self.name,
            start=start,
            end=len(self.text) - 1,
            text=self.text[start:-1],
            subject=first_span,
            object=second_span,
            phrase="has",
            context={"has": 1.0},
            methods=["walk"],
        )
        key = content_id("r", self.name, self.task.schema_name, name, first.id, second.id or second.value)
        self.relations[key] = Relation(
            id=key,
            subject=first,
            relation=name.removeprefix("open "),
            object=second,
            confidence=confidence,
            qualifiers=Qualifiers(**qualifiers or {}),
            evidence=[evidence],
        )


def extraction(
    name: str,
    *facts: Any,
    schema: str | Schema = "dbpedia",
    opening: str | None = None,
    enriched: bool = True,
    **fields: Any,
) -> Extraction:
    """A document that states the facts, one a sentence, as if a model had read it.

    A fact is `(subject, relation, object[, confidence[, qualifiers]])`, or a list of ends that are only named, with
    commas between. An end is a letter of TYPES, a name and any roles: "P:Ann Lee:composer". In "O:Brisa Mills=BM" the
    text says BM. A relation that begins with "open " is an open one. Without an `opening`, each document gets words of
    its own, so that none is a copy of another.
    """
    task = Task(target=schema)
    own_words = " ".join(content_id("w", name, index)[2:8] for index in range(12))
    author = _Author(name, task, f"{own_words if opening is None else opening}. ")
    for fact in facts:
        if isinstance(fact, tuple):
            author.state(*fact)
        else:
            for index, end in enumerate(fact, 1):
                author.mention(end)
                author.text += ", " if index < len(fact) else ". "
    unnamed = {
        fact[1].removeprefix("open ") for fact in facts if isinstance(fact, tuple) and fact[1].startswith("open ")
    }
    result = Result(
        id=name,
        schema_name=task.schema_name,
        entities=list(author.entities.values()),
        relations=[relation for relation in author.relations.values() if relation.relation not in unnamed],
        open_relations=[relation for relation in author.relations.values() if relation.relation in unnamed],
    )
    document, parse = Document(id=name, text=author.text, **fields), Parse(document=name, sentences=[])
    return Extraction(document, parse, enrich(document, parse, result, task) if enriched else result, task, "synthetic")
