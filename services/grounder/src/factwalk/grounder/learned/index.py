"""The relation-embedding index of a schema. Relations are its rows, so a new schema needs no training."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import BUILT_IN
from factwalk.core.trained import directed
from factwalk.grounder.learned.encoder import Encoder, Reading, Reals
from factwalk.grounder.learned.glosses import example_gloss, name_gloss, name_words
from factwalk.grounder.learned.rows import RELATED, RELATIONS, ROWS, implied
from factwalk.grounder.learned.synonyms import plain, synonyms

MOST_ALIASES = 4
KNOWN_NAME = 4.0
"""What it adds to the odds of meaning a trained relation, to bear one of its usual names."""


class Name(NamedTuple):
    """A schema's name for a trained relation."""

    relation: RelationType
    reverse: bool
    place: str | None
    vector: Reals | None = None
    """Set where the schema does not say so itself, but the encoder recognised the relation."""


class RelationIndex:
    """A schema's relations: those that take a trained row's score, and those that are scored by their glosses."""

    def __init__(self, schema: Schema, encoder: Encoder) -> None:
        offered = [relation for relation in schema.relations if relation.offered]
        self.names: dict[str, list[Name]] = defaultdict(list)
        for relation in offered:
            for trained, reverse in map(directed, relation.same_as):
                self.names[trained].append(Name(relation, reverse, relation.place))
        self.described = [relation for relation in offered if not relation.same_as]
        self.subjects = _takes([relation.subject for relation in self.described])
        self.objects = _takes([relation.object for relation in self.described])
        self.vectors = np.array([self._add(each, encoder, schema.name in BUILT_IN) for each in self.described])

    def _add(self, relation: RelationType, encoder: Encoder, mapped: bool) -> Reals:
        """The relation's unit vector. In a schema with no mapping of its own, it also takes the rows that it means."""
        aliases = relation.aliases[:MOST_ALIASES]
        name = aliases[0] if mapped and aliases else relation.name
        said = encoder.read_gloss(name_gloss(name, relation.description))
        named = [encoder.read_gloss(name_gloss(each)) for each in dict.fromkeys((name, *aliases))]
        examples = [encoder.read_gloss(example_gloss(example)) for example in relation.examples]
        total: Reals = np.sum([reading.meanings[0] for reading in (said, *named, *examples)], 0)
        vector = total / np.linalg.norm(total)
        place = relation.place or next(
            (word for word in name_words(name) if word in ("city", "state", "country")), None
        )
        for trained, reverse in [] if mapped else _recognise(name, said, examples):
            is_place = not reverse and "GPE" in RELATIONS[ROWS[trained]].object
            self.names[trained].append(Name(relation, reverse, place if is_place else relation.place, vector))
        return vector


def _recognise(name: str, said: Reading, examples: list[Reading]) -> list[tuple[str, bool]]:
    """The trained relations that a custom one means. Examples may be narrower or wider, so they only show the way."""
    odds = said.logits[:, :RELATED].copy()
    for trained, reverse in synonyms().get(plain(name), ()):
        odds[int(reverse), ROWS[trained]] += KNOWN_NAME
    ways = np.sum([example.logits for example in examples], 0) if examples else odds
    found = [(RELATIONS[row].name, bool(ways[1, row] > ways[0, row])) for row in (odds.max(0) > 1).nonzero()[0]]
    return [(trained, reverse and (trained, True) not in implied(trained)) for trained, reverse in found]


def _takes(signatures: list[tuple[EntityType, ...]]) -> NDArray[np.bool_]:
    """(types, relations) whether an end takes a type."""
    return np.array([[not types or name in types for types in signatures] for name in ENTITY_TYPES], np.bool_)
