"""spaCy's tokens and their first vectors, remembered for each run of characters between spaces."""

import re
from collections.abc import Callable
from itertools import chain, filterfalse, islice
from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, PREFIX, SHAPE, SPACY, SUFFIX
from spacy.language import Language
from spacy.tokenizer import Tokenizer as SpacyTokenizer

from factwalk.parser.context import Embedder

_REMEMBERED = 24_000
"""Runs, and words. When either fills up, the earlier half stays, as the common ones are among those."""
_PLAIN = re.compile(r"[A-Za-z]+").fullmatch
_LONGEST_SUFFIX = 8
"""Longer than any of spaCy's suffixes, but for a row of full stops."""

Word = tuple[str, str, bool, bytes]
"""A token's text, that in lower case, whether a space follows, and its first vector.

A plain tuple, as the garbage collector stops looking at those.
"""


class Tokenizer:
    """spaCy's own cache is off in a memory zone, and outside one its vocabulary grows for ever. This one is bounded."""

    def __init__(self, nlp: Language) -> None:
        self._vocab, self._split, self._embed = nlp.vocab, _quickened(nlp.tokenizer), Embedder(nlp)
        self._vocab.lex_attr_getters = {key: self._vocab.lex_attr_getters[key] for key in (NORM, PREFIX, SUFFIX, SHAPE)}
        self._runs: dict[str, tuple[Word, ...]] = {}
        self._words: dict[tuple[int, ...], Word] = {}

    def __call__(self, texts: list[str]) -> list[list[Word]]:
        """The tokens of each text. A text has single spaces, none at its ends, and no other white space."""
        runs = [text.replace(" ", " \n").split("\n") for text in texts]
        if max(len(self._runs), len(self._words)) > _REMEMBERED:
            self._runs = dict(islice(self._runs.items(), _REMEMBERED // 2))
            self._words = dict(islice(self._words.items(), _REMEMBERED // 2))
        if new := list(dict.fromkeys(filterfalse(self._runs.__contains__, chain.from_iterable(runs)))):
            self._learn(new)
        return [list(chain.from_iterable(map(self._runs.__getitem__, each))) for each in runs]

    def _learn(self, runs: list[str]) -> None:
        """A line end parts the runs, so that none of spaCy's special cases can reach across two."""
        with self._vocab.memory_zone():
            table = self._split("\n".join(runs) + "\n").to_array([ORTH, SPACY, NORM, PREFIX, SUFFIX, SHAPE])
            keys = list(zip(*table[:, :3].T.tolist(), strict=True))
            if new := {key: row for row, key in enumerate(keys) if key not in self._words}:
                self._add_words(new, table)
        rest, found = iter(runs), []
        for word in map(self._words.__getitem__, keys):
            if word[0] == "\n":
                self._runs[next(rest)], found = tuple(found), []
            else:
                found.append(word)

    def _add_words(self, rows: dict[tuple[int, ...], int], table: np.ndarray) -> None:
        for key, vector in zip(rows, self._embed(table[list(rows.values())]), strict=True):
            text = self._vocab.strings[key[0]]
            self._words[key] = text, text.lower(), bool(key[1]), vector.tobytes()


def _quickened(tokenizer: Any) -> Callable[[str], Any]:
    """The same tokenizer, sparing its long patterns wherever they cannot match."""
    prefix, suffix, infixes = tokenizer.prefix_search, tokenizer.suffix_search, tokenizer.infix_finditer
    return SpacyTokenizer(
        tokenizer.vocab,
        tokenizer.rules,
        prefix_search=lambda run: None if _PLAIN(run) else prefix(run),
        suffix_search=lambda run: None if _PLAIN(run) else suffix(run, len(run.rstrip(".")) - _LONGEST_SUFFIX),
        infix_finditer=lambda run: () if _PLAIN(run) else infixes(run),
        token_match=tokenizer.token_match,
        url_match=tokenizer.url_match,
    )
