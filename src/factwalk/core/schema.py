"""A schema: the names that facts are given."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from factwalk.core.kinds import EntityType


class RelationType(BaseModel):
    """One relation of a schema."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1)
    description: str = ""
    aliases: tuple[str, ...] = Field((), description="Other words for it.")
    subject: tuple[EntityType, ...] = Field((), description="The types of its subject. Without any: all.")
    object: tuple[EntityType, ...] = Field((), description="The types of its object. Without any: all.")
    examples: tuple[str, ...] = Field((), description='Such as "[Halden](subject) bought [Brisa](object)."')
    single_valued: bool = False
    symmetric: bool = False
    inverse: str | None = None
    same_as: tuple[str, ...] = Field(
        (), description="Relations that the model was trained on and that mean this one. `^` reverses one."
    )
    place: Literal["city", "state", "country"] | None = Field(None, description="What its object must be.")


class Schema(BaseModel):
    """A named set of relations."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1)
    description: str = ""
    relations: tuple[RelationType, ...]
