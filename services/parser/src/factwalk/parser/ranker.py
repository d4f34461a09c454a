"""Gives each candidate antecedent a chance, and "none of them" too, with a small network over their cues."""

import json
from functools import cache
from itertools import chain, cycle, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import DATA
from factwalk.parser.networks import Weights, softmax
from factwalk.parser.tokens import Floats, Span

Cues = tuple[object, ...]
"""One value for each slot: a number, a string, None, or a flat tuple of those."""
Vocabulary = list[dict[object, int]]
"""For each slot, the embedding of each value. Any other value has the first, which is zero."""
_ONES = np.ones(100, np.float32)
"""A product with these is quicker than a sum."""


class Question(NamedTuple):
    """Which entity a mention stands for."""

    ranker: str
    """The name of the ranker that answers it."""
    span: Span
    candidates: dict[Chain, int]
    """Each with the head of its nearest mention."""
    own: Cues
    rows: list[Cues]
    """One for each candidate."""


class Ranker(NamedTuple):
    """A trained network, and the cues that it knows."""

    own: Vocabulary
    candidate: Vocabulary
    weights: Weights

    def chances(self, question: Question) -> Floats:
        """Each candidate's, and last that of none. The second layer sees the best of what any rival offers."""
        weights, embeddings = self.weights, self.weights["embeddings"]
        own = _summed(embeddings, look_up(self.own, [question.own]))
        rows = _summed(embeddings, look_up(self.candidate, question.rows))
        first = np.maximum(np.concatenate([rows, weights["none"]]) + own, 0)
        second = np.maximum(first @ weights["layer"] + first.max(axis=0) @ weights["rivals"], 0)
        return softmax(first @ weights["direct"] + second @ weights["output"])


def _summed(embeddings: Floats, rows: NDArray[np.intp]) -> Floats:
    summed: Floats = _ONES[: rows.shape[1]] @ embeddings.take(rows, axis=0)
    return summed


def look_up(vocabulary: Vocabulary, rows: list[Cues]) -> NDArray[np.intp]:
    """The embedding of each cue."""
    found = map(dict.get, cycle(vocabulary), chain.from_iterable(rows), repeat(0))
    return np.fromiter(found, np.intp, len(rows) * len(vocabulary)).reshape(len(rows), -1)


@cache
def load_ranker(name: str) -> Ranker:
    """The ranker in data/<name>.npz."""
    with np.load(DATA / f"{name}.npz") as file:
        own, candidate = (
            [{tuple(cue) if isinstance(cue, list) else cue: row for cue, row in slot} for slot in slots]
            for slots in json.loads(file["cues"].tobytes())
        )
        return Ranker(own, candidate, {key: file[key].astype(np.float32) for key in file.files if key != "cues"})


def rank(question: Question) -> Floats:
    """The shipped ranker's chances."""
    return load_ranker(question.ranker).chances(question)
