"""What teaching takes and returns: the Python values, the wire format and the OpenAPI schemas."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, WithJsonSchema, model_validator

from factwalk.core.result import Absent
from factwalk.core.schema import MAX_ITEMS, Marked, Pattern, RelationType

QUESTIONS, MOST_QUESTIONS = 8, 50
"""In a round: by default, and at most."""
MOST_PAIRS = 50

_Name = Annotated[str, Field(min_length=1, max_length=200)]
KnownPair = tuple[_Name, _Name]
# Said without `prefixItems`, which some OpenAPI tools misread.
_Words = Annotated[
    tuple[int, int], WithJsonSchema({"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2})
]
"""The names of a subject and an object that are known to have the relation."""


class Claim(BaseModel):
    """That a sentence states the relation, or that a pattern does."""

    pattern: Annotated[Pattern | None, Absent] = Field(None, description="A dependency path, if it is about one.")
    examples: list[Marked] = Field(
        [], max_length=MAX_ITEMS, description="The sentence, or some of the pattern's matches."
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.pattern or self.examples):
            raise ValueError("give the question's `examples`, and its `pattern` if it has one")
        return self

    @property
    def key(self) -> str:
        """What it is about."""
        return self.pattern or self.examples[0]


class Question(Claim):
    """A claim for the user to accept or reject."""

    confidence: float = Field(description="What factwalk would say now.")
    matches: int = Field(1, description="How many of the sentences that were read have the pattern.")


class Answer(Claim):
    """A question, sent back with the user's word."""

    accepted: bool | None = Field(description="Null takes an earlier answer back.")


class Round(BaseModel):
    """The relation as it stands, and what to ask next."""

    relation: RelationType
    questions: list[Question]
    notices: list[str] = Field(description="What the teacher should know, such as an example that is of no use.")


class Explanation(BaseModel):
    """A sentence's dependency tree, as the random walk sees it from one pair. Each list has an entry for each word."""

    words: list[str]
    heads: list[int] = Field(description="The root is its own head.")
    labels: list[str]
    weights: list[float] = Field(description="The word's weight as context of the pair.")
    on_path: list[bool] = Field(description="Whether it lies on the way between the two ends.")
    subject: _Words = Field(description="Its first word, and one past its last.")
    object: _Words
    strength: float | None = Field(description="Of the tie between the two ends. Null if they were never a pair.")
