"""Tells near copies of one story by MinHash."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rensa import RMinHash

PERMUTATIONS = 128
SHINGLE = 3
SAME_STORY = 0.7
"""The least share of their runs of words that two copies have in common."""
_SKETCHED = 200_000
"""Characters enough to tell a book from another."""


def sketch(text: str) -> bytes:
    """The low 16 bits of each minimum are enough to compare by."""
    words = text[:_SKETCHED].lower().split()
    minhash = RMinHash(PERMUTATIONS, 1)
    minhash.update([*map(" ".join, zip(*(words[i:] for i in range(SHINGLE)), strict=False))] or [" ".join(words)])
    return np.array(minhash.digest(), np.uint32).astype("<u2").tobytes()


def are_copies(sketches: Sequence[bytes]) -> NDArray[np.bool_]:
    """For each two documents, whether they tell one story."""
    minima = np.frombuffer(b"".join(sketches), "<u2").reshape(len(sketches), PERMUTATIONS)
    alike: NDArray[np.bool_] = (minima[:, None] == minima).sum(axis=2, dtype=np.uint8) >= SAME_STORY * PERMUTATIONS
    return alike
