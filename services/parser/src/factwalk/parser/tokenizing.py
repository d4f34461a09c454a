"""spaCy's tokens, remembered for each run of characters between spaces."""

from typing import NamedTuple

from spacy.attrs import NORM, ORTH, PREFIX, SHAPE, SUFFIX
from spacy.language import Language

_REMEMBERED = 25_000


class Word(NamedTuple):
    """A token, with the hashes that spaCy's network reads."""

    text: str
    spaced: bool
    keys: tuple[int, ...]
    """Its norm, prefix, suffix and shape, whether a space follows, whether it is one, and its text."""


class Tokenizer:
    """spaCy's own cache is off in a memory zone, and outside one its vocabulary grows for ever. This one is bounded."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._runs: dict[str, list[Word]] = {}

    def __call__(self, text: str) -> list[Word]:
        """The tokens of a text that has single spaces and none at its ends."""
        runs = text.split(" ")
        if len(self._runs) > _REMEMBERED:
            self._runs.clear()
        if new := [run for run in dict.fromkeys(runs) if run not in self._runs]:
            self._learn(new)
        words = [word for run in runs for word in self._runs[run]]
        words[-1] = words[-1]._replace(spaced=False, keys=(*words[-1].keys[:4], 0, *words[-1].keys[5:]))
        return words

    def _learn(self, runs: list[str]) -> None:
        with self._nlp.memory_zone():
            doc = self._nlp.make_doc(" ".join(runs) + " ")
            table = doc.to_array([NORM, PREFIX, SUFFIX, SHAPE, ORTH]).tolist()
            words = [(token.text, bool(token.whitespace_)) for token in doc]
        rest, found = iter(runs), []
        for (text, spaced), (*keys, orth) in zip(words, table, strict=True):
            found.append(Word(text, spaced, (*keys, spaced, 0, orth)))
            if spaced:
                self._runs[next(rest)], found = found, []
