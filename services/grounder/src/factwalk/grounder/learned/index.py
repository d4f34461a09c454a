"""The relation-embedding index of a schema. Relations are its rows, so a new schema needs no training."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from factwalk.grounder.learned.encoder import Encoder, Reals
from factwalk.grounder.learned.features import GLOSS_WORDS, Gloss, name_gloss, words_of

from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.schema import RelationType, Schema, parse_example
from factwalk.core.trained import directed

MOST_ALIASES = 4


class RelationIndex:
    """A schema's relations: those that take a trained row's score, and those known only by their glosses."""

    def __init__(self, schema: Schema, encoder: Encoder) -> None:
        offered = [relation for relation in schema.relations if relation.offered]
        self.trained: dict[str, list[tuple[RelationType, bool]]] = defaultdict(list)
        """By trained relation, the schema's names for it, and whether each reads it backwards."""
        for relation in offered:
            for name, reverse in map(directed, relation.same_as):
                self.trained[name].append((relation, reverse))
        self.described = [relation for relation in offered if not relation.same_as]
        self.vectors = np.array([embed(relation, encoder) for relation in self.described], np.float32)
        self.subjects = _takes([relation.subject for relation in self.described])
        self.objects = _takes([relation.object for relation in self.described])


def _takes(signatures: list[tuple[EntityType, ...]]) -> np.ndarray[tuple[int, int], np.dtype[np.bool_]]:
    """(types, relations) whether an end takes a type."""
    return np.array([[not types or name in types for types in signatures] for name in ENTITY_TYPES], np.bool_)


def embed(relation: RelationType, encoder: Encoder) -> Reals:
    """A relation's unit vector, from its name, description, aliases and examples."""
    total: Reals = encoder.embed(glosses(relation)).sum(0)
    return total / np.linalg.norm(total)


def glosses(relation: RelationType) -> Iterator[Gloss]:
    """All the ways in which a schema says what a relation means."""
    yield name_gloss(relation.name, relation.description)
    yield from map(name_gloss, (relation.name, *relation.aliases[:MOST_ALIASES]))
    yield from map(example_gloss, relation.examples)


def example_gloss(marked: str) -> Gloss:
    """An example sentence with its ends marked."""
    text, subject, object_ = parse_example(marked)
    (a, b), (c, d) = sorted((subject, object_))
    before, first, between, second, after = map(words_of, (text[:a], text[a:b], text[b:c], text[c:d], text[d:]))
    room = GLOSS_WORDS // 3
    before, first, between, second = before[-room:], first[:room], between[: 2 * room], second[:room]
    start = len(before) + len(first) + len(between)
    ends = (len(before), len(before) + len(first)), (start, start + len(second))
    return Gloss([*before, *first, *between, *second, *after[:room]], *(ends if subject < object_ else ends[::-1]))
