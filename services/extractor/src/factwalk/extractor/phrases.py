"""Each pair's phrase: the words that link its two mentions, as in "was born on" or "chief executive of".

A phrase is the path between the two, less the list items and clauses that it only passes by, with the small words
that hang on it. The masks here are all (pairs, tokens).
"""

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import OFF_PATH, TOP
from factwalk.extractor.stack import Stack
from factwalk.extractor.syntax import PREPOSITIONS, SIDE_BY_SIDE, SUBJECTS, VERBAL
from factwalk.extractor.walk import Indexes, Mask

COMPLEMENTS = frozenset({"dobj", "attr", "acomp", "oprd"})
MODIFIERS = frozenset({"aux", "auxpass", "prt", "compound", "amod"})
LOOSE = frozenset({"dep", "ccomp", "csubj", "csubjpass", "meta", "intj", "punct"})
"""Edges that join two statements, or that the parser could not name."""
MOST_WORDS = 3
MOST_PREPOSITIONS = 2


class _Paths:
    """The paths of a stack's pairs."""

    def __init__(self, stack: Stack, sentence: Indexes, path: NDArray[np.int8]) -> None:
        self.stack, self.sentence = stack, sentence
        self.on, self.top = path != OFF_PATH, path == TOP
        self.edges = self.on & ~self.top
        self._heads = stack.heads[sentence] + stack.width * np.arange(len(path))[:, None]

    def having(self, column: str, values: frozenset[str] | set[str]) -> Mask:
        return self.stack.having(column, values).take(self.sentence, 0)

    def heads_of(self, tokens: Mask) -> Mask:
        heads = np.zeros(tokens.size, np.bool_)
        heads[self._heads[tokens]] = True
        return heads.reshape(tokens.shape)

    def children_of(self, tokens: Mask) -> Mask:
        return tokens.take(self._heads)


def find_phrases(stack: Stack, sentence: Indexes, path: NDArray[np.int8], outside: Mask) -> Mask:
    """The phrases, empty where no words link the two. `outside` marks the tokens in neither mention of a pair."""
    paths = _Paths(stack, sentence, path)
    words = paths.on & outside & ~paths.heads_of(paths.edges & _passing(stack).take(sentence, 0))
    linked = np.flatnonzero(_is_one_statement(paths) & _is_readable(paths, words))
    phrases = np.zeros_like(outside)
    phrases[linked] = _filled_in(_Paths(stack, sentence[linked], path[linked]), words[linked]) & outside[linked]
    return phrases


def _passing(stack: Stack) -> Mask:
    """(sentences, tokens) the edges that pass by their head. So does the second of "Lisbon, Portugal"."""
    proper = stack.having("pos", {"PROPN"})
    return stack.having("deps", SIDE_BY_SIDE) | (
        stack.having("deps", {"appos"}) & proper & stack.at_head(_named(stack))
    )


def _named(stack: Stack) -> Mask:
    """(sentences, tokens) the heads of names, pronouns and literals."""
    named = np.zeros(stack.heads.shape, np.bool_)
    rows, mentions = stack.of_mentions(lambda mention: mention.kind in ("name", "pronoun", "literal")).nonzero()
    named[rows, stack.mention_heads[rows, mentions]] = True
    return named


def _is_one_statement(paths: _Paths) -> Mask:
    """Whether each verb on the path is reached from its subject, and no two modifiers merely share a head."""
    stack = paths.stack
    subjects = paths.edges & paths.having("deps", SUBJECTS)
    stated = stack.having("deps", SUBJECTS) & ~stack.having("tags", {"WP", "WDT"})
    has_subject = np.zeros_like(stated)
    has_subject[stated.nonzero()[0], stack.heads[stated]] = True
    borrows_subject = paths.edges & ~has_subject.take(paths.sentence, 0)
    predicates = stack.having("pos", VERBAL) & ~stack.having("deps", {"amod", "prep", "compound"})
    stray = paths.on & predicates.take(paths.sentence, 0) & ~borrows_subject & ~paths.heads_of(subjects)
    branches = paths.edges & paths.children_of(paths.top) & ~paths.having("deps", SUBJECTS | {"appos", "poss"})
    loose = paths.edges & paths.having("deps", LOOSE)
    return (_count(stray | loose) == 0) & (_count(subjects) <= 1) & (_count(branches) <= 1)


def _is_readable(paths: _Paths, words: Mask) -> Mask:
    """Whether the words are few, name no third party, and hold one full verb or a verb with its complement."""
    prepositions = words & paths.having("deps", PREPOSITIONS)
    verbs = words & paths.having("pos", {"VERB"}) & ~prepositions & ~paths.having("deps", {"xcomp", "pcomp"})
    third_party = words & _named(paths.stack).take(paths.sentence, 0)
    return (
        (_count(third_party) == 0)
        & (_count(verbs) <= 1)
        & (_count(prepositions) <= MOST_PREPOSITIONS)
        & (_count(words & ~prepositions) <= MOST_WORDS)
    )


def _filled_in(paths: _Paths, words: Mask) -> Mask:
    """The words with the complement that a verb needs ("filed [a lawsuit] against"), and with their modifiers."""
    complements = paths.having("deps", COMPLEMENTS)
    words = words | (complements & paths.children_of(words & ~paths.heads_of(paths.edges & complements)))
    determiners = paths.having("deps", {"det", "poss"}) & paths.children_of(
        words & (complements | paths.having("deps", {"pobj"}))
    )
    modifiers = paths.having("deps", MODIFIERS)
    for _ in range(2):
        words = words | (modifiers & paths.children_of(words))
    return words | determiners


def _count(tokens: Mask) -> NDArray[np.uint8]:
    """For each row. Eight flags are counted at a time, as a row's length is a multiple of eight."""
    counts: NDArray[np.uint8] = np.bitwise_count(tokens.view(np.uint64)) @ np.ones(tokens.shape[1] // 8, np.uint8)
    return counts
