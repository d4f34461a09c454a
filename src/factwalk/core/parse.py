"""What the parser hands on: sentences that each carry all that later stages need."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from factwalk.core.kinds import EntityType

MentionKind = Literal["name", "nominal", "pronoun", "term", "literal"]


@dataclass(slots=True, kw_only=True)
class Mention:
    """A run of a sentence's tokens that may be one end of a fact. Mentions may nest.

    A `name`, `nominal` ("the company") or `pronoun` stands for an entity. A `term` is a common noun phrase that
    stands for itself ("molecular biologist", "pneumonia"): it is nearly always an object, and becomes a CONCEPT entity
    once a fact uses it. A `literal` is a DATE, NUMBER or TEXT, and has no entity.

    A book has a quarter of a million, and as a pydantic model each would take nine times the memory.
    """

    first: int
    stop: int
    """One past the last token."""
    head: int
    kind: MentionKind
    type: EntityType
    """The type of its whole coreference chain."""
    entity: str | None = None
    """The id that its whole chain shares."""
    name: str
    """The chain's canonical name; for a term or a literal, its own words."""
    value: str | None = None
    """The normal form of a literal, or the country that a demonym stands for."""
    given: Annotated[int | None, Field(exclude_if=lambda given: given is None)] = None
    """Which of the caller's own mentions it is."""
    certainty: float = 1.0
    """The chance that it stands for the entity that `name` names: below 1 where coreference had to choose."""
    nameless: bool = False
    """Whether the text never says who or what it is, so that `name` is only "it", "I" or "company"."""


class Sentence(BaseModel):
    """A dependency tree in columns, one entry a token. White space and markup make no token."""

    text: str
    """The document's text from `starts[0]` to `ends[-1]`, untouched."""
    words: list[str]
    starts: list[int]
    """Offsets in the document, in code points."""
    ends: list[int]
    lemmas: list[str]
    """In lower case."""
    pos: list[str]
    """Universal parts of speech."""
    tags: list[str]
    """Penn Treebank tags."""
    deps: list[str]
    """spaCy's English dependency labels."""
    heads: list[int]
    """Each token's head, counted within the sentence. The one root is its own head."""
    mentions: list[Mention]
    """In order of `first`, the longer one first."""

    def span(self, mention: Mention) -> tuple[int, int]:
        """A mention's offsets in the document."""
        return self.starts[mention.first], self.ends[mention.stop - 1]

    def quote(self, mention: Mention) -> str:
        """A mention's words as they are written, on one line."""
        start, end = (offset - self.starts[0] for offset in self.span(mention))
        return " ".join(self.text[start:end].split())


class Parse(BaseModel):
    """One document, parsed."""

    document: str
    sentences: list[Sentence]
    notices: list[str] = []
    """What the reader of the result should know, such as that the text is not English."""
