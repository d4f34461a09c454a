"""Rewrites labelled sentences, so that the recogniser learns from a name's setting and not from the name alone."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from factwalk import gazetteer
from factwalk.parser.recogniser import BEGINS, CONTINUES, OUTSIDE, PLACES
from factwalk.parser.tokens import NAME_TYPES, Tokens
from lab.parsing import reading
from lab.parsing.name_labels import ANSWERS

SWAPPED, UNQUOTED, CAPITALISED = 0.65, 0.7, 0.25
_BEFORE_TERMS = frozenset({"a", "an", "as", "in", "of", "is", "are", "and", ",", "include", "including", "offers"})


class Piece(NamedTuple):
    """A name, a term, or any other token."""

    text: str
    space: str
    allowed: np.ndarray
    """The answers for its first token."""
    kind: str = ""
    """A type for a name that may be swapped, or `term` for words that may be capitalised."""


class Variants:
    """Names are swapped for others of their type, titles lose their quotes, and terms gain capitals."""

    def __init__(self) -> None:
        self._sentences: list[list[Piece]] = []
        self._names: dict[str, set[str]] = defaultdict(set)

    def add(self, tokens: Tokens, allowed: np.ndarray, copies: float) -> None:
        for sentence in tokens.sentences:
            pieces = list(_pieces(tokens, sentence, allowed))
            self._sentences += [pieces] * int(copies + random.random())
            for piece in pieces:
                if piece.kind in NAME_TYPES:
                    self._names[piece.kind].add(piece.text)

    def __iter__(self) -> Iterator[tuple[Tokens, np.ndarray]]:
        """Parsed texts of variants, with the answers that their tokens allow."""
        pools = {type_: sorted(names) for type_, names in self._names.items()}
        for first in range(0, len(self._sentences), 50):
            some = [[_varied(piece, pools) for piece in pieces] for pieces in self._sentences[first : first + 50]]
            yield _labelled([_unquoted(pieces) if random.random() < UNQUOTED else pieces for pieces in some])


def _pieces(tokens: Tokens, sentence: range, allowed: np.ndarray) -> Iterator[Piece]:
    part = slice(sentence.start, sentence.stop)
    outside = ~allowed[part, BEGINS:PLACES].any(1)
    terms = [sure and _is_term_word(tokens, index) for index, sure in zip(sentence, outside, strict=True)]
    joined = ~allowed[part, :CONTINUES].any(1) | (np.array(terms) & np.roll(terms, 1))
    for first, stop in pairwise([0, *(np.flatnonzero(~joined[1:]) + 1).tolist(), len(sentence)]):
        start, end = sentence.start + first, sentence.start + stop
        text = tokens.text(start, end)
        term = terms[first] and tokens.word(start - 1) in _BEFORE_TERMS and tokens.pos[end - 1] == "NOUN"
        kind = "term" if term else _sure_type(text, allowed[start])
        yield Piece(text, " " * tokens.spaces[end - 1], allowed[start], kind)


def _is_term_word(tokens: Tokens, index: int) -> bool:
    return tokens.pos[index] == "NOUN" or (tokens.deps[index] == "amod" and tokens.heads[index] == index + 1)


def _sure_type(text: str, allowed: np.ndarray) -> str:
    sure = not allowed[OUTSIDE] and allowed[PLACES:].sum() == 1 and not gazetteer.demonym(text)
    return NAME_TYPES[allowed[PLACES:].argmax()] if sure else ""


def _varied(piece: Piece, pools: dict[str, list[str]]) -> Piece:
    if piece.kind in pools and random.random() < SWAPPED:
        return piece._replace(text=random.choice(pools[piece.kind]))
    if piece.kind == "term" and piece.text.islower() and random.random() < CAPITALISED:
        return piece._replace(text=random.choice((str.title, str.title, str.capitalize))(piece.text))
    return piece


def _unquoted(pieces: list[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for piece in pieces:
        if len(kept) > 1 and kept[-2].text == piece.text == '"' and kept[-1].kind == "WORK":
            kept[-2:] = [kept[-1]._replace(space=piece.space)]
        else:
            kept.append(piece)
    return kept


def _labelled(sentences: list[list[Piece]]) -> tuple[Tokens, np.ndarray]:
    text, spans = "", []
    for pieces in sentences:
        for piece in pieces:
            spans.append((len(text), len(text) + len(piece.text), piece.allowed))
            text += piece.text + piece.space
        text += "\n\n"
    tokens = reading.trees(text)
    allowed = np.ones((len(tokens.words), ANSWERS), bool)
    # Backwards, so that a token of two pieces, such as "Inc." at a sentence's end, takes the first one's answers.
    for start, end, answers in reversed(spans):
        first, stop = tokens.covering(start, end)
        allowed[first:stop] = answers
        if not answers[OUTSIDE]:
            allowed[first + 1 : stop, [BEGINS, CONTINUES]] = False, True
    return tokens, allowed
