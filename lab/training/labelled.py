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
from lab.training.batches import tensors
from lab.training.glosses import Drawn, GlossSampler
from lab.training.samples import Sample
from lab.training.selection import USES
from lab.training.targets import Targets, targets
from lab.training.variants import disturbed

CONVENTIONS = {source: n + 1 for n, source in enumerate(name for name, use in USES.items() if use.own_conventions)}
GLOSS_SHARE = 0.2
"""Of the sentences that state only trained relations, those that also teach glosses."""


class Labelled(NamedTuple):
    """A group is a few cells, padded with -1, of which at least one should score high."""

    inputs: Inputs
    conventions: Tensor
    negatives: Tensor
    positives: Tensor
    """Groups of (sentence, direction, pair, row)."""
    glosses: Inputs
    wrong: Tensor
    """(sentences, direction, pairs, glosses)"""
    judged: Tensor
    """(sentences, direction, pairs) how far the labels can be trusted on `wrong`."""
    named: Tensor
    """Groups of (sentence, direction, pair, gloss)."""
    meant: Tensor
    """(glosses, direction, trained relations)"""


class Labeller:
    """Makes a plan's batches. Given the piece that hides a word, it also disturbs them."""

    def __init__(self, samples: list[Sample], glosses: GlossSampler, featurizer: Featurizer, mask: int | None) -> None:
        self._samples, self._glosses, self._featurizer, self._mask = samples, glosses, featurizer, mask

    def __call__(self, planned: tuple[int, list[int]]) -> Labelled:
        rng, samples = random.Random(planned[0]), [self._samples[n] for n in planned[1]]
        batch, conventions, glossed = [], [], {}
        for sample, found in zip(samples, pair_batch([sample.sentence for sample in samples]), strict=True):
            if len(found.pairs):
                inputs = self._featurizer.sentence(sample.sentence, found)
                batch.append(targets(sample, disturbed(inputs, self._mask, rng) if self._mask else inputs, rng))
                conventions.append(CONVENTIONS.get(sample.source, 0))
                if any(name[0] == "~" for name, _ in batch[-1].named) or rng.random() < GLOSS_SHARE:
                    glossed[len(batch) - 1] = batch[-1]
        drawn = self._glosses.draw([name for each in glossed.values() for name, _ in each.named], planned[0])
        negatives = torch.stack([_padded([each.negatives[way] for each in batch]) for way in (0, 1)], 1).half()
        return Labelled(
            tensors([each.inputs for each in batch]),
            torch.tensor(conventions),
            negatives,
            _groups([[(n, *cell, row) for cell in cells] for n, t in enumerate(batch) for row, cells in t.positives]),
            tensors([self._featurizer.gloss(each.gloss) for each in drawn]),
            *_gloss_targets(glossed, drawn, negatives.shape[:3]),
            _meant(drawn),
        )


def _padded(arrays: list[np.ndarray], fill: int = 0) -> Tensor:
    return torch.from_numpy(padded(arrays, fill))


def _groups(groups: list[list[tuple[int, ...]]]) -> Tensor:
    return _padded([np.array(group) for group in groups], -1) if groups else torch.empty((0, 1, 4), dtype=torch.long)


def _gloss_targets(batch: dict[int, Targets], drawn: list[Drawn], shape: tuple[int, ...]) -> tuple[Tensor, ...]:
    wrong, judged, groups = np.ones((*shape, len(drawn)), bool), np.zeros(shape, np.float32), []
    columns = defaultdict(list)
    for column, each in enumerate(drawn):
        for name, reverse in dict.fromkeys(each.meanings):
            columns[name].append((column, reverse))
    for n, each in batch.items():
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
