"""The relation-embedding index of a schema. Relations are its rows, so a new schema needs no training."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import BUILT_IN
from factwalk.core.trained import directed
from factwalk.grounder.learned.embedding import described, wording_of
from factwalk.grounder.learned.encoder import Reals
from factwalk.grounder.learned.glosses import name_words
from factwalk.grounder.learned.rows import RELATIONS
from factwalk.grounder.learned.wording import Wording

_STEPS = 2048
"""Vectors are rounded to whole numbers, which float32 sums exactly, so a cosine does not depend on its batch."""


class Name(NamedTuple):
    """A schema's name for a trained relation."""

    relation: RelationType
    reverse: bool
    place: str | None
    number: int | None = None
    """Its place among the described relations, where the schema does not say what it means but the encoder did."""


class RelationIndex:
    """A schema's relations: those that take a trained row's score, and those that are scored by their glosses."""

    def __init__(self, schema: Schema, embedded: Mapping[str, NDArray[Any]]) -> None:
        self.described = described(schema)
        self.is_custom = schema.name not in BUILT_IN
        self._vectors: Reals = np.rint(embedded["vectors"].T * _STEPS)
        self.wording = Wording([wording_of(relation, schema) for relation in self.described])
        self.subjects = _takes([relation.subject for relation in self.described])
        self.objects = _takes([relation.object for relation in self.described])
        self.names: dict[str, list[Name]] = defaultdict(list)
        for relation in schema.relations:
            for name, reverse in map(directed, relation.same_as if relation.offered else ()):
                self.names[name].append(Name(relation, reverse, relation.place))
        for number, row, backwards in embedded["recognised"].tolist():
            relation, trained = self.described[number], RELATIONS[row]
            place = relation.place or (_place_in(relation.name) if "GPE" in trained.object and not backwards else None)
            self.names[trained.name].append(Name(relation, bool(backwards), place, number))

    def cosines(self, meanings: Reals) -> Reals:
        """(pairs, described relations)"""
        cosines: Reals = np.rint(meanings * _STEPS) @ self._vectors / _STEPS**2
        return cosines


def _place_in(name: str) -> str | None:
    """`birth_city` takes only cities."""
    return next((word for word in name_words(name) if word in ("city", "state", "country")), None)


def _takes(signatures: list[tuple[EntityType, ...]]) -> NDArray[np.bool_]:
    """(types, relations) whether an end takes a type."""
    return np.array([[not types or name in types for types in signatures] for name in ENTITY_TYPES], np.bool_)
