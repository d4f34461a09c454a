"""What a sentence may be saying, before it is named in a schema."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Sentence
from factwalk.core.trained import TrainedRelation
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.rows import RELATED, RELATIONS
from factwalk.grounder.learned.votes import share_affiliation, voters
from factwalk.grounder.signatures import can_be_subject, read_as

HOPELESS = -3.0
ALIAS = "alias"
ENDS_RIGHT = 0.96
"""How often the parser has cut and resolved both ends rightly. The training labels take that for granted."""


class Claim(NamedTuple):
    """A trained relation between two mentions, and all that speaks for it."""

    pair: int
    """Its row in the encoder's reading."""
    subject: int
    object: int
    types: tuple[EntityType, EntityType]
    relation: TrainedRelation
    logit: float
    methods: list[str]
    mistyped: int


def confidence_of(odds: float) -> float:
    """The chance that a fact is right, from the log odds that its relation holds between its two mentions."""
    return ENDS_RIGHT * (0.5 + 0.5 * math.tanh(odds / 2))


def directed_ends(candidates: Candidates) -> list[list[int]]:
    """The subject and the object of each row of a reading."""
    ends: list[list[int]] = candidates.pairs.tolist() + candidates.pairs[:, ::-1].tolist()
    return ends


def find_claims(sentence: Sentence, candidates: Candidates, reading: Reading) -> Iterator[Claim]:
    """Every relation that the encoder does not rule out, or that an extractor voted for."""
    logits, ends = reading.logits[:, :RELATED].copy(), directed_ends(candidates)
    share_affiliation(logits)
    votes = voters(candidates, ends)
    likely = zip(*(axis.tolist() for axis in (logits > HOPELESS).nonzero()), strict=True)
    for pair, row in sorted({*likely, *votes}):
        relation, (first, second) = RELATIONS[row], ends[pair]
        subject, object_ = sentence.mentions[first], sentence.mentions[second]
        subject_type = read_as(subject, relation.subject) if can_be_subject(subject) else None
        object_type = read_as(object_, relation.object)
        if subject_type and object_type and (subject.entity != object_.entity or relation.name == ALIAS):
            mistyped = (subject_type != subject.type) + (object_type != object_.type)
            methods = votes.get((pair, row), [])
            logit = float(logits[pair, row])
            yield Claim(pair, first, second, (subject_type, object_type), relation, logit, methods, mistyped)
