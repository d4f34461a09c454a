"""A schema's relations as the paper compares them: an embedding and type constraints for each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from factwalk.core.kinds import ENTITY_TYPES, EntityType
from factwalk.core.schema import RelationType, Schema
from factwalk.grounder.paper import equations
from factwalk.grounder.paper.equations import Array
from factwalk.grounder.paper.index import RelationIndex
from factwalk.grounder.paper.vectors import name_words, word_vectors

Representation = Literal["triples", "names", "both"]
"""The three rows of the paper's Table 4."""


class Ends(NamedTuple):
    """What the type constraints see of a pair."""

    subject: EntityType
    object: EntityType
    place: str | None = None
    """Whether the object is a city, a state or a country."""


class Relations:
    """A relation takes its row of the first index that has its name; with none, its name and its declared types."""

    def __init__(self, schema: Schema, indexes: Sequence[RelationIndex], representation: Representation) -> None:
        # In DBpedia the paper grounds to the whole ontology, with the types that its triples show.
        whole = schema.name == "dbpedia"
        relations = [relation for relation in schema.relations if whole or relation.offered]
        declared = np.array([[equations.evenly(r.subject), equations.evenly(r.object)] for r in relations], np.float32)
        declared = declared.reshape(-1, 2, len(ENTITY_TYPES))
        translations, signatures = _look_up(relations, indexes, declared)
        self.names = [relation.name for relation in relations]
        self.has_places = any(relation.place for relation in relations)
        self._places = np.array([relation.place or "" for relation in relations], np.str_)
        self._admits = equations.type_constraints(signatures)
        if not whole:
            self._admits &= equations.type_constraints(declared)
        names = _name_vectors(relations) * (representation != "triples")
        embeddings = equations.relation_embeddings(translations * (representation != "names"), names)
        self._embeddings = equations.unit(embeddings)
        self._similarities = lru_cache(2000)(self._compare)

    def ground(self, ends: Ends, words: Sequence[str], weights: Array) -> tuple[str | None, float]:
        """Eq. 9 and 10: the best relation that admits the pair, and its score. None is the paper's NONE."""
        admitted = self._admits[:, ENTITY_TYPES.index(ends.subject), ENTITY_TYPES.index(ends.object)]
        if self.has_places:
            admitted = admitted & np.isin(self._places, ["", ends.place or ""])
        rows = admitted.nonzero()[0]
        if not words or not len(rows):
            return None, 0.0
        similarity = np.stack([self._similarities(word)[rows] for word in words], axis=1)
        scores = equations.weighted(similarity, weights).max(axis=1)
        best = scores.argmax()
        return (self.names[rows[best]] if scores[best] > 0 else None), float(scores[best])

    def _compare(self, word: str) -> Array:
        return equations.similarities(word_vectors().mean([word]), self._embeddings)


def _look_up(relations: list[RelationType], indexes: Sequence[RelationIndex], declared: Array) -> tuple[Array, Array]:
    found = {name: (index, row) for index in reversed(indexes) for row, name in enumerate(index.names.tolist())}
    translations, signatures = np.zeros((len(relations), word_vectors().width), np.float32), declared.copy()
    for place, relation in enumerate(relations):
        if relation.name in found:
            index, row = found[relation.name]
            translations[place], signatures[place] = index.translations[row], index.signatures[row]
    return translations, signatures


def _name_vectors(relations: list[RelationType]) -> Array:
    vectors = word_vectors()
    names = [vectors.mean(name_words(relation.name, *relation.aliases[:1])) for relation in relations]
    return np.array(names, np.float32).reshape(-1, vectors.width)
