"""What the name recogniser and the rankers share."""

from collections.abc import Mapping

import numpy as np

from factwalk.parser.tokens import Floats

Weights = Mapping[str, Floats]


def softmax(scores: Floats) -> Floats:
    """Scores as chances, along the last axis."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
