"""Names a sentence's pairs in a schema: by a trained relation, by a gloss, or by their own phrase."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from factwalk.grounder.learned.claims import Claim, directed_ends, sigmoid
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.index import RelationIndex
from factwalk.grounder.learned.rows import NO_GLOSS, RELATED, gloss_logits
from factwalk.grounder.learned.signatures import read_as
from factwalk.grounder.places import place_kind

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.parse import Sentence
from factwalk.core.schema import RelationType
from factwalk.core.trained import TrainedRelation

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


def name_claims(sentence: Sentence, claims: Iterable[tuple[float, Claim]], index: RelationIndex) -> Iterator[Finding]:
    """The schema's names for trained relations."""
    for confidence, claim in claims:
        for relation, reverse in index.trained.get(claim.relation.name, ()):
            way = -1 if reverse else 1
            (subject, object_), (subject_type, object_type) = (claim.subject, claim.object)[::way], claim.types[::way]
            if (
                subject_type in relation.subject
                and object_type in relation.object
                and read_as(sentence.mentions[subject], (), subject=True)
                and (not relation.place or relation.place == place_kind(sentence, object_))
            ):
                methods, types = ["encoder", *claim.methods], (subject_type, object_type)
                yield Finding(confidence, claim.pair, subject, object_, relation, methods, types, claim.relation)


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
        if read_as(subject, (), subject=True) and subject.entity != object_.entity:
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
        if read_as(subject, (), subject=True) and subject.entity != object_.entity:
            yield Finding(sigmoid(related[pair]), pair, first, second, None, ["walk", "encoder"])
