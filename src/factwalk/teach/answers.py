"""A user's words and answers, as changes to a schema. The schema is all the state that teaching has."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from factwalk.core.errors import BadSchemaError
from factwalk.core.problem import faults_of
from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import resolve
from factwalk.teach.views import Answer

LISTS = ("examples", "counterexamples", "patterns", "rejected_patterns")
"""The fields that hold answers, each accepted kind before its rejected one."""


def taught(schema: Schema | None, name: str, given: RelationType, answers: Iterable[Answer] = ()) -> Schema:
    """The schema, or a new one of that name, with a relation defined or extended. No earlier answer is dropped."""
    relations = {relation.name: relation.model_dump() for relation in (schema.relations if schema else ())}
    fields = relations.setdefault(given.name, RelationType(name=given.name).model_dump())
    fields.update(given.model_dump(include=given.model_fields_set - set(LISTS)))
    for kept, opposed in (LISTS[:2], LISTS[1::-1], LISTS[2:], LISTS[:1:-1]):
        _move(fields, getattr(given, kept), kept, opposed)
    for answer in answers:
        _note(fields, answer)
    about = {"name": name, "description": schema.description if schema else ""}
    try:
        return resolve(Schema.model_validate(about | {"relations": list(relations.values())}))
    except ValidationError as error:
        raise BadSchemaError(faults_of(error)) from None


def relation_in(schema: Schema, name: str) -> RelationType:
    """The schema's relation of that name."""
    return next(relation for relation in schema.relations if relation.name == name)


def _note(fields: dict[str, Any], answer: Answer) -> None:
    """A pattern's matches were accepted with it. Of a rejected one's, some may still be right."""
    examples, counterexamples, patterns, rejected = LISTS
    items, (yes, no) = ([answer.pattern], (patterns, rejected)) if answer.pattern else (answer.examples, LISTS[:2])
    if answer.accepted is None:
        _move(fields, items, None, yes, no)
        _move(fields, answer.examples, None, examples)
    elif answer.accepted:
        _move(fields, items, yes, no)
        _move(fields, answer.examples, examples, counterexamples)
    else:
        _move(fields, items, no, yes)


def _move(fields: dict[str, Any], items: Iterable[str], into: str | None, *out_of: str) -> None:
    moved = dict.fromkeys(items)
    for name in out_of:
        fields[name] = [item for item in fields.get(name, ()) if item not in moved]
    if into:
        fields[into] = list(dict.fromkeys(fields.get(into, ())) | moved)
