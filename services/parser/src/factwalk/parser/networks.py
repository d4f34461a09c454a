"""What the name recogniser and the antecedent ranker share: hashed features, and weights in numpy files."""

import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from factwalk.parser.tokens import Floats

ROWS = 1 << 14
"""Features are hashed into this many embeddings."""

Weights = Mapping[str, Floats]


@lru_cache(maxsize=1 << 15)
def hashed(slot: int, *values: object) -> int:
    """A feature's row. The cache takes True for 1, so the hash must too."""
    return zlib.crc32(repr((slot, values)).replace("True", "1").replace("False", "0").encode()) % ROWS


@cache
def load_weights(path: Path) -> Weights:
    """A trained network's arrays, by name."""
    with np.load(path) as file:
        return {name: file[name].astype(np.float32) for name in file.files}


def softmax(scores: Floats) -> Floats:
    """Scores as chances, along the last axis."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
