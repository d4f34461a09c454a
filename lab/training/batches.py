"""Sentences in batches of like length, made into tensors by worker processes."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only
from torch.utils.data import DataLoader

from factwalk.core.parse import Sentence
from factwalk.grounder.learned.features import Inputs, stacked
from lab.training.network import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Item = TypeVar("Item")
Plan = list[tuple[int, list[int]]]
"""For each batch, a seed and its sentences' numbers."""


def plan(sentences: Sequence[Sentence], shares: Sequence[float], tokens: int, rng: random.Random) -> Plan:
    """One round in random order. A sentence's share is how often it is read, on average."""
    drawn = [n for n, share in enumerate(shares) for _ in range(int(share + rng.random()))]
    sizes = [(len(sentence.words), len(sentence.mentions)) for sentence in sentences]
    drawn.sort(key=lambda n: (round(sizes[n][0] / 3 + rng.random() - 0.5), sizes[n][1] + 4 * rng.random()))
    batches = []
    while drawn:
        size = max(2, tokens // (sizes[drawn[-1]][0] + 2))
        batches.append((rng.getrandbits(32), drawn[-size:]))
        del drawn[-size:]
    rng.shuffle(batches)
    return batches


def made(batches: Sequence[Any], make: Callable[[Any], Item]) -> Iterator[Item]:
    """Each batch as `make` builds it, on the device. Workers take the cores that a GPU leaves idle."""
    workers = min(len(batches), max(0, (os.cpu_count() or 0) - 4)) if DEVICE.type == "cuda" else 0
    return map(on_device, DataLoader(batches, batch_size=None, collate_fn=make, num_workers=workers))


def on_device(nested: Item) -> Item:
    """Tuples and dictionaries of tensors, moved."""
    return tree_map_only(Tensor, lambda tensor: tensor.to(DEVICE, non_blocking=True), nested)


def tensors(inputs: Sequence[Inputs]) -> Inputs:
    """Several sentences as one batch."""
    batch = Inputs(*map(torch.from_numpy, stacked(inputs)))
    return batch._replace(weights=batch.weights.half())


def run(network: Network, inputs: Inputs) -> tuple[Tensor, Tensor, Tensor]:
    """The network's logits and meanings, each as (sentences, direction, pairs, ...), and its states."""
    logits, meanings, states = network(*inputs)
    return logits.unflatten(1, (2, -1)), meanings.unflatten(1, (2, -1)), states


def run_glosses(network: Network, inputs: Inputs) -> tuple[Tensor, Tensor]:
    """Each gloss's logits in both directions, and its vector."""
    logits, meanings, _ = run(network, inputs)
    return logits[:, :, 0], meanings[:, 0, 0]
