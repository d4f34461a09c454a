"""spaCy's tok2vec with its own weights, computed by numpy. It gives the same vectors in about half the time."""

from functools import reduce
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Tok2Vec
from thinc.api import Model

from factwalk.parser.tokenizing import Word
from factwalk.parser.tokens import Floats

_PAD = 4


class _Maxout:
    """A maxout layer and the normalisation after it."""

    def __init__(self, maxout: Model[Floats, Floats], norm: Model[Floats, Floats]) -> None:
        weights = np.asarray(maxout.get_param("W"))
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0).reshape(weights.shape[2], -1))
        self._bias = np.asarray(maxout.get_param("b")).T.ravel()
        self._gain, self._shift = np.asarray(norm.get_param("G")), np.asarray(norm.get_param("b"))

    def __call__(self, inputs: Floats) -> Floats:
        pieces = inputs @ self._weights
        pieces += self._bias
        best: Floats = reduce(np.maximum, pieces.reshape(len(inputs), -1, len(self._gain)).swapaxes(0, 1))
        best -= np.einsum("ij->i", best)[:, None] / len(self._gain)
        best /= np.sqrt(np.einsum("ij,ij->i", best, best) / len(self._gain) + 1e-8)[:, None]
        best *= self._gain
        best += self._shift
        return best


class Context:
    """Gives each token the vector that the tagger and the parser read."""

    def __init__(self, nlp: Language) -> None:
        tok2vec = nlp.get_pipe("tok2vec")
        assert isinstance(tok2vec, Tok2Vec)
        nodes = list(tok2vec.model.walk(order="dfs_pre"))
        hashes, (static,), maxouts, norms = (
            [node for node in nodes if node.name == name]
            for name in ("hashembed", "static_vectors", "maxout", "layernorm")
        )
        self._ops: Any = tok2vec.model.ops
        self._vectors = nlp.vocab.vectors
        self._tables = [(np.asarray(node.get_param("E")), node.attrs["seed"]) for node in hashes]
        self._projection = np.ascontiguousarray(np.asarray(static.get_param("W")).T)
        self._mix, *self._layers = map(_Maxout, maxouts, norms)

    def __call__(self, blocks: list[list[Word]]) -> list[Floats]:
        """An array for each block, one row a token."""
        table = np.array([word.keys for block in blocks for word in block], np.uint64)
        lengths = [len(block) for block in blocks]
        rows = np.arange(len(table)) + _PAD * np.repeat(np.arange(1, len(blocks) + 1), lengths)
        # A word's first vector does not depend on its neighbours, so it is computed once.
        _, firsts, repeats = np.unique(table[:, -1] + table[:, 0] * np.uint64(2) + table[:, 4], True, True)
        words = self._embed(table[firsts])
        padded = np.zeros((rows[-1] + _PAD + 3, words.shape[1]), np.float32)
        state = padded[1:-1]
        state[rows] = words[repeats]
        for layer in self._layers:
            state += layer(np.concatenate([padded[:-2], state, padded[2:]], axis=1))
        firsts = rows[np.cumsum(lengths) - lengths]
        return [state[first : first + length] for first, length in zip(firsts, lengths, strict=True)]

    def _embed(self, table: np.ndarray) -> Floats:
        parts = [
            self._ops.gather_add(weights, self._ops.hash(np.ascontiguousarray(keys), seed) % len(weights))
            for (weights, seed), keys in zip(self._tables, table.T, strict=False)
        ]
        rows = np.array([self._vectors.key2row.get(key, -1) for key in table[:, -1].tolist()])
        static = self._vectors.data[rows] @ self._projection * (rows >= 0)[:, None]
        return self._mix(np.concatenate([*parts, static], axis=1))
