"""The name recogniser's network: as it is trained, and as the ONNX graph that the parser runs."""

import random

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from factwalk.parser.name_features import ROWS, Features
from factwalk.parser.recogniser import DILATIONS
from lab.parsing import reading
from lab.parsing.export_syntax import KEPT, Graph
from lab.parsing.name_labels import ANSWERS

WIDTH, EMBEDDING, TENSOR, STATIC = 160, 48, 96, 300
# Names that no list holds must be found too, so a word's own embedding and vector are often hidden.
WORD_DROPOUT, DROPOUT = 0.08, 0.05


class Network(nn.Module):
    """Residual convolutions that never look past a sentence's ends."""

    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.zeros(ROWS, EMBEDDING))
        self.dense, self.embedded = nn.Linear(TENSOR + STATIC, WIDTH), nn.Linear(EMBEDDING, WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(WIDTH, ANSWERS)
        self.noise = ((torch.rand(1 << 22) > DROPOUT) / (1 - DROPOUT)).bfloat16()

    def forward(self, features: Features) -> torch.Tensor:
        return self.output(self._dropped(self._activations(features)[-1]))

    def _activations(self, features: Features) -> list[torch.Tensor]:
        """What each convolution reads, and last what the output does."""
        state, activations = self._first_state(features), []
        for layer, step in zip(self.layers, DILATIONS, strict=True):
            activations.append(active := state.relu())
            same = torch.from_numpy(features.sentences[step:] == features.sentences[:-step]).bfloat16()[:, None]
            before = functional.pad(active[:-step] * same, (0, 0, step, 0))
            after = functional.pad(active[step:] * same, (0, 0, 0, step))
            state = state + layer(torch.cat([before, active, after], 1))
        return [*activations, state.relu()]

    def _first_state(self, features: Features) -> torch.Tensor:
        hidden, rows = np.random.random(len(features.sentences)) < WORD_DROPOUT * self.training, features.hashed.copy()
        rows[hidden, 0] = ROWS - 1
        static = reading.name_features().static(np.where(hidden, -1, features.vector_rows))
        dense = torch.cat([torch.from_numpy(part).bfloat16() for part in (features.tensor, static)], 1)
        embedded = functional.embedding_bag(torch.from_numpy(rows), self.embeddings, mode="sum").bfloat16()
        return self.dense(self._dropped(dense)) + self.embedded(self._dropped(embedded))

    def _dropped(self, values: torch.Tensor) -> torch.Tensor:
        """Masks are slices of `noise`, as drawing them costs more than the rest."""
        if not self.training:
            return values
        start = random.randrange(len(self.noise) - values.numel())
        return values * self.noise[start : start + values.numel()].view(values.shape)

    def export(self, sample: Features) -> None:
        """Writes the graph. The sample fixes the 8-bit scales, so no token's answer depends on its batch."""
        with torch.no_grad(), torch.autocast("cpu"):
            ranges = [np.quantile(each.float().numpy(), KEPT, axis=0) for each in self.eval()._activations(sample)]
        graph, weights = Graph(), {name: weight.numpy() for name, weight in self.state_dict().items()}
        state = _input_layer(graph, weights, sample.hashed.shape[1])
        near = graph.input("near", 3 * len(DILATIONS), onnx.TensorProto.INT32)
        for index, rows in enumerate(graph("Split", near, outputs=len(DILATIONS), num_outputs=len(DILATIONS), axis=1)):
            layer = weights[f"layers.{index}.weight"].T, weights[f"layers.{index}.bias"]
            state = graph("Add", state, _convolution(graph, state, rows, ranges[index], *layer))
        graph.save("names", graph("Gemm", graph("Relu", state), weights["output.weight"].T, weights["output.bias"]))


def _input_layer(graph: Graph, weights: dict[str, np.ndarray], hashes: int) -> str:
    kinds, step = onnx.TensorProto, abs(weights["embeddings"]).max(axis=0) / 127
    table = graph("Cast", np.round(weights["embeddings"] / step).astype(np.int8), to=kinds.FLOAT)
    embedded = graph("ReduceSum", graph("Gather", table, graph.input("hashed", hashes, kinds.INT32)), [1], keepdims=0)
    tensor = graph("Cast", graph.input("tensor", TENSOR, kinds.FLOAT16), to=kinds.FLOAT)
    inputs = graph("Concat", tensor, graph.input("static", STATIC), embedded, axis=1)
    matrix = np.concatenate([weights["dense.weight"], weights["embedded.weight"] * step], axis=1).T
    return graph("Gemm", inputs, matrix, weights["dense.bias"])


def _convolution(graph: Graph, state: str, rows: str, most: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> str:
    """Rounding to unsigned bytes clips at zero, and so is the ReLU too."""
    step, zero = most.clip(min=1e-3).astype(np.float32) / 255, np.uint8(0)
    codes = graph("Pad", graph("QuantizeLinear", graph("Mul", state, 1 / step), np.float32(1), zero), [0, 0, 1, 0])
    window = graph("Flatten", graph("Gather", codes, rows))
    return graph.product(window, zero, weights * np.tile(step, 3)[:, None], bias)
