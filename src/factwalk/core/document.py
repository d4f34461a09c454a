"""What goes in."""

import datetime
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from factwalk.core import limits
from factwalk.core.ids import content_id
from factwalk.core.kinds import EntityType, type_named
from factwalk.core.layout import Extent, Layout


class KnownName(BaseModel):
    """A span that a reference KB has as a name. It becomes a mention where the parser finds none."""

    start: int
    end: int
    type: EntityType


class GivenMention(Extent):
    """A mention that the caller has found. It takes the place of any name of the parser's that it overlaps."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: EntityType | None = Field(default=None, description="Without it, the parser's guess.")
    id: str | None = Field(
        default=None,
        max_length=limits.ID_CHARACTERS,
        description="Your name for its entity in this document. It comes back as `external_id`.",
    )
    link: str | None = Field(
        default=None,
        max_length=limits.ID_CHARACTERS,
        description="Its entity's id in a knowledge base. Entities with one link are one, in all documents.",
    )

    @field_validator("type", mode="before")
    @classmethod
    def _by_any_usual_label(cls, label: object) -> object:
        return (type_named(label) or label) if isinstance(label, str) else label


class Document(BaseModel):
    """An English text to read."""

    model_config = ConfigDict(extra="forbid")

    text: str
    id: str = Field("", description="Your name for the document. Without one it is a hash of the text.")
    date: datetime.date | None = Field(None, description='When it was written: resolves "on Tuesday".')
    metadata: dict[str, JsonValue] = Field(default_factory=dict, description="Stored with the document.")
    mentions: list[GivenMention] = Field(
        default_factory=list, max_length=limits.MARKS, exclude_if=lambda given: not given
    )
    layout: Layout | None = Field(default=None, exclude_if=lambda layout: layout is None)
    known_names: SkipJsonSchema[list[KnownName]] = Field(default_factory=list, exclude_if=lambda names: not names)

    @model_validator(mode="after")
    def _name_by_content(self) -> Self:
        self.id = self.id or content_id("d", self.text)
        return self

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        for index, mention in enumerate(self.mentions):
            if mention.end > len(self.text) or not self.text[mention.start : mention.end].strip():
                raise ValueError(f"mentions.{index} covers no words of the text. Count code points, end exclusive")
        if layout := self.layout:
            authors = [[post.author] for post in layout.posts if post.author]
            in_order: list[Sequence[Extent]] = [layout.markup, layout.posts, *authors]
            runs = [layout.pages, *([at for part in parts for at in (part.start, part.end)] for parts in in_order)]
            if any(before > after for run in runs for before, after in pairwise([*run, len(self.text)])):
                raise ValueError("layout: its parts must lie within the text, in order")
        return self

    @property
    def prose(self) -> str:
        """The text as the parser reads it: as long, but without markup."""
        return self.layout.prose(self.text) if self.layout else self.text
