"""What comes out: the Python value, the wire format and the OpenAPI schema of a result."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from factwalk.core.drawing import draw
from factwalk.core.kinds import EntityType, Modality

Absent = Field(exclude_if=lambda value: value is None)
"""Marks a field that is left out of JSON when it has no value."""
Empty = Field(exclude_if=lambda items: not items)


class Span(BaseModel):
    """Offsets in code points, end exclusive: `text[start:end]`."""

    start: int
    end: int


class EntityMention(Span):
    """Words that stand for an entity."""

    kind: Literal["name", "nominal", "pronoun"]


class Entity(BaseModel):
    """Someone or something that a document speaks of."""

    id: str
    name: str
    type: EntityType
    value: Annotated[str | None, Absent] = Field(None, description="The country that a demonym stands for.")
    external_id: Annotated[str | None, Absent] = Field(default=None, description="The id that the caller gave it.")
    links: list[str] = Field(default_factory=list, description="Its ids in reference knowledge bases.")
    roles: Annotated[list[str], Empty] = Field(default_factory=list, description='What the text calls it: "composer".')
    place: Annotated[Literal["city", "state", "country"] | None, Absent] = Field(
        default=None, description="Its level, if the gazetteer knows it."
    )
    within: Annotated[list[str], Empty] = Field(default_factory=list, description="The state and country it lies in.")
    mentions: list[EntityMention] = Field(default_factory=list)


class Argument(BaseModel):
    """One end of a relation: an entity, which has an `id`, or a literal."""

    id: Annotated[str | None, Absent] = None
    name: str
    type: EntityType
    value: Annotated[str | None, Absent] = Field(
        None, description="An ISO 8601 date, a number, a demonym's country, or a town with its state."
    )
    external_id: Annotated[str | None, Absent] = Field(default=None, description="The id that the caller gave it.")


class Qualifiers(BaseModel):
    """What the text adds to a fact."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    former: Annotated[bool | None, Absent] = None
    from_: Annotated[str | None, Absent] = Field(default=None, validation_alias="from", serialization_alias="from")
    until: Annotated[str | None, Absent] = None
    at: Annotated[str | None, Absent] = None
    said_by: Annotated[str | None, Absent] = None

    def in_words(self) -> str:
        """Such as "former; until 1998"."""
        given = ((name.replace("_", " "), value) for name, value in self.model_dump().items() if value)
        return "; ".join(name if value is True else f"{name} {value}" for name, value in given)


class Evidence(Span):
    """A sentence that states a fact."""

    document: str
    text: str
    subject: Span
    object: Span
    phrase: str
    context: dict[str, float] = Field(description="The walk's weight for each of the nearest context words.")
    methods: list[str] = Field(description="The extractors that voted for the fact.")
    page: Annotated[int | None, Absent] = Field(default=None, description="Where it starts in a PDF, counted from 1.")


class Inference(BaseModel):
    """Why a relation that no sentence states holds."""

    rule: str
    premises: list[str]


class Relation(BaseModel):
    """A fact, named in a schema; or, as an open relation, by its phrase."""

    id: str
    subject: Argument
    relation: str
    object: Argument
    confidence: float
    qualifiers: Qualifiers = Qualifiers()
    evidence: list[Evidence]
    modality: Annotated[Modality | None, Absent] = None
    inferred: Annotated[Inference | None, Absent] = None


class Result(BaseModel):
    """All that one document says, in one schema."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str
    schema_name: str = Field(validation_alias="schema", serialization_alias="schema")
    entities: list[Entity]
    relations: list[Relation]
    open_relations: list[Relation]
    unasserted: Annotated[list[Relation] | None, Absent] = None
    notices: list[str] = Field(default_factory=list)
    text: Annotated[str | None, Absent] = Field(
        default=None, description="The text that the offsets count in, where it was taken out of a file."
    )

    def facts(self) -> Iterator[tuple[str, Relation]]:
        """Each relation with its kind: stated, inferred, open, or the way in which it is not asserted."""
        yield from (("inferred" if fact.inferred else "stated", fact) for fact in self.relations)
        yield from (("open", fact) for fact in self.open_relations)
        yield from ((str(fact.modality), fact) for fact in self.unasserted or ())

    def _repr_html_(self) -> str:
        return draw(self)
