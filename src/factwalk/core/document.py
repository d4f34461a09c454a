"""What goes in."""

import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator
from pydantic.json_schema import SkipJsonSchema

from factwalk.core.ids import content_id
from factwalk.core.kinds import EntityType


class KnownName(BaseModel):
    """A span that a reference KB has as a name. It becomes a mention where the parser finds none."""

    start: int
    end: int
    type: EntityType


class Document(BaseModel):
    """An English text to read."""

    model_config = ConfigDict(extra="forbid")

    text: str
    id: str = Field("", description="Your name for the document. Without one it is a hash of the text.")
    date: datetime.date | None = Field(None, description='When it was written: resolves "on Tuesday".')
    metadata: dict[str, JsonValue] = Field(default_factory=dict, description="Stored with the document.")
    known_names: SkipJsonSchema[list[KnownName]] = Field(default_factory=list, exclude_if=lambda names: not names)

    @model_validator(mode="after")
    def _name_by_content(self) -> Self:
        self.id = self.id or content_id("d", self.text)
        return self
