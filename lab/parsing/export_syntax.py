"""Writes the networks of spaCy's tagger and parser as ONNX graphs: python -m lab.parsing.export_syntax --data FOLDER

The weights are en_core_web_lg's own. The convolutions, which are most of the arithmetic, are rounded to bytes. Their
inputs' scales are fixed here, from training text, so that no token's answer depends on the others in its batch.
"""

from itertools import islice

import numpy as np
import onnx
from onnx import helper, numpy_helper
from spacy.language import Language
from thinc.api import Model

from factwalk.core.graphs import WEIGHT_STEPS
from factwalk.parser.model import GRAPHS, load_model
from lab.parsing import corpora

SAMPLE = 200
KEPT = 0.9999
"""The share of each input's values that its 8 bits span. The rest are clipped."""


class Graph:
    """An ONNX graph in the making. An operand is the name of a value, or an array of constants."""

    def __init__(self) -> None:
        self.inputs, self.nodes, self.constants = [], [], []

    def input(self, name: str, width: int, kind: int = onnx.TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, [f"{name}_rows", width]))
        return name

    def __call__(self, operator: str, *operands, outputs: int = 1, **attributes):
        names = [f"{operator}_{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(operator, list(map(self._named, operands)), names, **attributes))
        return names[0] if outputs == 1 else names

    def _named(self, operand) -> str:
        if isinstance(operand, str):
            return operand
        self.constants.append(numpy_helper.from_array(np.asarray(operand), f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def product(self, codes: str, zero: np.uint8, weights: np.ndarray, bias: np.ndarray) -> str:
        """A linear layer over unsigned bytes, with its weights rounded."""
        scale = abs(weights).max(axis=0) / WEIGHT_STEPS
        operands = np.round(weights / scale).astype(np.int8), np.float32(1), scale, zero, "", bias
        return self("MatMulIntegerToFloat", codes, *operands, domain="com.microsoft")

    def save(self, name: str, *outputs: str) -> None:
        results = [helper.make_empty_tensor_value_info(output) for output in outputs]
        graph = helper.make_graph(self.nodes, name, self.inputs, results, self.constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), GRAPHS / f"{name}.onnx")


def layers(model: Model, name: str) -> list[Model]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def by_piece(layer: Model) -> tuple[np.ndarray, np.ndarray]:
    """A maxout layer's weights and bias, with each piece's outputs side by side."""
    weights = layer.get_param("W")
    return weights.transpose(2, 1, 0).reshape(weights.shape[2], -1), layer.get_param("b").T.ravel()


def best_piece(graph: Graph, pieces: str, count: int) -> str:
    return graph("Max", *graph("Split", pieces, outputs=count, num_outputs=count, axis=1))


def normalised_maxout(graph: Graph, pieces: str, maxout: Model, norm: Model) -> str:
    best = best_piece(graph, pieces, maxout.get_dim("nP"))
    return graph("LayerNormalization", best, norm.get_param("G"), norm.get_param("b"), epsilon=1e-8)


def export_words(tok2vec: Model) -> None:
    """From a word's hashed embeddings and its static vector to its first vector."""
    graph, (static,) = Graph(), layers(tok2vec, "static_vectors")
    mix, norm = layers(tok2vec, "maxout")[0], layers(tok2vec, "layernorm")[0]
    hashed = graph.input("hashed", mix.get_dim("nI") - static.get_dim("nO"))
    projected = graph("MatMul", graph.input("static", static.get_dim("nM")), static.get_param("W").T)
    pieces = graph("Gemm", graph("Concat", hashed, projected, axis=1), *by_piece(mix))
    graph.save("words", normalised_maxout(graph, pieces, mix, norm))


def input_ranges(nlp: Language, texts: list[str]) -> list[np.ndarray]:
    """For each convolution, the least and the greatest value of each of its inputs."""
    tok2vec = nlp.get_pipe("tok2vec").model
    state = tok2vec.ops.flatten(tok2vec.get_ref("embed").predict(list(map(nlp.make_doc, texts))), pad=4)
    ranges = []
    for layer in tok2vec.get_ref("encode").layers[0].layers:
        ranges.append(np.quantile(state, [1 - KEPT, KEPT], axis=0).astype(np.float32))
        state = layer.predict(state)
    return ranges


def convolution(graph: Graph, state: str, maxout: Model, least: np.ndarray, most: np.ndarray) -> str:
    """The pieces of a maxout over each row and its two neighbours, in 8 bits."""
    step, zero = (most - least) / 255, np.uint8(128)
    middle = least + zero * step
    codes = graph("QuantizeLinear", graph("Div", graph("Sub", state, middle), step), np.float32(1), zero)
    padded = graph("Pad", codes, [1, 0, 1, 0], zero)
    before, after = graph("Slice", padded, [0], [-2]), graph("Slice", padded, [2], [2**31])
    weights, bias = by_piece(maxout)
    bias, weights = bias + np.tile(middle, 3) @ weights, weights * np.tile(step, 3)[:, None]
    return graph.product(graph("Concat", before, codes, after, axis=1), zero, weights, bias)


def export_context(nlp: Language, texts: list[str]) -> None:
    """From first vectors to contextual ones, with each token's tag and what the parser reads of it."""
    graph, tok2vec = Graph(), nlp.get_pipe("tok2vec").model
    state = graph.input("words", tok2vec.get_dim("nO"))
    stack = zip(layers(tok2vec, "maxout")[1:], layers(tok2vec, "layernorm")[1:], input_ranges(nlp, texts), strict=True)
    for maxout, norm, bounds in stack:
        state = graph("Add", state, normalised_maxout(graph, convolution(graph, state, maxout, *bounds), maxout, norm))
    tagger = nlp.get_pipe("tagger").model.get_ref("softmax")
    (reduction,) = layers(nlp.get_pipe("parser").model.get_ref("tok2vec"), "linear")
    tags, features = (graph("Gemm", state, each.get_param("W").T, each.get_param("b")) for each in (tagger, reduction))
    graph.save("context", state, graph("ArgMax", tags, axis=1, keepdims=0), features)


def export_moves(parser: Model) -> None:
    """From the tokens that a parser's state looks at to the score of each move.

    A missing token is the last row of `features`. It alone is 1 in the last column, which holds spaCy's padding.
    """
    graph, lower, upper = Graph(), parser.get_ref("lower"), parser.get_ref("upper")
    weights = np.concatenate([lower.get_param("W"), lower.get_param("pad")[0, ..., None]], axis=3)
    places, _, count, width = weights.shape
    seen = graph("Gather", graph.input("features", width), graph.input("tokens", places, onnx.TensorProto.INT32))
    flat = weights.transpose(0, 3, 2, 1).reshape(places * width, -1)
    hidden = best_piece(graph, graph("Gemm", graph("Flatten", seen), flat, lower.get_param("b").T.ravel()), count)
    graph.save("moves", graph("Gemm", hidden, upper.get_param("W").T, upper.get_param("b")))


def main() -> None:
    data, nlp = corpora.arguments(__doc__).parse_args().data, load_model()
    texts = [passage.text for passage in islice(corpora.docred(data / "docred/train.json.gz"), SAMPLE)]
    texts += [document.text[:1000] for document in corpora.gum(data / "gum/train.conllu.gz")]
    texts += [" ".join(text.split()[:count]) for text in texts for count in (1, 2)]  # Headings and table cells.
    export_words(nlp.get_pipe("tok2vec").model)
    export_context(nlp, texts)
    export_moves(nlp.get_pipe("parser").model)


if __name__ == "__main__":
    main()
