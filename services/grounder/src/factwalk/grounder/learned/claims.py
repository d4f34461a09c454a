"""What a sentence may be saying, before it is named in a schema."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from factwalk.core.kinds import EntityType
from factwalk.core.parse import Mention, Sentence
from factwalk.core.trained import TrainedRelation
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.rows import RELATED, RELATIONS
from factwalk.grounder.learned.votes import share_affiliation, voters
from factwalk.grounder.signatures import can_be_subject, read_as

HOPELESS = -3.0
ALIAS = "alias"
_PARENTS = frozenset({"parent", "father", "mother"})
_NOT_BY_BIRTH = re.compile(r"\bstep-?\s?(child|son|daughter|father|mother|parent)|\bgrand(child|son|daughter)")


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


def chance(odds: float) -> float:
    """From log odds."""
    return 0.5 + 0.5 * math.tanh(odds / 2)


def find_claims(reading: Reading) -> Iterator[Claim]:
    """Every relation that the encoder does not rule out, or that an extractor voted for."""
    logits, mentions = reading.logits[:, :RELATED].copy(), reading.sentence.mentions
    share_affiliation(logits)
    votes = voters(reading.candidates, reading.ends)
    likely = (divmod(cell, RELATED) for cell in np.flatnonzero(logits > HOPELESS).tolist())
    for pair, row in sorted({*likely, *votes}):
        relation, (first, second) = RELATIONS[row], reading.ends[pair]
        subject, object_ = mentions[first], mentions[second]
        if relation.name in _PARENTS and _is_other_kin(reading.sentence, subject, object_):
            continue
        subject_type = read_as(subject, relation.subject) if can_be_subject(subject) else None
        object_type = read_as(object_, relation.object)
        if subject_type and object_type and (subject.entity != object_.entity or relation.name == ALIAS):
            mistyped = (subject_type != subject.type) + (object_type != object_.type)
            methods = votes.get((pair, row), [])
            logit = float(logits[pair, row])
            yield Claim(pair, first, second, (subject_type, object_type), relation, logit, methods, mistyped)


def _is_other_kin(sentence: Sentence, *ends: Mention) -> bool:
    """Whether the later end is listed as a stepchild or a grandchild, which the encoder takes for a child."""
    earlier, later = sorted(ends, key=lambda end: end.first)
    noun = later.head
    while sentence.pos[noun] == "PROPN" and sentence.heads[noun] != noun:
        noun = sentence.heads[noun]
    words = "".join(f" {word}" for word in sentence.words[max(0, noun - 2) : noun + 1]).replace(" - ", "-")
    return earlier.head < noun < later.head and bool(_NOT_BY_BIRTH.search(words.lower()))
