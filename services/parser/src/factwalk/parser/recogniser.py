"""Finds and types names with a small convolutional network, on what spaCy's parser has already computed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.vectors import Vectors

from factwalk import gazetteer
from factwalk.core.spellings import spellings
from factwalk.parser.agreement import rules
from factwalk.parser.lexicon import DATA, classes, words
from factwalk.parser.networks import Weights, hashed, load_weights, softmax
from factwalk.parser.tokens import Floats, Tokens

WEIGHTS = DATA / "recogniser.npz"
OUTSIDE, BEGINS, CONTINUES = range(3)
DILATIONS = (1, 2, 1, 4, 1)
_SLICE, _DOUBT = 200, 0.9
_LISTS = {name: words(name) for name in ("titles", "honorifics", "legal_forms", "particles", "degrees")}
_NOUN_TYPES = classes("noun_types")
_LONG_RUN = re.compile(r"(.)(?=\1{3})")


class Features(NamedTuple):
    """One row a token."""

    tensor: NDArray[np.float16]
    vector_rows: NDArray[np.intp]
    """Each word's row among the static vectors, or -1."""
    hashed: NDArray[np.intp]
    sentences: NDArray[np.intp]


class Recogniser:
    """It takes the place of spaCy's own recogniser."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        self._word_features = lru_cache(maxsize=1 << 14)(self._find_word_features)

    def features(self, tokens: Tokens, part: range) -> Features:
        """The network's input for a run of whole sentences."""
        table = np.array([self._word_features(tokens.words[i]) + _syntax_features(tokens, i) for i in part])
        where = slice(part.start, part.stop)
        return Features(tokens.tensor[where], table[:, 0], table[:, 1:], np.array(tokens.sentence_of[where]))

    def dense(self, features: Features) -> Floats:
        """spaCy's contextual vector and the static vector of each token."""
        static = self.vectors.data[features.vector_rows] * (features.vector_rows >= 0)[:, None]
        return np.concatenate([features.tensor, static], axis=1, dtype=np.float32)

    def recognise(self, tokens: Tokens) -> None:
        """Fills in `tokens.names`."""
        tokens.names = []
        for index in range(0, len(tokens.sentences), _SLICE):
            some = tokens.sentences[index : index + _SLICE]
            features = self.features(tokens, range(some[0].start, some[-1].stop))
            scores = _network(load_weights(WEIGHTS), self.dense(features), features)
            inside = _inside(softmax(scores[:, :3])[:, OUTSIDE], tokens, some[0].start)
            for first, stop in _spans(inside, scores, features.sentences):
                types = softmax(scores[first:stop, 3:].sum(axis=0) / (stop - first))
                tokens.names.append((some[0].start + first, some[0].start + stop, types))

    def _find_word_features(self, word: str) -> tuple[int, ...]:
        lower = word.lower()
        usual, places = spellings().get(lower), gazetteer.places(word) if word[0].isupper() else ()
        listed = [name for name, entries in _LISTS.items() if lower.rstrip(".") in entries]
        given = word in rules().male_names or word in rules().female_names
        traits = (
            lower if usual else "",
            lower[-3:],
            (_shape(word), usual and _shape(usual)[:2]),
            (listed[:1], _NOUN_TYPES.get(lower), word[0].isupper()),
            (places and (places[0].kind, len(str(places[0].population))), bool(gazetteer.demonym(word))),
            given,
        )
        row = self.vectors.key2row.get(get_string_id(word), -1)
        return row, *(hashed(slot, str(trait)) for slot, trait in enumerate(traits))


@lru_cache(maxsize=1 << 12)
def _shape(word: str) -> str:
    shape = "".join(["X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word])
    return _LONG_RUN.sub("", shape)[:8]


def _syntax_features(tokens: Tokens, index: int) -> tuple[int, int, int, int]:
    """The tag and label, and for a capitalised word what governs it and what it is said to be."""
    head, dep = tokens.heads[index], tokens.deps[index]
    governor = described = ""
    if tokens.words[index][0].isupper() and dep != "compound":
        governor = tokens.lemmas[head] + (tokens.lemmas[tokens.heads[head]] if dep == "pobj" else dep)
        noun = head if dep == "appos" else tokens.child(head, "attr") if dep == "nsubj" else None
        noun = tokens.child(index, "appos") if noun is None else noun
        described = "" if noun is None else _NOUN_TYPES.get(tokens.lemmas[noun], tokens.lemmas[noun])
    attachment = hashed(11, dep, max(-2, min(head - index, 2)))
    return (
        hashed(10, tokens.tags[index], tokens.spaces[index]),
        attachment,
        hashed(12, governor),
        hashed(13, described),
    )


def _network(weights: Weights, dense: Floats, features: Features) -> Floats:
    """Residual convolutions that never look past a sentence's ends."""
    inputs = np.concatenate([dense, weights["embeddings"][features.hashed].sum(axis=1)], axis=1)
    state = inputs @ weights["input"] + weights["input_bias"]
    width = state.shape[1]
    for layer, step in enumerate(DILATIONS):
        parts = np.maximum(state, 0) @ weights[f"layer{layer}"]
        own, left, right = parts[:, :width], parts[:, width : 2 * width], parts[:, 2 * width :]
        same = (features.sentences[step:] == features.sentences[:-step])[:, None]
        state += own + weights[f"layer{layer}_bias"]
        state[step:] += left[:-step] * same
        state[:-step] += right[step:] * same
    scores: Floats = np.maximum(state, 0) @ weights["output"] + weights["output_bias"]
    return scores


def _inside(outside: Floats, tokens: Tokens, base: int) -> NDArray[np.bool_]:
    """A missed name is a lost fact, so a proper noun that is no ordinary word has the benefit of the doubt."""
    inside = outside < 0.5
    for index in np.flatnonzero(~inside & (outside < _DOUBT)).tolist():
        word = tokens.words[base + index]
        inside[index] = tokens.pos[base + index] == "PROPN" and not spellings().get(word.lower(), word).islower()
    return inside


def _spans(inside: NDArray[np.bool_], scores: Floats, sentences: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
    joined = inside & (scores[:, CONTINUES] > scores[:, BEGINS])
    joined[1:] &= inside[:-1] & (sentences[1:] == sentences[:-1])
    joined[0] = False
    firsts = np.flatnonzero(inside & ~joined)
    lasts = np.flatnonzero(inside & ~np.append(joined[1:], False))
    return zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)
