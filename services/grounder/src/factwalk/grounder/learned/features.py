"""What the encoder reads: a sentence and its pairs, or a gloss of a relation, as arrays. Training reads the same."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.parse import MentionKind, Sentence

_DEPENDENCIES = (
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj csubjpass dative "
    "dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss preconj "
    "predet prep prt punct quantmod relcl xcomp"
)
# In each of these tables 0 means "not known", which is all that a gloss has.
DEPENDENCIES = {label: code for code, label in enumerate(_DEPENDENCIES.split(), 1)}
TYPES = {name: code for code, name in enumerate(ENTITY_TYPES, 1)}
KINDS = {name: code for code, name in enumerate(get_args(MentionKind), 1)}
SHAPES = 4
PIECES_PER_WORD = 4
NO_TOKEN, PADDING = -1, -2


class Inputs(NamedTuple):
    """The encoder's inputs, by their names in the ONNX graph."""

    pieces: NDArray[np.int64]
    """(pieces, 2) a word piece's id, and its token or NO_TOKEN."""
    tokens: NDArray[np.int64]
    """(tokens, 2) letter case and dependency label."""
    mentions: NDArray[np.int64]
    """(mentions, 5) first, stop, head, type and kind."""
    pairs: NDArray[Any]
    weights: NDArray[np.float32]
    path: NDArray[np.int8]


def padded(arrays: Sequence[NDArray[Any]], fill: int = 0, shape: Sequence[int] = ()) -> NDArray[Any]:
    """Two-dimensional arrays as one. They are padded to the largest, and to no less than a shape."""
    rows, columns = map(max, zip(shape or (0, 0), *(array.shape for array in arrays), strict=True))
    whole = np.full((len(arrays), rows, columns), fill, arrays[0].dtype)
    for n, array in enumerate(arrays):
        whole[n, : len(array), : array.shape[1]] = array
    return whole


def stacked(inputs: Sequence[Inputs], pieces: int = 0, tokens: int = 0, pairs: int = 0) -> Inputs:
    """Several sentences as one batch, of at least that many pieces, tokens and pairs."""
    its = Inputs(*zip(*inputs, strict=True))
    return Inputs(
        padded(its.pieces, PADDING, (pieces, 0)),
        padded(its.tokens, 0, (tokens, 0)),
        padded(its.mentions),
        padded(its.pairs, 0, (pairs, 0)),
        padded(its.weights, 0, (pairs, tokens)),
        padded(its.path, 0, (pairs, tokens)),
    )


class Gloss(NamedTuple):
    """Words that express a relation, and the runs of them that are its two ends."""

    words: Sequence[str]
    subject: tuple[int, int]
    object: tuple[int, int]


class Featurizer:
    """Makes `Inputs` with the encoder's own word pieces."""

    def __init__(self, tokenizer: Path | str) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._open, self._close, self._unknown = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self._word = lru_cache(maxsize=1 << 14)(self._read_word)

    def sentence(self, sentence: Sentence, candidates: Candidates) -> Inputs:
        """A parsed sentence with the extractor's pairs."""
        pieces, tokens = self._words(sentence.words, [DEPENDENCIES.get(label, 0) for label in sentence.deps])
        mentions = np.array([(m.first, m.stop, m.head, TYPES[m.type], KINDS[m.kind]) for m in sentence.mentions])
        return Inputs(pieces, tokens, mentions, candidates.pairs, candidates.weights, candidates.path)

    def gloss(self, gloss: Gloss) -> Inputs:
        """A gloss has no tree, so every word outside its two ends counts as context."""
        pieces, tokens = self._words(gloss.words, [0] * len(gloss.words))
        weights = np.ones((1, len(tokens)), np.float32)
        for first, stop in (gloss.subject, gloss.object):
            weights[0, first:stop] = 0
        mentions = np.array([(first, stop, stop - 1, 0, 0) for first, stop in (gloss.subject, gloss.object)])
        return Inputs(pieces, tokens, mentions, np.array([(0, 1)], np.int32), weights, np.zeros(weights.shape, np.int8))

    def _words(self, words: Sequence[str], labels: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        ids, owners, shapes = [self._open], [NO_TOKEN], []
        for token, word in enumerate(words):
            pieces, shape = self._word(word[:100])
            ids += pieces
            owners += [token] * len(pieces)
            shapes.append(shape)
        return np.array([[*ids, self._close], [*owners, NO_TOKEN]]).T.copy(), np.array([shapes, labels]).T.copy()

    def _read_word(self, word: str) -> tuple[list[int], int]:
        shape = 3 if len(word) > 1 and word.isupper() else 2 if word[:1].isupper() else int(word[:1].isdigit())
        pieces = self._tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False).ids
        return pieces[:PIECES_PER_WORD] or [self._unknown], shape
