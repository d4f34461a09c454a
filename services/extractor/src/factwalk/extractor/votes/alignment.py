"""OpenKN 4.3: aligns a pair's open phrase to a relation, by embeddings that were learned with a hinge loss."""

from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import Candidates, Vote
from factwalk.core.parse import Sentence
from factwalk.core.trained import directed, trained_relations

NONE = ""
"""The first relation: what a phrase aligns to when it states none of the others."""
Phrase = tuple[str, ...]
"""The types of the two ends, then the phrase's lemmas."""


def phrases_of(sentence: Sentence, candidates: Candidates) -> dict[int, Phrase]:
    """By row, for the pairs that have one."""
    rows, tokens = candidates.phrase.nonzero()
    phrases: dict[int, Phrase] = {}
    for row, token, (first, second) in zip(
        rows.tolist(), tokens.tolist(), candidates.pairs[rows].tolist(), strict=True
    ):
        one, other = sentence.mentions[first], sentence.mentions[second]
        phrases[row] = (*(phrases.get(row) or (f"1{one.type}", f"2{other.type}")), sentence.lemmas[token])
    return phrases


@cache
def possible(relations: tuple[str, ...], first: str, second: str) -> NDArray[np.bool_]:
    """Which of the relations, each perhaps reversed by `^`, can hold between the two types of a phrase."""

    def fits(name: str) -> bool:
        plain, reverse = directed(name)
        known, (subject, object_) = trained_relations().get(plain), (second, first) if reverse else (first, second)
        return known is not None and subject[1:] in known.subject and object_[1:] in known.object

    return np.array([name == NONE or fits(name) for name in relations])


class Alignment:
    """The embeddings of words and of relations, from the bytes of an .npz file."""

    def __init__(self, saved: bytes) -> None:
        with np.load(BytesIO(saved)) as arrays:
            self._rows = {word: row for row, word in enumerate(arrays["words"].tolist())}
            self._relations = tuple(arrays["relations"].tolist())
            self._words = arrays["word_vectors"].astype(np.float32)
            self._targets = arrays["relation_vectors"].astype(np.float32)
            self._threshold = float(arrays["threshold"])
        self.align = lru_cache(maxsize=1 << 14)(self._align)

    def _align(self, phrase: Phrase) -> str:
        """The relation s with the best Score(r, s) = f(r)ᵀs, if it leads NONE by the threshold."""
        rows = sorted({self._rows[word] for word in phrase if word in self._rows})
        scores = self._targets @ self._words.take(rows, 0).sum(0)
        best = int(np.where(possible(self._relations, *phrase[:2]), scores, -np.inf).argmax())
        return self._relations[best] if scores[best] - scores[0] > self._threshold else NONE

    def votes(self, sentence: Sentence, candidates: Candidates) -> Iterator[Vote]:
        """A vote for each phrase that aligns."""
        for row, phrase in phrases_of(sentence, candidates).items():
            if name := self.align(phrase):
                relation, reverse = directed(name)
                subject, object_ = candidates.pairs[row, :: -1 if reverse else 1].tolist()
                if sentence.mentions[subject].kind != "term":
                    yield Vote(subject=subject, object=object_, relation=relation, method="phrase")
