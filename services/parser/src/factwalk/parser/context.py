"""spaCy's tok2vec and tagger, run by onnxruntime: first each word alone, then with its neighbours."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from factwalk.parser.model import load_graph
from factwalk.parser.tokens import Floats

_WIDTH = 96
_REACH = 4
"""How many neighbours on each side bear on a token's vector."""


class Embedder:
    """Gives words their first vectors."""

    def __init__(self, nlp: Language) -> None:
        tok2vec: Any = nlp.get_pipe("tok2vec")
        hashes = [node for node in tok2vec.model.walk(order="dfs_pre") if node.name == "hashembed"]
        self._tables = [(np.asarray(node.get_param("E")), node.attrs["seed"]) for node in hashes]
        self._ops, self._vectors, self._graph = tok2vec.model.ops, nlp.vocab.vectors, load_graph("words")

    def __call__(self, table: NDArray[np.uint64]) -> Floats:
        """A row of the table is a word's ORTH, SPACY, NORM, PREFIX, SUFFIX and SHAPE. No word is white space."""
        orth, spaced, *spelling = np.ascontiguousarray(table.T)
        hashed = [
            self._ops.gather_add(weights, self._ops.hash(keys, seed) % len(weights))
            for (weights, seed), keys in zip(self._tables, [*spelling, spaced, spaced * 0], strict=True)
        ]
        rows = np.array([self._vectors.key2row.get(key, -1) for key in orth.tolist()], np.intp)
        static = self._vectors.data[rows]
        static[rows < 0] = 0
        vectors: Floats = self._graph.run(None, {"hashed": np.hstack(hashed), "static": static})[0]
        return vectors


class Seen(NamedTuple):
    """Tokens in their context, one row each."""

    vectors: Floats
    tags: NDArray[np.int64]
    """Indexes into the tagger's labels."""
    features: Floats
    """What the parser reads."""


class Context:
    """Reads each token with its neighbours in its block."""

    def __init__(self) -> None:
        self._graph = load_graph("context")

    def __call__(self, vectors: Iterable[bytes], lengths: list[int]) -> Seen:
        """From the first vectors of all the tokens, and the length of each block."""
        rows = np.arange(sum(lengths)) + _REACH * np.repeat(np.arange(1, len(lengths) + 1), lengths)
        spaced = np.zeros((rows[-1] + 1 + _REACH, _WIDTH), np.float32)
        spaced[rows] = np.frombuffer(b"".join(vectors), np.float32).reshape(-1, _WIDTH)
        return Seen(*(answer.take(rows, 0) for answer in self._graph.run(None, {"words": spaced})))
