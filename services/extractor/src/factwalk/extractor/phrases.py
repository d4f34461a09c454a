"""Each pair's phrase: the words that link its two mentions, as in "was born on" or "chief executive of".

A phrase is the path between the two, less the list items and clauses that it only passes by, with the small words
that hang on it. A pair has one only if "first, phrase, second" reads as one statement. Masks are (pairs, tokens).
"""

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import FIRST_SIDE, SECOND_SIDE, TOP
from factwalk.extractor.stack import Stack
from factwalk.extractor.syntax import NOMINAL, PREMODIFIERS, PREPOSITIONS, RELATIVE_TAGS, SIDE_BY_SIDE, SUBJECTS, VERBAL
from factwalk.extractor.walk import Indexes, Mask

COMPLEMENTS = frozenset({"dobj", "attr", "acomp", "oprd"})
SMALL_WORDS = frozenset({"aux", "auxpass", "prt", "compound", "amod"})
UPWARD = SUBJECTS | PREMODIFIERS | {"poss", "conj", "appos", "relcl"}
"""The edges that may lead up from the first mention."""
DOWNWARD = (
    COMPLEMENTS
    | PREPOSITIONS
    | SIDE_BY_SIDE
    | {"pobj", "pcomp", "xcomp", "appos", "acl", "relcl", "advmod", "npadvmod"}
)
"""The edges that may lead down to the second."""
MOST_WORDS = 3
MOST_PREPOSITIONS = 2


class _Paths:
    """The paths of some of a stack's pairs."""

    def __init__(self, stack: Stack, sentence: Indexes, path: NDArray[np.int8]) -> None:
        self.stack, self._sentence = stack, sentence
        self.up, self.down, self.top = path == FIRST_SIDE, path == SECOND_SIDE, path == TOP
        self.edges = self.up | self.down
        self._heads = stack.heads.take(sentence, 0) + stack.width * np.arange(len(path))[:, None]

    def each(self, flags: Mask) -> Mask:
        """Flags of (sentences, tokens), for each pair."""
        return flags.take(self._sentence, 0)

    def having(self, column: str, values: frozenset[str] | set[str]) -> Mask:
        return self.each(self.stack.having(column, values))

    def heads_of(self, tokens: Mask) -> Mask:
        heads = np.zeros(tokens.size, np.bool_)
        heads[self._heads[tokens]] = True
        return heads.reshape(tokens.shape)

    def children_of(self, tokens: Mask) -> Mask:
        children: Mask = tokens.take(self._heads)
        return children


def find_phrases(stack: Stack, sentence: Indexes, path: NDArray[np.int8], outside: Mask) -> Mask:
    """The phrases, empty where no words link the two. `outside` marks the tokens in neither mention of a pair."""
    phrases = np.zeros_like(outside)
    wrong_up = (path == FIRST_SIDE) & ~stack.having("deps", UPWARD).take(sentence, 0)
    wrong_down = (path == SECOND_SIDE) & ~stack.having("deps", DOWNWARD).take(sentence, 0)
    ill_matched = (path == SECOND_SIDE) & _ill_matched(stack).take(sentence, 0)
    rows = np.flatnonzero(_at_most(0, wrong_up | wrong_down | ill_matched))
    paths, outside = _Paths(stack, sentence[rows], path[rows]), outside[rows]
    words = (paths.edges | paths.top) & outside & ~paths.heads_of(paths.edges & paths.each(_passing(stack)))
    linked = _is_one_statement(paths) & _is_readable(paths, words)
    phrases[rows] = _filled_in(paths, words) & outside & linked[:, None]
    return phrases


def _ill_matched(stack: Stack) -> Mask:
    """(sentences, tokens) the list items that the parser hung on a word of another kind: a name on a verb or a noun."""
    verbal = stack.having("pos", VERBAL)
    common = stack.having("pos", {"NOUN"}) & ~stack.named & ~stack.having("deps", COMPLEMENTS)
    mismatch = (stack.at_head(verbal) & stack.having("pos", NOMINAL)) | (stack.named & stack.at_head(common))
    return stack.having("deps", {"conj"}) & mismatch


def _passing(stack: Stack) -> Mask:
    """(sentences, tokens) the edges that pass by their head. So does the second of "Lisbon, Portugal"."""
    second_name = stack.having("deps", {"appos"}) & stack.named & stack.at_head(stack.named)
    return stack.having("deps", SIDE_BY_SIDE) | second_name


def _is_one_statement(paths: _Paths) -> Mask:
    """Whether the first mention is the subject of each verb on the path."""
    stack = paths.stack
    has_subject = stack.heads_of(stack.having("deps", SUBJECTS) & ~stack.having("tags", RELATIVE_TAGS))
    verbs = paths.each(stack.having("pos", VERBAL) & ~stack.having("deps", PREMODIFIERS | PREPOSITIONS))
    subjects = paths.up & paths.having("deps", SUBJECTS)
    other_subject = verbs & paths.down & paths.each(has_subject)
    no_subject = verbs & (paths.top | paths.up) & ~paths.heads_of(subjects)
    # Up through "whom he married", but not through "who married" or "where he married".
    is_object = has_subject & ~stack.heads_of(stack.having("tags", {"WRB"}))
    relative = paths.having("deps", {"relcl"})
    second_clause = relative & ((paths.up & ~paths.each(is_object)) | (paths.down & ~_at_most(0, subjects)[:, None]))
    # In "an English company that publishes Y" it is not English that publishes.
    modifier = paths.heads_of(paths.up & paths.having("deps", PREMODIFIERS))
    borrowed = verbs & paths.down & paths.children_of(modifier)
    return _at_most(0, other_subject | no_subject | second_clause | borrowed) & _at_most(1, subjects)


def _is_readable(paths: _Paths, words: Mask) -> Mask:
    """Whether the words are few and whole, name no third party, hold at most one verb, and begin with their head."""
    stack = paths.stack
    prepositions = words & paths.having("deps", PREPOSITIONS)
    verbs = words & paths.each(stack.having("pos", {"VERB"}) & ~stack.having("deps", {"xcomp", "pcomp", "prep"}))
    unfit = words & paths.each(stack.named | stack.having("pos", {"PUNCT", "SYM", "X"}))
    unfit |= words & paths.each(_hyphenated(stack))
    below_word = paths.children_of(words)
    fronted = paths.down & paths.each(stack.heads > np.arange(stack.width)) & below_word
    aside = paths.having("deps", {"appos"}) & below_word & (paths.up | ~paths.each(stack.named))
    return (
        _at_most(0, unfit | fronted | aside)
        & _at_most(1, verbs)
        & _at_most(MOST_PREPOSITIONS, prepositions)
        & _at_most(MOST_WORDS, words & ~prepositions)
    )


def _filled_in(paths: _Paths, words: Mask) -> Mask:
    """The words with the complement that a verb needs ("filed [a lawsuit] against"), and with their small words."""
    stack = paths.stack
    complements = paths.each(stack.having("deps", COMPLEMENTS) & ~stack.having("tags", RELATIVE_TAGS))
    words = words | (complements & paths.children_of(words & ~paths.heads_of(paths.edges & complements)))
    objects = words & ~paths.top & paths.having("deps", COMPLEMENTS | {"pobj"})
    determiners = stack.having("deps", {"det", "nummod", "poss"}) & ~stack.heads_of(stack.having("deps", {"case"}))
    small = paths.each(_small_words(stack))
    for _ in range(2):
        words = words | (small & paths.children_of(words))
    return words | (paths.each(determiners) & paths.children_of(objects))


def _small_words(stack: Stack) -> Mask:
    """(sentences, tokens) the modifiers that read well alone: not "owned" of "wholly owned", nor half of "all-star"."""
    degrees = stack.having("tags", {"RBS", "RBR"}) & stack.at_head(stack.having("deps", {"amod"}))
    qualified = stack.having("pos", {"VERB"}) & stack.heads_of(
        stack.having("deps", {"advmod", "npadvmod", *PREMODIFIERS})
    )
    small = stack.having("deps", SMALL_WORDS) & ~stack.having("pos", {"PUNCT"})
    return (small & ~_hyphenated(stack) & ~qualified) | degrees


def _hyphenated(stack: Stack) -> Mask:
    """(sentences, tokens) the words beside a hyphen that joins them to another."""
    hyphens = stack.having("lemmas", {"-"}) & ~stack.having("tags", {":", "SYM", "NFP"})
    beside = np.zeros_like(hyphens)
    beside[:, 1:] = hyphens[:, :-1]
    beside[:, :-1] |= hyphens[:, 1:]
    return beside


def _at_most(limit: int, tokens: Mask) -> Mask:
    """Whether each row has so few flags. Eight are counted at a time, as a stack's width is a multiple of eight."""
    counts: NDArray[np.uint8] = np.bitwise_count(tokens.view(np.uint64)) @ np.ones(tokens.shape[1] // 8, np.uint8)
    return counts <= limit
