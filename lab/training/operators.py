"""Steps that take torch several operators, and that ONNX Runtime has as one."""

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def _exported_as(symbolic: Callable[..., Any]) -> Callable[[Callable[..., Tensor]], Callable[..., Tensor]]:
    """Has the exporter write what `symbolic` builds, in place of what the function does."""

    def decorate(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
        methods = {"forward": staticmethod(lambda _, *given: function(*given)), "symbolic": staticmethod(symbolic)}
        traced = type(function.__name__, (torch.autograd.Function,), methods)
        return wraps(function)(lambda *given: (traced.apply if torch.onnx.is_in_onnx_export() else function)(*given))

    return decorate


def _reshaped(graph: Any, rows: Any, *shape: int) -> Any:
    """In ONNX a size of 0 means "as it was"."""
    return graph.op("Reshape", rows, graph.op("Constant", value_t=torch.tensor(shape)))


@_exported_as(lambda g, rows, heads: g.op("Transpose", _reshaped(g, rows, 0, 0, heads, -1), perm_i=(0, 2, 1, 3)))
def in_heads(rows: Tensor, heads: int) -> Tensor:
    """(sentences, rows, width) as (sentences, heads, rows, width / heads)."""
    return rows.unflatten(2, (heads, -1)).transpose(1, 2)


@_exported_as(lambda g, rows: _reshaped(g, g.op("Transpose", rows, perm_i=(0, 2, 1, 3)), 0, 0, -1))
def from_heads(rows: Tensor) -> Tensor:
    """The reverse of `in_heads`."""
    return rows.transpose(1, 2).flatten(2)


@_exported_as(lambda g, rows, index: g.op("GatherND", rows, _reshaped(g, index, 0, -1, 1), batch_dims_i=1))
def pick(rows: Tensor, index: Tensor) -> Tensor:
    """Each sentence's own rows."""
    return rows.gather(1, index[..., None].expand(-1, -1, rows.shape[2]))


@_exported_as(lambda g, rows: g.op("LpNormalization", rows))
def unit(rows: Tensor) -> Tensor:
    """Each vector at a length of 1, or of 0 if it is padding."""
    return functional.normalize(rows, dim=-1)


def in_parts(layer: nn.Module, rows: Tensor, sizes: list[int]) -> Sequence[Tensor]:
    """A linear layer's output, split. In ONNX Runtime a product for each part is quicker, as splitting copies."""
    if not torch.onnx.is_in_onnx_export():
        return layer(rows).split(sizes, -1)
    return [layer(rows, slice(*bounds)) for bounds in pairwise([0, *accumulate(sizes)])]


def _fused_attention(graph: Any, query: Any, key: Any, value: Any, real: Any, heads: int) -> Any:
    no_bias, mask = graph.op("prim::Constant"), graph.op("Cast", real, to_i=torch.onnx.TensorProtoDataType.INT32)
    no_bias.setType(torch.OptionalType.ofTensor())
    seen = graph.op("com.microsoft::MultiHeadAttention", query, key, value, no_bias, mask, num_heads_i=heads)
    return seen.setType(query.type())


@_exported_as(_fused_attention)
def attend(query: Tensor, key: Tensor, value: Tensor, real: Tensor, heads: int) -> Tensor:
    """Attention among each sentence's real pieces. On sentences this short, torch's own is slower to train."""
    with torch.autocast("cpu", enabled=False):
        query, key, value = (in_heads(part.float(), heads) for part in (query, key, value))
        scores = (query @ key.mT * query.shape[-1] ** -0.5).masked_fill(~real[:, None, None], -1e4)
        return from_heads(scores.softmax(-1) @ value)
