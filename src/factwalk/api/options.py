"""What a caller may ask for, by the same names in Python, on the command line and over HTTP."""

from os import PathLike
from pathlib import Path
from typing import Annotated, TypedDict

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, ValidationError

from factwalk.core.errors import BadInputError
from factwalk.core.kinds import Method
from factwalk.core.problem import faults_of
from factwalk.core.schema import Schema
from factwalk.core.schema_files import read_schema

SCHEMA_SUFFIXES = (".yaml", ".yml", ".json")

_Target = Annotated[
    Annotated[str, Tag("name")] | Annotated[Schema, Tag("inline")],
    Discriminator(lambda value: "name" if isinstance(value, str) else "inline"),
]


class Options(BaseModel):
    """How to extract."""

    model_config = ConfigDict(extra="forbid")

    target: _Target = Field("dbpedia", alias="schema", description="A schema's name, or a custom schema in full.")
    method: Method = "default"
    min_confidence: float | None = Field(None, ge=0, le=1, description="Without it, the method's own threshold.")
    unasserted: bool = Field(False, description="Also list what the text denies, asks, supposes or only plans.")
    store: bool = Field(True, description="Keep the documents and their facts in the knowledge base.")


class Keywords(TypedDict, total=False):
    """`Options` as keyword arguments. Only here may a schema be a file."""

    schema: str | PathLike[str] | Schema | dict[str, object]
    method: Method
    min_confidence: float | None
    unasserted: bool
    store: bool


def options_of(keywords: Keywords) -> Options:
    """Checked options, with a schema's file read."""
    schema = keywords.get("schema")
    if isinstance(schema, PathLike) or (isinstance(schema, str) and schema.lower().endswith(SCHEMA_SUFFIXES)):
        keywords = keywords | {"schema": read_schema(Path(schema))}
    try:
        return Options.model_validate(keywords)
    except ValidationError as error:
        raise BadInputError(faults_of(error)) from None
