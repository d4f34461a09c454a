"""Batches and their loss."""

from collections import defaultdict
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from factwalk.grounder.learned.features import Inputs
from factwalk.grounder.learned.rows import NO_GLOSS, RELATED, ROWS, gloss_logits, implied
from lab.training.glosses import Drawn
from lab.training.network import PADDING, Network
from lab.training.targets import Targets

NOTHING = -1e4


def _stack(arrays: list[np.ndarray], fill: int = 0) -> Tensor:
    stacked = np.full((len(arrays), *np.max([array.shape for array in arrays], 0)), fill, arrays[0].dtype)
    for into, array in zip(stacked, arrays, strict=True):
        into[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)


def run(network: Network, inputs: list[Inputs]) -> tuple[Tensor, Tensor]:
    """The network's two outputs, each as (sentences, direction, pairs, ...)."""
    pieces, *others = map(list, zip(*inputs, strict=True))
    padded = _stack(pieces, PADDING)
    padded[..., 0].clamp_(min=0)
    logits, meanings, _ = network(padded, *map(_stack, others))
    return logits.unflatten(1, (2, -1)), meanings.unflatten(1, (2, -1))


def _best(scores: Tensor, groups: list[list[tuple[int, ...]]]) -> Tensor:
    """A smooth maximum of each group of cells."""
    cells = _stack([np.array(group) for group in groups], -1)
    return scores[cells.unbind(-1)].masked_fill(cells[..., 0] < 0, NOTHING).logsumexp(-1)


def row_loss(logits: Tensor, batch: list[Targets]) -> Tensor:
    """Weighted cross-entropy on the trained rows."""
    loss = (functional.softplus(logits) * _stack([targets.negatives for targets in batch])).sum()
    groups = [[(n, *cell, row) for cell in cells] for n, t in enumerate(batch) for row, cells in t.positives]
    return loss + functional.softplus(-_best(logits, groups)).sum() if groups else loss


def gloss_loss(logits: Tensor, meanings: Tensor, vectors: Tensor, drawn: list[Drawn], batch: list[Targets]) -> Tensor:
    """A pair's own gloss must beat its NO_GLOSS score, and that score must beat all other glosses.

    Such a learned threshold leaves "none of these" a possible answer in any schema.
    """
    scores = gloss_logits(meanings @ vectors.T, logits[..., NO_GLOSS])
    wrong, judged, groups = np.ones(scores.shape, bool), np.zeros(scores.shape[:3], np.float32), []
    columns = defaultdict(list)
    for column, each in enumerate(drawn):
        for name, reverse in dict.fromkeys(each.meanings):
            columns[name].append((column, reverse))
    for n, targets in enumerate(batch):
        judged[n, :, : targets.negatives.shape[1]] = 0.8 * targets.complete * (targets.negatives[..., RELATED] > 0)
        for name, cells in targets.named:
            judged[n, :, [pair for _, pair in cells]] = 1 / len(cells)
            for other, flip in implied(name) if name in ROWS else [(name, False)]:
                for (column, reverse), (way, pair) in product(columns[other], cells):
                    wrong[n, way ^ flip ^ reverse, pair, column] = False
            groups += [[(n, way ^ reverse, pair, column) for way, pair in cells] for column, reverse in columns[name]]
    strongest = scores.masked_fill(torch.from_numpy(~wrong), NOTHING).logsumexp(-1)
    loss = (functional.softplus(strongest) * torch.from_numpy(judged)).sum()
    return loss + 1.5 * functional.softplus(-_best(scores, groups)).sum() if groups else loss


def recognition_loss(logits: Tensor, drawn: list[Drawn]) -> Tensor:
    """On a gloss, (glosses, direction, rows), the rows must tell which trained relation it means, if any."""
    truths = np.zeros((len(drawn), 2, RELATED), np.float32)
    for n, each in enumerate(drawn):
        for name, reverse in each.meanings:
            if name in ROWS:
                truths[n, slice(None) if (name, True) in implied(name) else int(reverse), ROWS[name]] = 1
    return functional.binary_cross_entropy_with_logits(logits[..., :RELATED], torch.from_numpy(truths), reduction="sum")
