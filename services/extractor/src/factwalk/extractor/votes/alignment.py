"""OpenKN 4.3: aligns a pair's open phrase to a relation, by embeddings that were learned with a hinge loss."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import Candidates, Vote
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.parse import Sentence
from factwalk.core.trained import directed, trained_relations

NONE = ""
"""The first relation: what a phrase aligns to when it states none of the others."""
UNIT = 1024
"""Scores are summed as whole numbers of this fraction, so that no order of summing can change a vote."""
Phrase = list[str]
"""The types of the two ends, as 1PERSON and 2GPE, then the phrase's distinct lemmas."""


def phrases_of(sentence: Sentence, candidates: Candidates) -> dict[tuple[int, int], Phrase]:
    """By their two mentions, the phrases of the pairs that have one."""
    rows, tokens = candidates.phrase.nonzero()
    phrases: dict[tuple[int, int], Phrase] = {}
    pairs, last, phrase = candidates.pairs.tolist(), -1, []
    for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
        if row != last:
            (first, second), last = pairs[row], row
            phrase = phrases[first, second] = [
                "1" + sentence.mentions[first].type,
                "2" + sentence.mentions[second].type,
            ]
        if sentence.lemmas[token] not in phrase:
            phrase.append(sentence.lemmas[token])
    return phrases


@cache
def possible(relations: tuple[str, ...]) -> dict[tuple[str, str], NDArray[np.bool_]]:
    """By a phrase's two types, which of the relations can hold. `^` before a name reverses it."""
    fits = np.zeros((len(ENTITY_TYPES), len(ENTITY_TYPES), len(relations)), np.bool_)
    for column, (name, reverse) in enumerate(map(directed, relations)):
        if known := trained_relations().get(name):
            cells = np.outer(np.isin(ENTITY_TYPES, known.subject), np.isin(ENTITY_TYPES, known.object))
            fits[..., column] = cells.T if reverse else cells
    fits[..., relations.index(NONE)] = True
    return {(f"1{a}", f"2{b}"): fits[i, j] for i, a in enumerate(ENTITY_TYPES) for j, b in enumerate(ENTITY_TYPES)}


class Alignment:
    """The embeddings of words and of relations, from the bytes of an .npz file."""

    def __init__(self, saved: bytes) -> None:
        with np.load(BytesIO(saved)) as arrays:
            self._relations = tuple(arrays["relations"].tolist())
            scores = arrays["word_vectors"].astype(np.float64) @ arrays["relation_vectors"].astype(np.float64).T
            keys, self._threshold = arrays["words"].tolist(), float(arrays["threshold"]) * UNIT
        # One more row for each pair of types, which sinks the relations that they rule out.
        signatures = possible(self._relations)
        self._scores = np.vstack([scores, -1000.0 * ~np.array([*signatures.values()])]).dot(UNIT).astype(np.int32)
        self._rows: dict[str | tuple[str, str], int] = {key: row for row, key in enumerate([*keys, *signatures])}

    def align(self, phrases: Sequence[Phrase]) -> list[str]:
        """For each phrase r the relation s with the best Score(r, s) = f(r)ᵀs, if it leads NONE by the threshold."""
        rows: list[int] = []
        starts = []
        for phrase in phrases:
            starts.append(len(rows))
            rows += [self._rows[phrase[0], phrase[1]], *[self._rows[word] for word in phrase if word in self._rows]]
        scores = np.add.reduceat(self._scores.take(rows, 0), starts, dtype=np.int32) if rows else self._scores[:0]
        best = scores.argmax(1) * (scores.max(1) - scores[:, 0] > self._threshold)
        return [self._relations[index] for index in best.tolist()]

    def votes(self, sentences: Sequence[Sentence], batch: Sequence[Candidates]) -> list[list[Vote]]:
        """For each sentence, a vote for each phrase that aligns."""
        phrases = [phrases_of(*each) for each in zip(sentences, batch, strict=True)]
        places = [(number, ends) for number, found in enumerate(phrases) for ends in found]
        names = self.align([phrase for found in phrases for phrase in found.values()])
        votes: list[list[Vote]] = [[] for _ in sentences]
        for (number, ends), name in zip(places, names, strict=True):
            if name:
                relation, reverse = directed(name)
                subject, object_ = ends[::-1] if reverse else ends
                if sentences[number].mentions[subject].kind != "term":
                    votes[number].append(Vote(subject=subject, object=object_, relation=relation, method="phrase"))
        return votes
