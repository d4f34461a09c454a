"""Batches of labelled sentences, with the glosses of what they state."""

import random
from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.features import Featurizer, Inputs, padded
from factwalk.grounder.learned.rows import RELATED, ROWS, implied
from lab.training.glosses import Drawn, GlossSampler
from lab.training.noise import disturbed
from lab.training.samples import Sample
from lab.training.targets import Targets, targets


class Glossed(NamedTuple):
    """What a batch teaches of glosses."""

    inputs: list[Inputs]
    wrong: Tensor
    """(sentences, direction, pairs, glosses)"""
    judged: Tensor
    """(sentences, direction, pairs) how far the labels can be trusted on `wrong`."""
    named: Tensor
    """Groups of (sentence, direction, pair, gloss)."""
    meant: Tensor
    """(glosses, direction, trained relations)"""


class Labelled(NamedTuple):
    """A group is a few cells, padded with -1, of which at least one should score high."""

    samples: list[Sample]
    inputs: list[Inputs]
    negatives: Tensor
    positives: Tensor
    """Groups of (sentence, direction, pair, row)."""
    glossed: Glossed | None


class Labeller:
    """Makes batches. Each of their sentences must have a pair."""

    def __init__(self, glosses: GlossSampler, featurizer: Featurizer, rng: random.Random) -> None:
        self._glosses, self._featurizer, self._rng = glosses, featurizer, rng

    def __call__(self, samples: list[Sample], *, glossed: bool, noisy: bool) -> Labelled:
        batch, paired = [], pair_batch([sample.sentence for sample in samples], of_terms=glossed)
        for sample, found in zip(samples, paired, strict=True):
            inputs = self._featurizer.sentence(sample.sentence, found)
            batch.append(targets(sample, disturbed(inputs, self._rng) if noisy else inputs, self._rng))
        negatives = torch.stack([_padded([each.negatives[way] for each in batch]) for way in (0, 1)], 1)
        positives = [[(n, *cell, row) for cell in cells] for n, t in enumerate(batch) for row, cells in t.positives]
        glosses = self._glossed(batch, negatives.shape[:3]) if glossed else None
        return Labelled(samples, [each.inputs for each in batch], negatives, _groups(positives), glosses)

    def _glossed(self, batch: list[Targets], shape: tuple[int, ...]) -> Glossed:
        drawn = self._glosses.draw([name for each in batch for name, _ in each.named])
        inputs = [self._featurizer.gloss(each.gloss) for each in drawn]
        return Glossed(inputs, *_gloss_targets(batch, drawn, shape), _meant(drawn))


def _padded(arrays: list[np.ndarray], fill: int = 0) -> Tensor:
    return torch.from_numpy(padded(arrays, fill))


def _groups(groups: list[list[tuple[int, ...]]]) -> Tensor:
    return _padded([np.array(group) for group in groups], -1) if groups else torch.empty((0, 1, 4), dtype=torch.long)


def _gloss_targets(batch: list[Targets], drawn: list[Drawn], shape: tuple[int, ...]) -> tuple[Tensor, ...]:
    wrong, judged, groups = np.ones((*shape, len(drawn)), bool), np.zeros(shape, np.float32), []
    columns = defaultdict(list)
    for column, each in enumerate(drawn):
        for name, reverse in dict.fromkeys(each.meanings):
            columns[name].append((column, reverse))
    for n, each in enumerate(batch):
        judged[n, :, : each.negatives.shape[1]] = 0.8 * each.complete * (each.negatives[..., RELATED] > 0)
        for name, cells in each.named:
            judged[n, :, [pair for _, pair in cells]] = 1 / len(cells)
            for other, flip in implied(name) if name in ROWS else [(name, False)]:
                for (column, reverse), (way, pair) in product(columns[other], cells):
                    wrong[n, way ^ flip ^ reverse, pair, column] = False
            groups += [[(n, way ^ reverse, pair, column) for way, pair in cells] for column, reverse in columns[name]]
    return torch.from_numpy(wrong), torch.from_numpy(judged), _groups(groups)


def _meant(drawn: list[Drawn]) -> Tensor:
    truths = np.zeros((len(drawn), 2, RELATED), np.float32)
    for n, each in enumerate(drawn):
        for name, reverse in each.meanings:
            if name in ROWS:
                truths[n, slice(None) if (name, True) in implied(name) else int(reverse), ROWS[name]] = 1
    return torch.from_numpy(truths)
