"""Layers in eight bits with fixed scales, so that no sentence's scores depend on the others in its batch."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwalk.core.graphs import WEIGHT_STEPS
from factwalk.grounder.learned.features import Inputs
from lab.training.network import Network
from lab.training.reader import BOUND, Bounded

STEPS = 127


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(_: object, rows: Tensor, step: Tensor, zero: Tensor, weights: Tensor, steps: Tensor, bias: Tensor):
        return _rounded(rows, step, zero) @ (weights * steps) + bias

    @staticmethod
    def symbolic(graph, rows, step, zero, weights, steps, bias):
        arguments = graph.op("QuantizeLinear", rows, step, zero), weights, step, steps, zero
        no_zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", *arguments, no_zero, bias)
        return product.setType(rows.type().with_sizes([None, None, bias.type().sizes()[0]]))


def _rounded(rows: Tensor, step: Tensor, zero: Tensor) -> Tensor:
    return (((rows / step).round() + zero).clamp(0, 255) - zero) * step


class _Linear(nn.Module):
    """Made from a float layer and some inputs that it saw."""

    def __init__(self, layer: nn.Linear, seen: Tensor) -> None:
        super().__init__()
        seen = seen.clamp(-BOUND, BOUND) if isinstance(layer, Bounded) else seen
        low, high = seen.min().clamp(max=0), seen.max().clamp(min=0)
        step, zero = (high - low) / 255, (-255 * low / (high - low)).round().to(torch.uint8)
        steps = layer.weight.abs().amax(1) / WEIGHT_STEPS
        weights = (layer.weight.T / steps).round().to(torch.int8).contiguous()
        # The mean of what rounding changes is taken off the bias.
        bias = layer.bias + seen.mean(0) @ layer.weight.T - _rounded(seen, step, zero).mean(0) @ (weights * steps)
        for name, value in {"step": step, "zero": zero, "weight": weights, "steps": steps, "bias": bias}.items():
            self.register_buffer(name, value)

    def forward(self, rows: Tensor, part: slice | None = None) -> Tensor:
        """All of its outputs, or some."""
        own = (each[..., part] if part else each for each in (self.weight, self.steps, self.bias))
        return _Product.apply(rows, self.step, self.zero, *own)


class _Table(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.register_buffer("steps", table.weight.abs().amax(1, keepdim=True) / STEPS)
        self.register_buffer("weight", (table.weight / self.steps).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight).float() * functional.embedding(ids, self.steps)


@torch.no_grad()
def to_int8(network: Network, examples: Iterable[Inputs]) -> None:
    """Replaces the vocabulary and every linear layer. The scales come from unpadded examples."""
    layers = {name: module for name, module in network.named_modules() if isinstance(module, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda module, given: seen[module].append(given[0].flatten(0, 1).float()))
    for inputs in examples:
        network(*(torch.from_numpy(array)[None] for array in inputs))
    for name, layer in layers.items():
        network.set_submodule(name, _Linear(layer, torch.cat(seen.pop(layer))))
    network.reader.words = _Table(network.reader.words)
