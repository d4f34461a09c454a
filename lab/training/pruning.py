"""Cuts the reader's least useful attention heads and inner units, in whichever layers they are."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lab.training.reader import HEAD_WIDTH, Reader

UNIT_GROUP = 32
"""Inner units go this many at a time, which suits the int8 kernels."""


class Plan(NamedTuple):
    """How much is kept in the end, of 72 heads and 9,216 units, and how it gets there."""

    heads: int
    units: int
    first_step: int
    cuts: int
    steps_between: int


class Pruner:
    """A part's worth is the square of what the loss would lose without it, to first order (Molchanov et al. 2019)."""

    def __init__(self, reader: Reader, plan: Plan) -> None:
        self._layers, self._plan = reader.layers, plan
        self._forget()

    def after(self, step: int) -> bool:
        """Watches the gradients of some steps, and prunes now and then. Tells whether it has just done so."""
        heads, units, first_step, cuts, steps_between = self._plan
        done, since = divmod(step - first_step - 1, steps_between)
        if not 0 <= done < cuts:
            return False
        self._observe()
        if due := since == steps_between - 1:
            sizes = zip(map(sum, self.sizes()), (heads, units), strict=True)
            self._prune(*(round(now * (last / now) ** (1 / (cuts - done))) for now, last in sizes))
        return due

    def _forget(self) -> None:
        self._heads: list[Tensor | int] = [0] * len(self._layers)
        self._units: list[Tensor | int] = [0] * len(self._layers)

    def sizes(self) -> tuple[list[int], list[int]]:
        """Each layer's heads, and each layer's inner units."""
        heads = [layer.mix.weight.shape[1] // HEAD_WIDTH for layer in self._layers]
        return heads, [layer.down.weight.shape[1] for layer in self._layers]

    @torch.no_grad()
    def _observe(self) -> None:
        """Adds the last step's gradients to the evidence."""
        for n, layer in enumerate(self._layers):
            self._heads[n] += (layer.mix.weight * layer.mix.weight.grad).sum(0).view(-1, HEAD_WIDTH).sum(1) ** 2
            self._units[n] += (layer.down.weight * layer.down.weight.grad).sum(0) ** 2

    @torch.no_grad()
    def _prune(self, heads: int, units: int) -> None:
        """Keeps that many of each in all, and some in every layer."""
        kept = zip(_best(self._heads, heads, 1), _best(self._units, units, UNIT_GROUP), strict=True)
        for layer, (its_heads, its_units) in zip(self._layers, kept, strict=True):
            columns = (its_heads[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
            _keep(layer.qkv, torch.cat([columns + n * layer.mix.weight.shape[1] for n in range(3)]), layer.mix, columns)
            _keep(layer.up, its_units, layer.down, its_units)
        self._forget()


def _best(worths: list[Tensor], total: int, group: int) -> list[Tensor]:
    """The places to keep in each layer, a whole number of groups."""
    ranked = [worth.sort(descending=True) for worth in worths]
    groups = [each.values.view(-1, group).sum(1)[1:] for each in ranked]
    least = torch.cat(groups).topk(total // group - len(worths)).values[-1]
    counts = [group * (1 + int((each >= least).sum())) for each in groups]
    return [each.indices[:count].sort().values for each, count in zip(ranked, counts, strict=True)]


def _keep(before: nn.Linear, rows: Tensor, after: nn.Linear, columns: Tensor) -> None:
    before.weight, before.bias = nn.Parameter(before.weight[rows]), nn.Parameter(before.bias[rows])
    after.weight = nn.Parameter(after.weight[:, columns])
