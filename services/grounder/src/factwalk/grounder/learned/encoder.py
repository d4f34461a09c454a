"""Runs the fine-tuned encoder on ONNX Runtime."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import Candidates
from factwalk.core.errors import UnavailableError
from factwalk.core.graphs import load_graph
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.features import Featurizer, Gloss, Inputs, stacked
from factwalk.grounder.learned.rows import RELATED

SHIPPED = Path(__file__).with_name("model")
Reals = NDArray[np.float32]
UNRELATED = -2.5
_ROUNDING, _BATCH_PIECES = 2, 320


class Outputs(NamedTuple):
    """One row for each pair as given, and then one for each pair reversed."""

    logits: Reals
    """(directed pairs, ROWS)"""
    meanings: Reals
    """(directed pairs, width) unit vectors, comparable with those of glosses."""
    states: Reals
    """(tokens, width) each token as the encoder understood it."""


class Reading(NamedTuple):
    """A sentence with the encoder's outputs."""

    logits: Reals
    meanings: Reals
    states: Reals
    sentence: Sentence
    candidates: Candidates
    ends: list[list[int]]
    """The subject and the object of each row of the outputs."""
    related: dict[int, float]
    """The pairs that some fact may tie, with the log odds of that."""


class Encoder:
    """A sentence's scores depend on nothing else: the int8 scales are fixed, and it is padded by its own length."""

    def __init__(self, folder: Path) -> None:
        for name in ("encoder.onnx", "tokenizer.json"):
            if not (folder / name).is_file():
                raise UnavailableError(f"The model folder {folder} has no {name}. Check FACTWALK_MODEL.")
        self._session = load_graph(folder / "encoder.onnx")
        self._featurizer = Featurizer(folder / "tokenizer.json")

    def read(self, sentences: Sequence[tuple[Sentence, Candidates]]) -> list[Reading]:
        """Both directions of every pair, from one pass over each sentence. Each must have a pair."""
        outputs = self._run([self._featurizer.sentence(*each) for each in sentences])
        return [_reading(its, *each) for its, each in zip(outputs, sentences, strict=True)]

    def read_glosses(self, glosses: Sequence[Gloss]) -> list[Outputs]:
        """A gloss is read as a sentence with one pair."""
        return self._run([self._featurizer.gloss(gloss) for gloss in glosses])

    def _run(self, inputs: list[Inputs]) -> list[Outputs]:
        found = {}
        for pieces, numbers in _batches(inputs):
            batch = stacked([inputs[n] for n in numbers], pieces, pieces - 2)
            logits, meanings, states = self._session.run(Outputs._fields, batch._asdict())
            for row, n in enumerate(numbers):
                directed = (_unpadded(each[row], len(inputs[n].pairs)) for each in (logits, meanings))
                found[n] = Outputs(next(directed), next(directed), states[row, : len(inputs[n].tokens)])
        return [found[n] for n in range(len(inputs))]


def _batches(inputs: list[Inputs]) -> Iterator[tuple[int, list[int]]]:
    """Each batch's length in pieces, and its sentences. Those with like numbers of pairs go together."""
    by_length = defaultdict(list)
    for n in sorted(range(len(inputs)), key=lambda n: len(inputs[n].pairs)):
        by_length[math.ceil(len(inputs[n].pieces) / _ROUNDING) * _ROUNDING].append(n)
    for pieces, numbers in by_length.items():
        size = max(1, _BATCH_PIECES // pieces)
        yield from ((pieces, numbers[first : first + size]) for first in range(0, len(numbers), size))


def _unpadded(directed: Reals, pairs: int) -> Reals:
    half = len(directed) // 2
    return directed if pairs == half else np.concatenate((directed[:pairs], directed[half : half + pairs]))


def _reading(outputs: Outputs, sentence: Sentence, candidates: Candidates) -> Reading:
    pairs, odds = candidates.pairs.tolist(), outputs.logits[:, RELATED].tolist()
    means = ((one + other) / 2 for one, other in zip(odds, odds[len(pairs) :], strict=False))
    related = {pair: mean for pair, mean in enumerate(means) if mean > UNRELATED}
    return Reading(*outputs, sentence, candidates, pairs + [pair[::-1] for pair in pairs], related)
