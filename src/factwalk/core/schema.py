"""A schema: the names that facts are given. These checks hold for a file and for an inline schema alike."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import InitErrorDetails, to_json

from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.trained import directed, trained_relations

MAX_RELATIONS = 5000
MAX_ITEMS = 200
"""Of one relation's aliases, examples, patterns or trained relations."""
MAX_TAUGHT_SENTENCES = 5000
"""Of a schema. Each is read whenever a worker first meets the schema."""
ENOUGH_EXAMPLES = 8
"""To learn a relation from, with no counterexample."""
LONGEST_PATTERN = 4
"""In steps."""

_MARKED_END = re.compile(r"\[([^\[\]]*)\]\((subject|object)\)", re.IGNORECASE)
_STEP, _TRAITS = r" (=|[<>][\w.]+)", r"(:\w+(\|\w+)*)?"
_PATTERN = re.compile(rf"(?P<start>[SO]){_TRAITS}({_STEP} ([\w.]+|\*))*{_STEP} (?!(?P=start))[SO]{_TRAITS}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Example(NamedTuple):
    """An example sentence without its markup, and the offsets of its two ends."""

    text: str
    subject: tuple[int, int]
    object: tuple[int, int]


def parse_example(marked: str) -> Example:
    """Reads `[Halden](subject) bought [Brisa](object).`"""
    pieces = _MARKED_END.split(marked)
    if sorted(role.lower() for role in pieces[2::3]) != ["object", "subject"] or not all(map(str.strip, pieces[1::3])):
        raise ValueError("an example marks each end once, as in: [Halden](subject) bought [Brisa](object).")
    text, spans = pieces[0], {}
    for words, role, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        spans[role.lower()] = len(text), len(text) + len(words)
        text += words + after
    return Example(text, spans["subject"], spans["object"])


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message: the known name that a mistyped one is closest to, if any is."""
    return "".join(f"; did you mean {close!r}?" for close in get_close_matches(word, list(known), n=1))


def _marked(example: str) -> str:
    parse_example(example)
    return example


def _path(pattern: str) -> str:
    parts = pattern.split()
    if len(parts) > 2 * LONGEST_PATTERN + 1 or not _PATTERN.fullmatch(" ".join(parts)):
        raise ValueError(f"a pattern leads from S to O in up to {LONGEST_PATTERN} steps, as in: S <subj buy >obj O")
    return " ".join(parts)


def _one_line(name: str) -> str:
    if _CONTROL.search(name):
        raise ValueError("a name is one line of text, with no control characters")
    return name


def _trained(name: str) -> str:
    bare = directed(name)[0]
    if bare not in trained_relations():
        raise ValueError(f"the model was trained on no relation {bare!r}{suggestion(bare, trained_relations())}")
    return name


def _type_name(name: Any) -> Any:
    if isinstance(name, str) and name.strip().upper() not in ENTITY_TYPES:
        raise ValueError(f"unknown type {name[:40]!r}; the types are {', '.join(ENTITY_TYPES)}")
    return name.strip().upper() if isinstance(name, str) else name


_OneOrMany = BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
_Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]
SchemaName = _Name
_Prose = Annotated[str, Field(max_length=2000)]
_Types = Annotated[tuple[Annotated[EntityType, BeforeValidator(_type_name)], ...], _OneOrMany]
Marked = Annotated[_Prose, AfterValidator(_marked)]
Pattern = Annotated[_Prose, AfterValidator(_path)]
_Examples = Annotated[tuple[Marked, ...], Field(max_length=MAX_ITEMS), _OneOrMany]
_Patterns = Annotated[tuple[Pattern, ...], Field(max_length=MAX_ITEMS), _OneOrMany]
_STRICT = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class RelationType(BaseModel):
    """One relation of a schema. A bare string is a relation with only a name."""

    model_config = _STRICT

    name: _Name
    description: _Prose = ""
    aliases: Annotated[tuple[_Prose, ...], Field(max_length=MAX_ITEMS), _OneOrMany] = Field(
        default=(), description="Other words for it."
    )
    subject: _Types = Field(default=(), description="The types of its subject. Without any: all.")
    object: _Types = Field(default=(), description="The types of its object. Without any: all.")
    examples: _Examples = Field(default=(), description='Such as "[Halden](subject) bought [Brisa](object)."')
    counterexamples: _Examples = Field(default=(), description="Sentences whose marked ends do not have it.")
    patterns: _Patterns = Field(default=(), description='Dependency paths that state it: "S <subj buy >obj O".')
    rejected_patterns: _Patterns = Field(default=(), description="Paths that teaching is not to offer again.")
    single_valued: bool = False
    symmetric: bool = False
    inverse: _Name | None = Field(default=None, description="The relation of this schema that reads the other way.")
    same_as: Annotated[
        tuple[Annotated[_Name, AfterValidator(_trained)], ...], Field(max_length=MAX_ITEMS), _OneOrMany
    ] = Field(default=(), description="Relations that the model was trained on and that mean this one. `^` reverses.")
    place: Literal["city", "state", "country"] | None = Field(default=None, description="What its object must be.")
    offered: bool = Field(default=True, description="False for a relation that is never read from text.")
    uses: int = Field(default=0, ge=0, description="How many facts of its knowledge base use it; 0 if unknown.")

    @property
    def taught(self) -> bool:
        """Whether it is learned from its sentences and patterns, and not only matched by its description."""
        has_enough = len(self.examples) >= ENOUGH_EXAMPLES and not self.same_as
        return self.offered and bool(self.counterexamples or self.patterns or has_enough)

    def takes(self, subject: EntityType, object_: EntityType) -> bool:
        """Whether its ends may have these types."""
        return (not self.subject or subject in self.subject) and (not self.object or object_ in self.object)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _take_trained_types(self) -> Self:
        if self.same_as:
            subjects, objects = zip(*map(trained_types, self.same_as), strict=True)
            # The model is frozen for its users; this is still its construction.
            self.__dict__.update(subject=self.subject or in_order(*subjects), object=self.object or in_order(*objects))
        return self


def trained_types(name: str) -> tuple[tuple[EntityType, ...], tuple[EntityType, ...]]:
    """The subject's and the object's types of one entry of `same_as`."""
    bare, swapped = directed(name)
    trained = trained_relations()[bare]
    return (trained.object, trained.subject) if swapped else (trained.subject, trained.object)


def in_order(*groups: Iterable[EntityType]) -> tuple[EntityType, ...]:
    """The types of all the groups, each once."""
    return tuple(sorted(set().union(*groups), key=ENTITY_TYPES.index))


class Schema(BaseModel):
    """A named set of relations."""

    model_config = _STRICT

    name: _Name
    description: _Prose = ""
    relations: tuple[RelationType, ...] = Field(max_length=MAX_RELATIONS)
    _digest: tuple[object, bytes] = PrivateAttr((None, b""))
    """A hash of the relations, beside the very tuple that it is of, as a changed copy brings it along."""

    def __hash__(self) -> int:
        return hash(self._content())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schema) and self._content() == other._content()

    def _content(self) -> tuple[str, str, bytes]:
        """Caches look a schema up for every document, which must not cost a walk through thousands of relations."""
        if self._digest[0] is not self.relations:
            self._digest = self.relations, hashlib.blake2b(to_json(self.relations)).digest()
        return self.name, self.description, self._digest[1]

    @field_validator("relations")
    @classmethod
    def _agree(cls, relations: tuple[RelationType, ...]) -> tuple[RelationType, ...]:
        if not relations:
            raise ValueError("a schema needs at least one relation")
        if sum(len(each.examples + each.counterexamples) for each in relations if each.taught) > MAX_TAUGHT_SENTENCES:
            raise ValueError(f"taught relations may have {MAX_TAUGHT_SENTENCES:,} sentences in all; split the schema")
        for index, field, reason in _clashes(relations):
            # A ValidationError, unlike a ValueError, can point inside the list.
            fault = InitErrorDetails(
                type="value_error", loc=(index, field), input=getattr(relations[index], field), ctx={"error": reason}
            )
            raise ValidationError.from_exception_data(cls.__name__, [fault])
        return relations


def _clashes(relations: tuple[RelationType, ...]) -> Iterator[tuple[int, str, str]]:
    first: dict[str, int] = {}
    for index, relation in enumerate(relations):
        if first.setdefault(relation.name, index) != index:
            yield index, "name", f"two relations are named {relation.name!r}"
    for index, relation in enumerate(relations):
        if (inverse := relation.inverse) is None:
            continue
        if inverse not in first:
            yield index, "inverse", f"the schema has no relation {inverse!r}{suggestion(inverse, first)}"
        if relation.symmetric and inverse != relation.name:
            yield index, "inverse", "a symmetric relation is its own inverse; drop `symmetric` or `inverse`"
