"""How much of each relation's name stands among a pair's context words.

The words tell "doctoral students" from "students", or "top speed" from "cruise speed", better than the encoder does.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from factwalk.grounder.learned.encoder import Reading, Reals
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
        holders: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            for stem in sorted({word[:_STEM] for word in name_words(name) if word not in _EMPTY}):
                holders[stem].append(number)
        self._stems = {stem: (np.array(numbers), len(numbers) ** -0.3) for stem, numbers in holders.items()}
        self._whole = np.zeros(len(names), np.float32)
        for numbers, worth in self._stems.values():
            self._whole[numbers] += worth
        self.when_absent = _odds(np.zeros_like(self._whole), self._whole)
        """What each name adds to the log odds where none of its words is found."""

    def add_found(self, scores: Reals, reading: Reading) -> None:
        """Adds to (2, related pairs, names) what the sentence's words change. Each counts by its weight in the walk."""
        sentence, tokens = reading.sentence, defaultdict(list)
        for token, (word, lemma) in enumerate(zip(sentence.words, sentence.lemmas, strict=True)):
            for stem in (word[:_STEM].lower(), lemma[:_STEM]):
                if stem in self._stems:
                    tokens[stem].append(token)
        if tokens:
            weights = reading.candidates.weights[[reading.rows[pair] for pair in reading.related]]
            found = np.zeros_like(scores[0])
            for stem, places in tokens.items():
                numbers, worth = self._stems[stem]
                found[:, numbers] += worth * weights[:, places].max(1, keepdims=True)
            scores += _odds(found, self._whole) - self.when_absent


def _odds(found: Reals, whole: Reals) -> Reals:
    odds: Reals = FOUND * found - MISSING * np.maximum(whole - found - 1, 0)
    return odds
