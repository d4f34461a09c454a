"""Names a sentence's pairs in a schema: by a trained relation, or by their own phrase."""

from collections.abc import Iterator
from typing import NamedTuple

from factwalk.core.kinds import EntityType
from factwalk.core.parse import Sentence
from factwalk.core.schema import RelationType
from factwalk.core.trained import TrainedRelation
from factwalk.grounder.learned.claims import ALIAS, Claim, chance
from factwalk.grounder.learned.encoder import Reading, Reals
from factwalk.grounder.learned.index import Name, RelationIndex
from factwalk.grounder.places import place_kind
from factwalk.grounder.signatures import can_be_subject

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
    reading: Reading, glossed: dict[int, Reals], claim: Claim, confidence: float, index: RelationIndex
) -> Iterator[Finding]:
    """The schema's names for a trained relation. Of several that were only recognised, the nearest is taken."""
    names = [name for name in index.names.get(claim.relation.name, ()) if _fits(reading.sentence, claim, name)]

    def nearness(name: Name) -> float:
        pair = reading.reverse(claim.pair) if name.reverse else claim.pair
        return (float(glossed[pair][name.number]) if pair in glossed else 0) + _RIGHT_PLACE * (name.place is not None)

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


def leave_open(reading: Reading) -> Iterator[Finding]:
    """The pairs of two named things, or of one and a value, that some fact ties and that read as a statement."""
    for pair, odds in reading.related.items():
        first, second = reading.ends[pair]
        subject, object_ = reading.sentence.mentions[first], reading.sentence.mentions[second]
        named = can_be_subject(subject) and object_.kind != "term" and not (subject.nameless or object_.nameless)
        if named and subject.entity != object_.entity:
            phrase = reading.candidates.phrase[reading.rows[pair]].nonzero()[0].tolist()
            if phrase and subject.first < phrase[0] and phrase[-1] < object_.first and _tells(reading.sentence, phrase):
                yield Finding(chance(odds), pair, first, second, None, ["walk", "encoder"])


def _tells(sentence: Sentence, phrase: list[int]) -> bool:
    """ "Acquired" and "patron of" do. A bare "of", "was" or "sculptures" does not."""
    pos = [sentence.pos[token] for token in phrase]
    return not {*pos} <= {"ADP", "AUX"} and ("VERB" in pos or "AUX" in pos or pos[-1] == "ADP")
