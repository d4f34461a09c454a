"""Sentences in batches of like length, and the network's outputs for them."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from factwalk.grounder.learned.features import Inputs, stacked
from lab.training.network import Network
from lab.training.samples import Sample
from lab.training.selection import USES

TOKENS, GLOSSED_TOKENS = 720, 500
SHORT_GLOSS = 8
"""In pieces. Most glosses are a bare name."""


class Scored(NamedTuple):
    """The network's outputs for a batch."""

    logits: Tensor
    """(sentences, direction, pairs, rows)"""
    meanings: Tensor
    """(sentences, direction, pairs, width)"""
    states: Tensor
    promise: Tensor
    """(sentences, pairs) from the screen."""


def rounds(samples: list[Sample], rng: random.Random) -> Iterator[tuple[bool, list[Sample]]]:
    """Batches, round after round. Those marked True also train glosses."""
    while True:
        drawn = [sample for sample in samples for _ in range(int(USES[sample.source].share + rng.random()))]
        streams: dict[bool, list[Sample]] = {False: [], True: []}
        for sample in drawn:
            unnamed = any(label.fact.relation[0] == "~" for label in sample.labels)
            streams[rng.random() < (USES[sample.source].glossed if unnamed else 0.06)].append(sample)
        batches = [(False, batch) for batch in like_length(streams[False], TOKENS, rng)]
        batches += [(True, batch) for batch in like_length(streams[True], GLOSSED_TOKENS, rng)]
        yield from rng.sample(batches, len(batches))


def like_length(samples: list[Sample], tokens: int, rng: random.Random) -> Iterator[list[Sample]]:
    """Batches of about that many tokens, whose sentences also have like numbers of mentions."""

    def size(sample: Sample) -> tuple[int, float]:
        return round(len(sample.sentence.words) / 3 + rng.random()), len(sample.sentence.mentions) + 4 * rng.random()

    left = sorted(samples, key=size)
    while left:
        count = max(2, tokens // (len(left[-1].sentence.words) + 2))
        yield left[-count:]
        del left[-count:]


def run(network: Network, inputs: Sequence[Inputs]) -> Scored:
    """One batch through the network."""
    logits, meanings, *others = network(*map(torch.from_numpy, stacked(inputs)))
    return Scored(logits.unflatten(1, (2, -1)), meanings.unflatten(1, (2, -1)), *others)


def run_glosses(network: Network, inputs: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
    """Each gloss's logits in both directions, and its vector. Short and long ones go apart, to spare the padding."""
    order = np.argsort([len(each.pieces) for each in inputs])
    parts = np.split(order, [sum(len(each.pieces) <= SHORT_GLOSS for each in inputs)])
    outputs = zip(*(run(network, [inputs[n] for n in part])[:2] for part in parts if len(part)), strict=True)
    logits, meanings = (torch.cat(output)[np.argsort(order)] for output in outputs)
    return logits[:, :, 0], meanings[:, 0, 0]
