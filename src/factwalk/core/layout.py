"""What a file's form says about its text: pages, markup, and who wrote which part when."""

import datetime
from bisect import bisect_right
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from factwalk.core import limits

Offset = Annotated[int, Field(ge=0)]
_NOTHING = "\u200b"
"""The parser reads past a zero-width space as if it were not there."""


class Extent(BaseModel):
    """A part of the text: `text[start:end]`, in code points."""

    model_config = ConfigDict(extra="forbid")

    start: Offset
    end: Offset


class Markup(Extent):
    """A part that is not prose, such as a tag or a quoted post."""

    reads_as: str = Field(default="\f", max_length=2, description="A form feed ends a paragraph.")


class Post(Extent):
    """A part with a writer and a date of its own."""

    author: Extent | None = Field(default=None, description='Where the text names the writer, whom "I" refers to.')
    date: datetime.date | None = None


class Layout(BaseModel):
    """The readers of files fill this in. Each list is in order, and its parts do not overlap."""

    model_config = ConfigDict(extra="forbid")

    extracted: bool = Field(default=False, description="The text was taken out of a file, so the result carries it.")
    pages: list[Offset] = Field(default_factory=list, description="Where each page starts.")
    markup: list[Markup] = Field(default_factory=list, max_length=2 * limits.MARKS)
    posts: list[Post] = Field(default_factory=list, max_length=limits.MARKS)
    notices: list[str] = Field(default_factory=list, description="What could not be read. The result repeats them.")

    def page_at(self, offset: int) -> int | None:
        """Counted from 1."""
        return bisect_right(self.pages, offset) or None

    def post_at(self, offset: int) -> Post | None:
        """The post that holds a character."""
        index = bisect_right(self.posts, offset, key=lambda post: post.start)
        return self.posts[index - 1] if index and offset < self.posts[index - 1].end else None

    def prose(self, text: str) -> str:
        """The text with its markup read, and every other character where it was."""
        pieces, reached = [], 0
        for part in self.markup:
            # A character's reference lies inside its word, be it the word's first letter or its last.
            fill = str.rjust if text[part.start - 1 : part.start].isalnum() else str.ljust
            width = part.end - part.start
            pieces += [text[reached : part.start], fill(part.reads_as[:width], width, _NOTHING)]
            reached = part.end
        return "".join([*pieces, text[reached:]])
