"""What the grounder hands on."""

from pydantic import BaseModel

from factwalk.core.candidates import Candidates, Frame
from factwalk.core.kinds import EntityType
from factwalk.core.lessons import Vectors
from factwalk.core.parse import Sentence

CONTEXT_WORDS = 5


class Statement(BaseModel):
    """One sentence's claim about two of its mentions."""

    subject: int
    object: int
    relation: str | None
    """A name in the schema, or None where the schema has none: an open relation."""
    confidence: float
    phrase: str
    context: dict[str, float]
    methods: list[str]
    frame: Frame = Frame()
    symmetric: bool = False
    quoted: bool = False
    """Whether the object is the mention's own words, as an alias is, and not what they stand for."""
    place: str | None = None
    """The object with its state or country, where it is a town that is written so."""


class Facts(BaseModel):
    """What one sentence states."""

    statements: list[Statement] = []
    types: dict[int, EntityType] = {}
    """By mention, the types that the facts call for. Most of an entity's facts overrule the parser."""
    vectors: Vectors | None = None
    """Only if the task asks for them."""


def phrase_of(sentence: Sentence, candidates: Candidates, row: int) -> str:
    """A pair's phrase, in words."""
    return " ".join(sentence.words[token] for token in candidates.phrase[row].nonzero()[0])


def context_of(sentence: Sentence, candidates: Candidates, row: int) -> dict[str, float]:
    """A pair's heaviest context words, the heaviest first."""
    weights = candidates.weights[row]
    context: dict[str, float] = {}
    for token in (-weights).argsort(kind="stable")[:CONTEXT_WORDS]:
        if weights[token] > 0:
            context.setdefault(sentence.words[token], round(float(weights[token]), 2))
    return context
