"""Names a sentence's pairs in a schema: by a trained relation, by a gloss, or by their own phrase."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.parse import Sentence
from factwalk.core.schema import RelationType
from factwalk.core.trained import TrainedRelation
from factwalk.grounder.learned.claims import Claim, directed_ends, sigmoid
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.index import Name, RelationIndex
from factwalk.grounder.learned.rows import NO_GLOSS, RELATED, gloss_logits
from factwalk.grounder.places import place_kind
from factwalk.grounder.signatures import can_be_subject

_TYPE_ROWS = {name: row for row, name in enumerate(ENTITY_TYPES)}
_UNRELATED = -2.5


class Finding(NamedTuple):
    """A relation of the schema, or an open one, between two mentions."""

    confidence: float
    pair: int
    subject: int
    object: int
    relation: RelationType | None
    methods: list[str]
    types: tuple[EntityType, EntityType] | None = None
    trained: TrainedRelation | None = None


def name_claim(
    sentence: Sentence, reading: Reading, claim: Claim, confidence: float, index: RelationIndex
) -> Iterator[Finding]:
    """The schema's names for a trained relation. Of several that were only recognised, the nearest is taken."""
    names = [name for name in index.names.get(claim.relation.name, ()) if _fits(sentence, claim, name)]

    def nearness(name: Name) -> float:
        pair = (claim.pair + name.reverse * len(reading.meanings) // 2) % len(reading.meanings)
        return float(reading.meanings[pair] @ name.vector) + (name.place is not None)

    recognised = sorted((name for name in names if name.vector is not None), key=nearness)
    for name in [name for name in names if name.vector is None] or recognised[-1:]:
        ends, types = (claim.subject, claim.object), claim.types
        if name.reverse:
            ends, types = ends[::-1], types[::-1]
        yield Finding(confidence, claim.pair, *ends, name.relation, ["encoder", *claim.methods], types, claim.relation)


def _fits(sentence: Sentence, claim: Claim, name: Name) -> bool:
    way = -1 if name.reverse else 1
    (subject, object_), types = (claim.subject, claim.object)[::way], claim.types[::way]
    signature = name.relation.subject, name.relation.object
    return (
        all(not allowed or given in allowed for given, allowed in zip(types, signature, strict=True))
        and can_be_subject(sentence.mentions[subject])
        and (not name.place or name.place == place_kind(sentence, object_))
    )


def name_by_gloss(
    sentence: Sentence, candidates: Candidates, reading: Reading, index: RelationIndex
) -> Iterator[Finding]:
    """For each pair that seems related, the nearest relation that has no trained row, in each direction."""
    rows = (reading.logits[:, RELATED] > _UNRELATED).nonzero()[0]
    if not (len(rows) and index.described):
        return
    ends = directed_ends(candidates)
    scores = gloss_logits(reading.meanings[rows] @ index.vectors.T, reading.logits[rows, NO_GLOSS])
    for pair, row in zip(rows.tolist(), scores, strict=True):
        subject, object_ = (sentence.mentions[end] for end in ends[pair])
        if can_be_subject(subject) and subject.entity != object_.entity:
            fits = index.subjects[_TYPE_ROWS[subject.type]] & index.objects[_TYPE_ROWS[object_.type]]
            best = int(np.where(fits, row, -np.inf).argmax())
            if fits[best]:
                yield Finding(sigmoid(row[best]), pair, *ends[pair], index.described[best], ["encoder"])


def leave_open(sentence: Sentence, candidates: Candidates, reading: Reading) -> Iterator[Finding]:
    """The pairs that some fact ties and that have a phrase, read in the phrase's direction."""
    related = reading.logits[:, RELATED].reshape(2, -1).mean(0)
    for pair in ((related > _UNRELATED) & candidates.phrase.any(1)).nonzero()[0].tolist():
        first, second = candidates.pairs[pair].tolist()
        subject, object_ = sentence.mentions[first], sentence.mentions[second]
        if can_be_subject(subject) and subject.entity != object_.entity:
            yield Finding(sigmoid(related[pair]), pair, first, second, None, ["walk", "encoder"])
