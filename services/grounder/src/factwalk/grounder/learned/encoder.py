"""Runs the fine-tuned encoder on ONNX Runtime."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.core.batching import chunks
from factwalk.core.candidates import Candidates
from factwalk.core.errors import UnavailableError
from factwalk.core.graphs import load_graph
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.features import Featurizer, Gloss, Inputs, stacked
from factwalk.grounder.learned.rows import RELATED

SHIPPED = Path(__file__).with_name("model")
Reals = NDArray[np.float32]
UNRELATED = -2.5
PROMISING, EVERY_PAIR = -2.0, -math.inf
"""Bars for the screen, in log odds. Most pairs are plainly no fact, and a cheap look spares scoring those."""
_ROUNDING, _BATCH_PIECES = 2, 320


class Outputs(NamedTuple):
    """One row for each pair that the screen let through, and then one for each of those reversed."""

    logits: Reals
    """(directed pairs, ROWS)"""
    meanings: Reals
    """(directed pairs, width) unit vectors, comparable with those of glosses."""
    states: Reals
    """(tokens, width) each token as the encoder understood it."""
    kept: NDArray[np.int64]
    """(pairs,) their rows among the candidates, in order."""


class Reading(NamedTuple):
    """A sentence with the encoder's outputs."""

    logits: Reals
    meanings: Reals
    states: Reals
    sentence: Sentence
    candidates: Candidates
    rows: list[int]
    """For each row of the outputs, its pair's row among the candidates."""
    ends: list[list[int]]
    """The subject and the object of each row of the outputs."""
    related: dict[int, float]
    """The pairs that some fact may tie, with the log odds of that."""

    def reverse(self, pair: int) -> int:
        """The row of the outputs that has the same ends the other way round."""
        return (pair + len(self.ends) // 2) % len(self.ends)


class Encoder:
    """A sentence's scores depend on nothing else: the int8 scales are fixed, and it is padded by its own length."""

    def __init__(self, folder: Path) -> None:
        for name in ("encoder.onnx", "tokenizer.json"):
            if not (folder / name).is_file():
                raise UnavailableError(f"The model folder {folder} has no {name}. Check FACTWALK_MODEL.")
        self._session = load_graph(folder / "encoder.onnx")
        self._featurizer = Featurizer(folder / "tokenizer.json")

    def read(self, sentences: Sequence[tuple[Sentence, Candidates]], bar: float = PROMISING) -> list[Reading]:
        """Both directions of the pairs that clear the screen's bar, from one pass. Each sentence must have a pair."""
        outputs = self.run([self._featurizer.sentence(*each) for each in sentences], bar)
        return [_reading(its, *each) for its, each in zip(outputs, sentences, strict=True)]

    def read_glosses(self, glosses: Sequence[Gloss]) -> list[Outputs]:
        """A gloss is read as a sentence with one pair."""
        return self.run([self._featurizer.gloss(gloss) for gloss in glosses], EVERY_PAIR)

    def run(self, inputs: Sequence[Inputs], bar: float) -> list[Outputs]:
        """The outputs for each of the inputs."""
        plan, found, given = list(_batches(inputs)), {}, {"bar": np.array([bar], np.float32)}
        # A product with one row is summed in another order, so there are always two pairs.
        batches = [stacked([inputs[n] for n in numbers], pieces, pieces - 2, 2)._asdict() for pieces, numbers in plan]
        answers = [self._session.run(Outputs._fields, batch | given) for batch in batches]
        for (_, numbers), (logits, meanings, states, kept) in zip(plan, answers, strict=True):
            for row, (n, count) in enumerate(zip(numbers, (kept >= 0).sum(1).tolist(), strict=True)):
                directed = _unpadded(logits[row], count), _unpadded(meanings[row], count)
                found[n] = Outputs(*directed, states[row, : len(inputs[n].tokens)], kept[row, :count])
        return [found[n] for n in range(len(inputs))]


def _batches(inputs: Sequence[Inputs]) -> Iterator[tuple[int, list[int]]]:
    """Each batch's length in pieces, and its sentences. Those with like numbers of pairs go together."""
    by_length = defaultdict(list)
    for n in sorted(range(len(inputs)), key=lambda n: len(inputs[n].pairs)):
        by_length[math.ceil(len(inputs[n].pieces) / _ROUNDING) * _ROUNDING].append(n)
    for pieces, numbers in by_length.items():
        yield from ((pieces, some) for some in chunks(numbers, max(1, _BATCH_PIECES // pieces)))


def _unpadded(directed: Reals, pairs: int) -> Reals:
    half = len(directed) // 2
    return directed if pairs == half else np.concatenate((directed[:pairs], directed[half : half + pairs]))


def _reading(outputs: Outputs, sentence: Sentence, candidates: Candidates) -> Reading:
    logits, meanings, states, kept = outputs
    pairs, odds = candidates.pairs[kept].tolist(), logits[:, RELATED].tolist()
    means = ((one + other) / 2 for one, other in zip(odds, odds[len(pairs) :], strict=False))
    related = {pair: mean for pair, mean in enumerate(means) if mean > UNRELATED}
    ends = pairs + [pair[::-1] for pair in pairs]
    return Reading(logits, meanings, states, sentence, candidates, 2 * kept.tolist(), ends, related)
