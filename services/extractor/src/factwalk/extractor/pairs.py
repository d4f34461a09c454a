"""The default method's pairs: all that could be a fact, each with the walk's view of the sentence."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Mention, Sentence
from factwalk.extractor import walk
from factwalk.extractor.phrases import find_phrases
from factwalk.extractor.respectively import CUE, crossed
from factwalk.extractor.stack import Pairs, Stack, in_stacks
from factwalk.extractor.syntax import SUBJECTS, VERBAL
from factwalk.extractor.walk import Mask, Reals

PAIRS_PER_TOKEN = 4
CONTEXT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADP", "PART"})
"""Section 3.1: nouns, verbs, adjectives, prepositions and particles."""


def pair_batch(sentences: Sequence[Sentence], of_terms: bool = False) -> list[Candidates]:
    """Each sentence's pairs and their arrays, without votes or frames. On request, two terms make a pair too."""
    return in_stacks(sentences, partial(pair_stack, of_terms=of_terms), no_candidates)


def pair_stack(stack: Stack, of_terms: bool = False) -> list[Candidates]:
    """The same for a stack."""
    commute = walk.commute_times(stack.tree, stack.mention_heads)
    between = walk.rows_of(commute.mT, stack.mention_heads)
    preferred = ((stack.mention_heads[..., None] == np.arange(stack.width)) & stack.real[..., None]).sum(1)
    importances = np.take_along_axis(walk.importance(stack.tree, preferred), stack.mention_heads, 1)
    strengths = walk.strength(importances, between)
    pairs = _subject_first(stack, Pairs(*_within_budget(stack, _allowed(stack, of_terms), strengths).nonzero()))
    sentence, first, second = pairs
    weights = walk.context_weights(between[pairs], commute[sentence, first], commute[sentence, second])
    return hand_on(stack, pairs, strengths[pairs], weights * stack.having("pos", CONTEXT_POS)[sentence])


def hand_on(stack: Stack, pairs: Pairs, strengths: Reals, weights: Reals) -> list[Candidates]:
    """A stack's pairs as the candidates of each sentence, with their paths and phrases."""
    path, outside = stack.paths(pairs), stack.outside(pairs)
    phrase = find_phrases(stack, pairs.sentence, path, outside)
    ends = np.column_stack((pairs.first, pairs.second)).astype(np.int32)
    strength, context = strengths.astype(np.float32), weights.astype(np.float32) * outside
    bounds = pairs.sentence.searchsorted(np.arange(len(stack.sentences) + 1)).tolist()
    cells = ((slice(*bounds[row : row + 2]), slice(len(s.words))) for row, s in enumerate(stack.sentences))
    return [
        Candidates(pairs=ends[at[0]], strength=strength[at[0]], weights=context[at], path=path[at], phrase=phrase[at])
        for at in cells
    ]


def no_candidates(sentence: Sentence) -> Candidates:
    """What a sentence without pairs hands on."""
    rows = (0, len(sentence.words))
    return Candidates(
        pairs=np.empty((0, 2), np.int32),
        strength=np.empty(0, np.float32),
        weights=np.empty(rows, np.float32),
        path=np.empty(rows, np.int8),
        phrase=np.empty(rows, np.bool_),
    )


def _allowed(stack: Stack, of_terms: bool) -> Mask:
    """(sentences, mentions, mentions) the pairs that could be a fact, the earlier mention as the row."""
    covers = stack.covers.astype(np.float32)
    shared = covers @ covers.mT
    inside = shared == covers.sum(2, keepdims=True)
    nested_name = stack.names[..., None] & stack.names[:, None] & (inside | inside.mT)
    has_entity = stack.entities[..., None] | stack.entities[:, None]
    if of_terms:
        has_entity |= stack.terms[..., None] & stack.terms[:, None]
    possible: Mask = np.triu(((shared == 0) | nested_name) & has_entity & stack.real[:, None], 1)
    for row, sentence in enumerate(stack.sentences):
        for first, second in crossed(sentence) if CUE in sentence.lemmas else ():
            possible[row, first, second] = False
    return possible & (~stack.same_entity | _aliases(stack, possible))


def _aliases(stack: Stack, possible: Mask) -> Mask:
    """Which pairs are two names of one entity, neither a part of the other: "Teachta Dala (TD)"."""
    aliases = possible & stack.same_entity & stack.names[..., None] & stack.names[:, None]
    for row, first, second in np.argwhere(aliases).tolist():
        sentence = stack.sentences[row]
        one, other = (_words(sentence, sentence.mentions[end]) for end in (first, second))
        aliases[row, first, second] = not (one <= other or other <= one)
    return aliases


def _words(sentence: Sentence, mention: Mention) -> set[str]:
    return {word.lower() for word in sentence.words[mention.first : mention.stop]}


def _within_budget(stack: Stack, allowed: Mask, strengths: Reals) -> Mask:
    """Where a sentence has too many pairs, its mentions take turns to keep their strongest one that is left.

    A list is parsed as a chain, where the deep items are bound to each other far more strongly than to the
    sentence's subject. So pairs across a list go last, whatever their strength.
    """
    budgets = PAIRS_PER_TOKEN * np.array([len(sentence.words) for sentence in stack.sentences])
    for row in np.flatnonzero(allowed.sum((1, 2)) > budgets):
        ranking = -strengths[row].astype(np.float32)
        across, pairs = _across_lists(stack, int(row)), allowed[row].nonzero()
        ranks = np.lexsort((ranking, across, ~(allowed[row] | allowed[row].T))).argsort()
        dropped = np.lexsort((ranking[pairs], np.minimum(ranks, ranks.T)[pairs], across[pairs]))[budgets[row] :]
        allowed[row, pairs[0][dropped], pairs[1][dropped]] = False
    return allowed


def _across_lists(stack: Stack, row: int) -> Mask:
    """(mentions, mentions) whether two lie in different items of one list, and are not next to each other."""
    sentence, above = stack.sentences[row], stack.above[row]
    pos = sentence.pos
    items = [
        token
        for token, (dep, head) in enumerate(zip(sentence.deps, sentence.heads, strict=True))
        if (dep == "conj" and pos[head] not in VERBAL) or (dep != "compound" and pos[token] == pos[head] == "PROPN")
    ]
    later = above[:, items]
    across = later @ (above[:, stack.heads[row, items]] - later).T > 0
    order = np.arange(len(above))
    far: Mask = (across | across.T) & (abs(order[:, None] - order) > 1)
    return far


def _subject_first(stack: Stack, pairs: Pairs) -> Pairs:
    """Each pair as its phrase reads: an entity before a value, a clause's subject first, and else in text order."""
    is_subject = (stack.above * stack.having("deps", SUBJECTS)[:, None]) @ (1 - stack.above).mT > 0
    lead = is_subject + 2 * stack.entities[..., None]
    swap = (lead.mT > lead)[pairs]
    return Pairs(pairs.sentence, np.where(swap, pairs.second, pairs.first), np.where(swap, pairs.first, pairs.second))
