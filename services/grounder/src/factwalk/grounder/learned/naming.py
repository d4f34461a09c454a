"""Names a sentence's pairs in a schema: by a trained relation, or by their own phrase."""

from collections.abc import Iterator
from typing import NamedTuple

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Sentence
from factwalk.core.schema import RelationType
from factwalk.core.trained import TrainedRelation
from factwalk.grounder.learned.claims import ALIAS, Claim, confidence_of
from factwalk.grounder.learned.encoder import Reading, Reals
from factwalk.grounder.learned.index import Name, RelationIndex
from factwalk.grounder.learned.rows import RELATED
from factwalk.grounder.places import place_kind
from factwalk.grounder.signatures import can_be_subject

UNRELATED = -2.5
_RIGHT_PLACE = 3.0
"""What a name such as `birth_city` gains over `birth_place` where the place is a city."""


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

    def typed_ends(self) -> list[tuple[int, EntityType]]:
        """Each end, with the type that the relation reads it as. An alias may be of any."""
        if not (self.types and self.trained) or self.trained.name == ALIAS:
            return []
        return list(zip((self.subject, self.object), self.types, strict=True))


def name_claim(
    sentence: Sentence, glossed: Reals, claim: Claim, confidence: float, index: RelationIndex
) -> Iterator[Finding]:
    """The schema's names for a trained relation. Of several that were only recognised, the nearest is taken."""
    names = [name for name in index.names.get(claim.relation.name, ()) if _fits(sentence, claim, name)]

    def nearness(name: Name) -> float:
        pair = (claim.pair + name.reverse * len(glossed) // 2) % len(glossed)
        return float(glossed[pair, name.number]) + _RIGHT_PLACE * (name.place is not None)

    recognised = sorted((name for name in names if name.number is not None), key=nearness)
    for name in [name for name in names if name.number is None] or recognised[-1:]:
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


def leave_open(sentence: Sentence, candidates: Candidates, reading: Reading) -> Iterator[Finding]:
    """The pairs that some fact ties and whose phrase is more than a preposition, read in the phrase's direction."""
    related = reading.logits[:, RELATED].reshape(2, -1).mean(0)
    telling = candidates.phrase[:, [pos != "ADP" for pos in sentence.pos]].any(1)
    for pair in ((related > UNRELATED) & telling).nonzero()[0].tolist():
        first, second = candidates.pairs[pair].tolist()
        subject, object_ = sentence.mentions[first], sentence.mentions[second]
        if can_be_subject(subject) and subject.entity != object_.entity:
            yield Finding(confidence_of(related[pair]), pair, first, second, None, ["walk", "encoder"])
