"""Word vectors: en_core_web_lg's stand in for the paper's GloVe."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import srsly  # type: ignore[import-untyped]
from numpy.typing import NDArray
from spacy.strings import get_string_id

from factwalk.core.spacy_model import model_path

Vector = NDArray[np.float32]

_FUNCTION_WORDS = frozenset(Path(__file__).with_name("function_words.txt").read_text("utf-8").split())
_WORD = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class WordVectors:
    """The table is mapped, not read, so a process holds only the rows that it has used."""

    def __init__(self) -> None:
        vocabulary = model_path() / "vocab"
        self._table: Vector = np.asarray(np.load(vocabulary / "vectors", mmap_mode="r"))
        self._rows: dict[int, int] = srsly.read_msgpack(vocabulary / "key2row")
        self.width: int = self._table.shape[1]

    def mean(self, words: Iterable[str]) -> Vector:
        """A phrase's embedding: the mean over its known words, or zeros if it has none."""
        rows = [row for row in map(self._row, words) if row is not None]
        mean: Vector = self._table[rows].sum(axis=0) / max(1, len(rows))
        return mean

    def _row(self, word: str) -> int | None:
        # The paper's vectors are uncased.
        return self._rows.get(get_string_id(word.lower()), self._rows.get(get_string_id(word)))


@cache
def word_vectors() -> WordVectors:
    """The one table of this process."""
    return WordVectors()


def words_of(text: str) -> list[str]:
    """The words and numbers of `Sacramento,_California`."""
    return _WORD.findall(text)


def name_words(name: str, label: str = "") -> list[str]:
    """`dbo:politicalGroups` as ["political", "Groups"]. A code such as `wdt:P19` gives way to its label.

    Function words are left out: with them, `winsInEurope` is the best match for every "born in".
    """
    bare = re.sub(r"^\w+:(?=\S)", "", name)
    words = words_of(label if label and re.fullmatch(r"[A-Za-z]*_?\d+", bare) else _HUMP.sub(" ", bare))
    return [word for word in words if word.lower() not in _FUNCTION_WORDS] or words
