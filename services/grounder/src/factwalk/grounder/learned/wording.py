"""How much of each relation's name stands among a pair's context words.

The words tell "doctoral students" from "students", or "top speed" from "cruise speed", better than the encoder does.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.encoder import Reals
from factwalk.grounder.learned.glosses import name_words

FOUND, MISSING = 2.0, 1.0
"""The log odds for a word that is there, and against each one past the first that is not."""
_STEM = 5
_EMPTY = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "has", "in", "is", "its", "of", "on", "the", "to"]
)


class Wording:
    """An inverted index of the words in some relations' names. A word that many names share is worth less."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            for stem in sorted({word[:_STEM] for word in name_words(name) if word not in _EMPTY}):
                self._names[stem].append(number)
        self._whole = np.zeros(len(names), np.float32)
        for stem, numbers in self._names.items():
            self._whole[numbers] += self._worth(stem)

    def odds(self, sentence: Sentence, candidates: Candidates) -> Reals:
        """(pairs, names) what the words add to the log odds. Each counts by its weight in the walk."""
        tokens = defaultdict(list)
        for token, (word, lemma) in enumerate(zip(sentence.words, sentence.lemmas, strict=True)):
            for stem in (word[:_STEM].lower(), lemma[:_STEM]):
                if stem in self._names:
                    tokens[stem].append(token)
        found = np.zeros((len(candidates.pairs), len(self._whole)), np.float32)
        for stem, places in tokens.items():
            found[:, self._names[stem]] += self._worth(stem) * candidates.weights[:, places].max(1, keepdims=True)
        return FOUND * found - MISSING * np.maximum(self._whole - found - 1, 0)

    def _worth(self, stem: str) -> float:
        return float(len(self._names[stem]) ** -0.3)
