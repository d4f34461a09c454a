"""Changes to sentences that keep their trees, so that a network learns neither names nor the parser's habits."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from factwalk.core.parse import Sentence
from factwalk.grounder.learned.features import KINDS, TYPES, Inputs

MISTYPED, NAME_HIDDEN, WORD_HIDDEN = 0.05, 0.12, 0.02
UNCHANGED, NAME_SWAPPED, MOST_WORDS_SWAPPED = 0.12, 0.6, 0.4
_CONTENT = frozenset({"NOUN", "VERB", "ADJ", "ADV"})


def mistyped(mentions: np.ndarray, rng: random.Random) -> np.ndarray:
    """The mentions of some `Inputs`, a few of their names given a random type."""
    mentions = mentions.copy()
    for row in np.flatnonzero(mentions[:, 4] == KINDS["name"]).tolist():
        if rng.random() < MISTYPED:
            mentions[row, 3] = rng.randint(1, TYPES["CONCEPT"])
    return mentions


def disturbed(inputs: Inputs, mask: int, rng: random.Random) -> Inputs:
    """Hides some words and names and mistypes others, which leaves the labels true."""
    pieces = inputs.pieces.copy()
    pieces[[rng.random() < WORD_HIDDEN and owner >= 0 for owner in pieces[:, 1].tolist()], 0] = mask
    for first, stop, _, type_, kind in inputs.mentions.tolist():
        if kind == KINDS["name"] and type_ in (TYPES["PERSON"], TYPES["ORGANIZATION"]) and rng.random() < NAME_HIDDEN:
            pieces[(first <= pieces[:, 1]) & (pieces[:, 1] < stop), 0] = mask
    return inputs._replace(pieces=pieces, mentions=mistyped(inputs.mentions, rng))


class Rewriter:
    """Swaps names and words for others that stood in like places. The meaning may change: the teacher reads it anew."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._fillers: dict[Hashable, list[list[str]]] = defaultdict(list)
        for sentence in sentences:
            for place, where in _places(sentence):
                self._fillers[place].append(sentence.words[where])

    def __call__(self, sentence: Sentence, rng: random.Random) -> Sentence:
        if rng.random() < UNCHANGED:
            return sentence
        words, rate = [*sentence.words], MOST_WORDS_SWAPPED * rng.random() ** 2
        for place, where in _places(sentence):
            if place in self._fillers and rng.random() < (NAME_SWAPPED if place[0] in TYPES else rate):
                words[where] = rng.choice(self._fillers[place])
        return sentence.model_copy(update={"words": words})


def _places(sentence: Sentence) -> Iterator[tuple[tuple[Hashable, ...], slice]]:
    """Each outermost name or literal, and each other content word, with what its filler must share."""
    taken: set[int] = set()
    for mention in sentence.mentions:
        if mention.kind in ("name", "literal") and mention.first not in taken:
            inner = [(m.first - mention.first, m.stop - mention.first) for m in sentence.mentions
                     if mention.first <= m.first and m.stop <= mention.stop]  # fmt: skip
            taken.update(range(mention.first, mention.stop))
            yield (mention.type, mention.value is None, *inner), slice(mention.first, mention.stop)
    for token, pos in enumerate(sentence.pos[:-1]):
        if pos in _CONTENT and token not in taken:
            following = sentence.words[token + 1] if sentence.pos[token + 1] == "ADP" else ""
            yield (sentence.tags[token], sentence.deps[token], following), slice(token, token + 1)
