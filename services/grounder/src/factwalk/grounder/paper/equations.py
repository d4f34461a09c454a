"""Sections 3.2 and 4.4, one function for each equation."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from jenkspy import jenks_breaks
from numpy.typing import NDArray

from factwalk.core.kinds import ENTITY_TYPES, EntityType

Array = NDArray[np.float32]


def relation_embeddings(translations: Array, names: Array) -> Array:
    """Eq. 7, given each relation's mean of head minus tail. The name is the same in every term of that sum."""
    return translations + names


def unit(vectors: Array) -> Array:
    """Vectors at length 1. Zeros stay zeros."""
    return _share(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


def similarities(word: Array, unit_relations: Array) -> Array:
    """Eq. 8, for one context word and every relation."""
    cosines: Array = unit_relations @ unit(word)
    return np.abs(cosines)


def weighted(similarity: Array, weights: Array) -> Array:
    """The terms of Eq. 9, one for each context word."""
    return similarity * weights**2


def type_probabilities(counts: Array) -> Array:
    """Eq. 11, along the last axis."""
    return _share(counts, counts.sum(axis=-1, keepdims=True))


def evenly(types: Sequence[EntityType]) -> Array:
    """Equal probabilities for the given types; for all types if none is given."""
    return type_probabilities(np.array([not types or name in types for name in ENTITY_TYPES], np.float32))


def harmonic_mean(first: Array, second: Array) -> Array:
    """0 where either is 0."""
    return _share(2 * first * second, first + second)


@lru_cache(4096)
def natural_break(probabilities: tuple[float, ...]) -> float:
    """Section 4.4: the least value of the upper of Jenks's two tiers."""
    if min(probabilities) == max(probabilities):
        return probabilities[0]
    top_of_lower = jenks_breaks(probabilities, n_classes=2)[1]
    return min((value for value in probabilities if value > top_of_lower), default=max(probabilities))


def type_constraints(signatures: Array) -> NDArray[np.bool_]:
    """From (relations, 2, types) probabilities, whether each relation admits each subject type and object type."""
    breaks = np.array([[natural_break(tuple(end)) for end in ends] for ends in signatures.tolist()], np.float32)
    breaks = breaks.reshape(-1, 2)
    thresholds = harmonic_mean(breaks[:, 0], breaks[:, 1])
    means = harmonic_mean(signatures[:, 0, :, None], signatures[:, 1, None, :])
    return (means >= thresholds[:, None, None]) & (means > 0)


def _share(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)
