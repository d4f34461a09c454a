"""What the knowledge base takes and returns: the Python values, the wire format and the OpenAPI schemas."""

import datetime
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from factwalk.core.document import Document
from factwalk.core.errors import FactwalkError
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Parse
from factwalk.core.result import Absent, Argument, EntityMention, Evidence, Inference, Qualifiers, Result
from factwalk.core.stages import Task
from factwalk.kb import dates

Item = TypeVar("Item")
ExportFormat = Literal["jsonl", "csv", "turtle", "neo4j", "tac"]
VerdictKind = Literal["confirmed", "rejected"]
EXPORT_FILES: dict[ExportFormat, tuple[str, str]] = {
    "jsonl": ("application/x-ndjson", "factwalk.jsonl"),
    "csv": ("text/csv", "factwalk.csv"),
    "turtle": ("text/turtle", "factwalk.ttl"),
    "neo4j": ("application/zip", "factwalk-neo4j.zip"),
    "tac": ("text/tab-separated-values", "factwalk-tac.tsv"),
}
"""Each export's media type and file name."""

_BY_ALIAS = ConfigDict(validate_by_name=True, serialize_by_alias=True)


def _iso_date(given: object) -> str:
    if not dates.parts(str(given)):
        raise ValueError("write a date as 2020-06-30, 2020-06 or 2020")
    return str(given)


class StoreError(FactwalkError):
    """The database is not a knowledge base that this version can use."""

    code = "bad_store"


class Extraction(NamedTuple):
    """One document on its way into the store."""

    document: Document
    parse: Parse | bytes
    """As it is, or packed by `packing.pack_parse`."""
    result: Result
    task: Task
    model: str
    """The version of whatever made the result."""


class Paging(BaseModel):
    """Which page of a list."""

    model_config = ConfigDict(extra="forbid", validate_by_name=True)

    cursor: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)


class Selection(BaseModel):
    """Which relations."""

    model_config = ConfigDict(extra="forbid", validate_by_name=True)

    subject: str | None = Field(default=None, description="An entity's id or name.")
    object: str | None = Field(default=None, description="An entity's id or name, or a literal's value.")
    relation: str | None = None
    document: str | None = Field(default=None, description="Only what this document supports.")
    schema_name: str | None = Field(default=None, validation_alias="schema")
    min_confidence: float = Field(default=0.0, ge=0, le=1)
    on: Annotated[str, BeforeValidator(_iso_date)] | None = Field(
        default=None, description="Only what held on this day, or at some time in this month or year."
    )
    all: bool = Field(default=False, description="Also the losing values of single-valued relations.")
    open: bool = Field(default=False, description="Open relations in place of the schemas' relations.")


class RelationQuery(Selection, Paging):
    """A page of relations."""


class EntityQuery(Paging):
    """A page of entities."""

    name: str | None = Field(default=None, description="The start of a name, or of any word in it.")
    type: EntityType | None = None


class Page(BaseModel, Generic[Item]):
    """Part of a list."""

    items: list[Item]
    next: str | None = Field(description="The cursor of the next page; null on the last.")


class SourcedEvidence(Evidence):
    """A sentence that states a fact, with what is known of its document."""

    statement: str = Field(description="The relation's id in that document's result.")
    confidence: float
    date: Annotated[datetime.date | None, Absent] = None
    metadata: dict[str, JsonValue]


class CombinedRelation(BaseModel):
    """What all documents together say of one subject, relation and object. Each end is a cluster."""

    model_config = _BY_ALIAS

    id: str
    schema_name: str = Field(validation_alias="schema", serialization_alias="schema")
    subject: Argument
    relation: str
    object: Argument
    confidence: float
    qualifiers: Qualifiers
    best: bool = Field(description="False for a value that lost to a rival, and for what follows only from one.")
    support: int = Field(description="How many statements give it. A list shows the evidence of the best few.")
    evidence: list[SourcedEvidence]
    inferred: Annotated[Inference | None, Absent] = None
    verdict: Annotated[VerdictKind | None, Absent] = Field(default=None, description="A user's word on it.")


class RelationDetail(CombinedRelation):
    """A relation's own page."""

    rivals: list[CombinedRelation] = Field(description="The other values of a single-valued relation.")
    next: str | None = Field(description="The cursor of more evidence; null if this is all.")


class Cluster(BaseModel):
    """One entity, as all documents know it."""

    id: str
    name: str
    type: EntityType
    names: list[str]
    links: list[str]


class SourcedMention(EntityMention):
    """Words of a document that stand for an entity."""

    document: str
    entity: str = Field(description="The entity's id in that document's result.")


class ClusterDetail(Cluster):
    """An entity's own page."""

    mentions: list[SourcedMention]
    relations: list[CombinedRelation] = Field(description="The first with it at either end; /relations has all.")
    next: str | None = Field(description="The cursor of more mentions; null if this is all.")


class Neighbourhood(BaseModel):
    """The relations within one or two hops of an entity, which is the first of `entities`."""

    entities: list[Cluster]
    relations: list[CombinedRelation]
    truncated: bool


class Change(BaseModel):
    """A relation to add to a copy, to overwrite in it, or to take out of it."""

    id: str
    action: Literal["put", "retract"]
    relation: Annotated[CombinedRelation | None, Absent] = None


class Changes(BaseModel):
    """Part of the feed."""

    items: list[Change]
    next: str = Field(description="Where to go on from, now or later.")
    more: bool = Field(description="Whether more changes are waiting now.")


class Judgement(BaseModel):
    """A user's word that entities are one, or that they are not what they were clustered with."""

    id: str
    kind: Literal["merge", "split"]
    entities: list[str]


class VerdictQuery(Paging):
    """A page of verdicts."""

    document: str | None = Field(default=None, description="All those on its statements, each by the statement's id.")


class Verdict(BaseModel):
    """A user's word that a fact is right or wrong."""

    id: str = Field(description="The relation's.")
    verdict: VerdictKind
    relation: CombinedRelation | None = Field(description="Null while no stored document supports it.")


class DocumentSummary(BaseModel):
    """A stored document, without its text."""

    id: str
    date: datetime.date | None
    metadata: dict[str, JsonValue]


class StoredResult(Result):
    """A result, with the version of the model that made it."""

    model: str


class StoredDocument(DocumentSummary):
    """A stored document with its result in each schema."""

    text: str
    results: list[StoredResult]
