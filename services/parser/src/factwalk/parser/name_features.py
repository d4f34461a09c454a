"""What the name recogniser reads of each token: spaCy's vectors, the tree, the gazetteer and the word lists."""

import re
from functools import lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.vectors import Vectors

from factwalk import gazetteer
from factwalk.core.spellings import spellings
from factwalk.parser.agreement import rules
from factwalk.parser.lexicon import classes, words
from factwalk.parser.tokens import Floats, Tokens

ROWS = 1 << 15
"""Features are hashed into this many embeddings."""

_LISTS = ("fields", "degrees", "particles", "legal_forms", "honorifics", "titles")
_LISTED = {word: name for name in _LISTS for word in words(name)}
_NOUN_TYPES = classes("noun_types")
_LONG_RUN = re.compile(r"(.)\1{3,}")
_WORD_FIELDS = Struct("7i")


class Features(NamedTuple):
    """One row a token."""

    tensor: NDArray[np.float16]
    vector_rows: NDArray[np.int32]
    """Each word's row among the static vectors, or -1."""
    hashed: NDArray[np.int32]
    """Rows of embeddings. The first is the word's own."""
    sentences: NDArray[np.int32]


class FeatureReader:
    """It remembers recent words, as most of a token's features depend on its word alone."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._packed = lru_cache(maxsize=1 << 14)(self._pack_word)

    def read(self, tokens: Tokens, part: range) -> Features:
        """The features of a run of whole sentences."""
        where = slice(part.start, part.stop)
        fields = np.frombuffer(b"".join(map(self._packed, tokens.words[where])), np.int32).reshape(len(part), -1)
        hashed = np.concatenate([fields[:, 2:], _tree_rows(tokens, part, fields[:, 1])], axis=1)
        return Features(tokens.tensor[where], fields[:, 0], hashed, np.array(tokens.sentence_of[where], np.int32))

    def static(self, rows: NDArray[np.int32]) -> Floats:
        """The static vectors, with zeros for words that have none."""
        vectors: Floats = np.asarray(self._vectors.data).take(rows, axis=0)
        vectors[rows < 0] = 0
        return vectors

    def _pack_word(self, word: str) -> bytes:
        """Its static vector's row, whether it has a capital, and its embeddings' rows."""
        lower, capital = word.lower(), word[0].isupper()
        usual = spellings().get(lower)
        return _WORD_FIELDS.pack(
            self._vectors.key2row.get(get_string_id(word), -1),
            capital,
            _row(f"word {usual and lower}"),
            _row(f"ending {lower[-3:]}"),
            _row(f"shape {_shape(word)} {usual and (usual[0].isupper(), usual.isupper())}"),
            _row(f"list {_LISTED.get(lower.rstrip('.'))} {_NOUN_TYPES.get(lower)} {capital}"),
            _row(f"known {capital and _known_as(word)}"),
        )


def _row(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % ROWS


_cached_row = lru_cache(maxsize=1 << 8)(_row)


def _shape(word: str) -> str:
    if word.isalpha() and word[1:].islower():
        return ("X" if word[0].isupper() else "x") + "x" * min(len(word) - 1, 4)
    shape = "".join(["X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word[:20]])
    return _LONG_RUN.sub(r"\1\1\1\1", shape)[:8]


def _known_as(word: str) -> str:
    """Whether it is a place, and how large; a demonym; a given name."""
    places, given = gazetteer.places(word), word in rules().male_names or word in rules().female_names
    size = f"{places[0].kind} {len(str(places[0].population))}" if places else bool(gazetteer.demonym(word))
    return f"{size} {given}"


def _tree_rows(tokens: Tokens, part: range, capitals: NDArray[np.int32]) -> NDArray[np.int32]:
    """The tag and spacing, the label and the way to the head, and for a capitalised word its setting."""
    where, rows = slice(part.start, part.stop), np.zeros((len(part), 4), np.int32)
    rows[:, 0] = np.add(list(map(_cached_row, tokens.tags[where])), tokens.spaces[where])
    reach = (np.array(tokens.heads[where]) - np.arange(part.start, part.stop)).clip(-2, 2)
    rows[:, 1] = reach + list(map(_cached_row, tokens.deps[where]))
    heading = [index for index in np.flatnonzero(capitals).tolist() if tokens.deps[part.start + index] != "compound"]
    if heading:
        rows[heading, 2:] = [_setting(tokens, part.start + index) for index in heading]
    return rows % ROWS


def _setting(tokens: Tokens, index: int) -> tuple[int, int]:
    """What governs a word, and what it is said to be."""
    head, dep, lemmas = tokens.heads[index], tokens.deps[index], tokens.lemmas
    noun = tokens.child(index, "appos")
    if noun is None:
        noun = head if dep == "appos" else tokens.child(head, "attr") if dep == "nsubj" else None
    governor = _row(f"under {lemmas[head]} {lemmas[tokens.heads[head]] if dep == 'pobj' else dep}")
    return governor, 0 if noun is None else _row(f"is {_NOUN_TYPES.get(lemmas[noun], lemmas[noun])}")
