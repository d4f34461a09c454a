"""What the extractor hands on: a sentence's pairs of mentions, in arrays with one row a pair."""

from pydantic import BaseModel, Field

from factwalk.core.arrays import Codes, Flags, Floats, Ints
from factwalk.core.kinds import Modality
from factwalk.core.result import Qualifiers

OFF_PATH, FIRST_SIDE, SECOND_SIDE, TOP = range(4)
"""Where a token lies on the tree's path between a pair's heads. TOP is their lowest common ancestor."""


class Vote(BaseModel):
    """One extractor's opinion that a relation holds between two mentions."""

    subject: int
    object: int
    relation: str
    """A name in `schemas/trained.tsv`."""
    method: str


class Frame(BaseModel):
    """How and for when a sentence states whatever holds between a pair."""

    modality: Modality | None = None
    qualifiers: Qualifiers = Qualifiers()
    ended: bool = False
    """Whether it tells of the fact's end, as "left" does, and not only of its past, as "was" does."""


class Candidates(BaseModel):
    """The pairs of one sentence. Each pair is here once, in one order."""

    pairs: Ints
    """(pairs, 2) indexes into the sentence's mentions, the first argument first."""
    strength: Floats
    """(pairs,) Eq. 5."""
    weights: Floats
    """(pairs, tokens) Eq. 6, and 0 for a token that is no context word of the pair."""
    path: Codes
    """(pairs, tokens) OFF_PATH, FIRST_SIDE, SECOND_SIDE or TOP."""
    phrase: Flags
    """(pairs, tokens) the tokens of the pair's phrase."""
    votes: list[Vote] = Field(default_factory=list)
    taught: list[Vote] = Field(default_factory=list)
    """The votes of a schema's own patterns, under the schema's names."""
    patterns: list[tuple[int, int, str]] = Field(default_factory=list)
    """If the task asks for vectors: subjects and objects, with the shortest pattern between them."""
    frames: dict[int, Frame] = Field(default_factory=dict)
    """By row, for the pairs that are not plainly asserted or that have qualifiers."""
