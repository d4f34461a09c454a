"""Finds and types names with a small convolutional network, on what spaCy's parser has already computed."""

from collections.abc import Iterator
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from spacy.vectors import Vectors

from factwalk.core.batching import chunks
from factwalk.core.spellings import spellings
from factwalk.parser.model import load_graph
from factwalk.parser.name_features import FeatureReader, Features
from factwalk.parser.networks import softmax
from factwalk.parser.tokens import Floats, Tokens

PLACES = 3
OUTSIDE, BEGINS, CONTINUES = range(PLACES)
"""A token's scores are for its place in a name, and then for each type."""
DILATIONS = (1, 2, 1, 4, 1)
_SLICE, _SLICES_AT_ONCE, _DOUBT = 30, 64, 0.9
_REACH = np.outer(DILATIONS, (-1, 0, 1)).ravel().astype(np.int32)


class Recogniser:
    """It takes the place of spaCy's own recogniser."""

    def __init__(self, vectors: Vectors) -> None:
        self._features = FeatureReader(vectors)
        self._network = load_graph("names")

    def recognise(self, trees: list[Tokens]) -> None:
        """Fills in each document's `names`."""
        for tokens in trees:
            tokens.names = []
        parts = (
            (each, range(some[0].start, some[-1].stop)) for each in trees for some in chunks(each.sentences, _SLICE)
        )
        for some in chunks(parts, _SLICES_AT_ONCE):
            features = list(starmap(self._features.read, some))
            for (tokens, part), its, scores in zip(some, features, list(map(self._scores, features)), strict=True):
                tokens.names += _names(tokens, part.start, scores, its.sentences)

    def _scores(self, features: Features) -> Floats:
        inputs = {"tensor": features.tensor, "static": self._features.static(features.vector_rows)}
        inputs |= {"hashed": features.hashed, "near": neighbours(features.sentences)}
        scores: Floats = self._network.run(None, inputs)[0]
        return scores


def neighbours(sentences: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each token, the three that each convolution reads. Beyond its sentence's ends is -1, which reads as zeros."""
    near = np.arange(len(sentences), dtype=np.int32)[:, None] + _REACH
    near[(sentences.take(near, mode="clip") != sentences[:, None]) | (near >= len(sentences))] = -1
    return near.clip(min=-1)


def _names(
    tokens: Tokens, base: int, scores: Floats, sentences: NDArray[np.int32]
) -> Iterator[tuple[int, int, Floats]]:
    inside = _inside(softmax(scores[:, :PLACES])[:, OUTSIDE], tokens, base)
    firsts, stops = _spans(inside, scores, sentences)
    totals = np.add.reduceat(scores[:, PLACES:] * inside[:, None], firsts)
    types = softmax((totals / (stops - firsts)[:, None]).astype(np.float32))
    return zip((firsts + base).tolist(), (stops + base).tolist(), types, strict=True)


def _inside(outside: Floats, tokens: Tokens, base: int) -> NDArray[np.bool_]:
    """A missed name is a lost fact, so a proper noun that is no ordinary word has the benefit of the doubt."""
    inside = outside < 0.5
    for index in np.flatnonzero(~inside & (outside < _DOUBT)).tolist():
        word = tokens.words[base + index]
        inside[index] = tokens.pos[base + index] == "PROPN" and not spellings().get(word.lower(), word).islower()
    return inside


def _spans(inside: NDArray[np.bool_], scores: Floats, sentences: NDArray[np.int32]) -> tuple[NDArray[np.intp], ...]:
    """The first token of each name, and the one after its last."""
    joined = inside & (scores[:, CONTINUES] > scores[:, BEGINS])
    joined[1:] &= inside[:-1] & (sentences[1:] == sentences[:-1])
    joined[0] = False
    return np.flatnonzero(inside & ~joined), np.flatnonzero(inside & ~np.append(joined[1:], False)) + 1
