"""What goes in."""

import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from factwalk.core.ids import content_id


class Document(BaseModel):
    """An English text to read."""

    model_config = ConfigDict(extra="forbid")

    text: str
    id: str = Field("", description="Your name for the document. Without one it is a hash of the text.")
    date: datetime.date | None = Field(None, description='When it was written: resolves "on Tuesday".')
    metadata: dict[str, JsonValue] = Field(default_factory=dict, description="Stored with the document.")

    @model_validator(mode="after")
    def _name_by_content(self) -> Self:
        self.id = self.id or content_id("d", self.text)
        return self
