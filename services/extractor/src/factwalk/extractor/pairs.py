"""The default method's pairs: all that could be a fact, each with the walk's view of the sentence."""

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import OFF_PATH, TOP, Candidates
from factwalk.core.parse import Mention, Sentence
from factwalk.extractor import walk
from factwalk.extractor.phrases import SUBJECTS, find_phrases
from factwalk.extractor.walk import Indexes, Mask, Reals, Tree

PAIRS_PER_TOKEN = 4
CONTEXT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADP", "PART"})
"""Section 3.1: nouns, verbs, adjectives, prepositions and particles."""
ENTITY_KINDS = frozenset({"name", "nominal", "pronoun"})


def pair_mentions(sentence: Sentence) -> Candidates:
    """A sentence's pairs and their arrays, without votes or frames."""
    if len(sentence.mentions) < 2:
        return no_candidates(sentence)
    covers = covered_tokens(sentence)
    allowed = _allowed(sentence.mentions, covers)
    first, second = allowed.nonzero()
    if not len(first):
        return no_candidates(sentence)
    tree = walk.grow_tree(np.array(sentence.heads))
    heads = np.array([mention.head for mention in sentence.mentions])
    commute = walk.commute_times(tree, heads)
    between = commute.take(heads, 1)
    strengths = walk.strength(walk.importance(tree, heads).take(heads), between)
    if len(first) > (budget := PAIRS_PER_TOKEN * len(sentence.words)):
        first, second = _strongest(allowed, strengths, _across_lists(sentence, tree, heads), budget)
    first, second = _subject_first(sentence, tree, heads, first, second)
    outside = ~(covers.take(first, 0) | covers.take(second, 0))
    weights = walk.context_weights(between[first, second], commute.take(first, 0), commute.take(second, 0))
    path = tree_paths(tree, heads.take(first), heads.take(second))
    return Candidates(
        pairs=np.array((first, second), np.int32).T.copy(),
        strength=strengths[first, second].astype(np.float32),
        weights=(weights * (outside & context_words(sentence))).astype(np.float32),
        path=path,
        phrase=find_phrases(sentence, path, outside),
    )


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


def covered_tokens(sentence: Sentence) -> Mask:
    """(mentions, tokens) the tokens of each mention."""
    covers = np.zeros((len(sentence.mentions), len(sentence.words)), np.bool_)
    for row, mention in enumerate(sentence.mentions):
        covers[row, mention.first : mention.stop] = True
    return covers


def context_words(sentence: Sentence) -> Mask:
    """The tokens that Eq. 6 may weigh."""
    return np.array([pos in CONTEXT_POS for pos in sentence.pos])


def tree_paths(tree: Tree, first: Indexes, second: Indexes) -> NDArray[np.int8]:
    """(pairs, tokens) each token's place on the path between two tokens."""
    above = tree.above.astype(np.int8)
    path = above.take(first, 0) + 2 * above.take(second, 0)
    shared = path == TOP
    path[shared] = OFF_PATH
    path[np.arange(len(path)), (shared * (tree.depths + 1)).argmax(1)] = TOP
    return path


def same_entity(mentions: list[Mention]) -> Mask:
    """(mentions, mentions) whether two stand for one entity."""
    seen: dict[str | int, int] = {}
    chains = np.array([seen.setdefault(mention.entity or index, index) for index, mention in enumerate(mentions)])
    same: Mask = chains[:, None] == chains
    return same


def _allowed(mentions: list[Mention], covers: Mask) -> Mask:
    """(mentions, mentions) the pairs that could be a fact, the earlier mention as the row."""
    stop, entity, name = np.array([(m.stop, m.kind in ENTITY_KINDS, m.kind == "name") for m in mentions]).T
    order = np.arange(len(mentions))
    nested_name = (name[:, None] & name) & (stop[:, None] >= stop)
    apart = ~(covers @ covers.T)
    allowed: Mask = ((apart | nested_name) & (entity[:, None] | entity)) > same_entity(mentions)
    return allowed & (order[:, None] < order)


def _across_lists(sentence: Sentence, tree: Tree, heads: Indexes) -> Mask:
    """(mentions, mentions) whether two lie in different items of one list, and are no close neighbours."""
    pos = sentence.pos
    items = [
        token
        for token, (dep, head) in enumerate(zip(sentence.deps, sentence.heads, strict=True))
        if (dep == "conj" and pos[head] not in ("VERB", "AUX"))
        or (dep != "compound" and pos[token] == pos[head] == "PROPN")
    ]
    above = tree.above[heads]
    later = above[:, items]
    across = later @ (above[:, tree.heads[items]] - later).T > 0
    order = np.arange(len(heads))
    far: Mask = (across | across.T) & (abs(order[:, None] - order) > 1)
    return far


def _strongest(allowed: Mask, strengths: Reals, across: Mask, budget: int) -> tuple[Indexes, Indexes]:
    """The mentions take turns to keep their strongest pair that is left.

    A list is parsed as a chain, where the deep items are bound to each other far more strongly than to the
    sentence's subject. So pairs across a list go last, whatever their strength.
    """
    ranks = np.lexsort((-strengths, across, ~(allowed | allowed.T))).argsort()
    first, second = allowed.nonzero()
    turns = np.minimum(ranks, ranks.T)[first, second]
    kept = np.sort(np.lexsort((-strengths[first, second], turns, across[first, second]))[:budget])
    return first[kept], second[kept]


def _subject_first(
    sentence: Sentence, tree: Tree, heads: Indexes, first: Indexes, second: Indexes
) -> tuple[Indexes, Indexes]:
    """Each pair as its phrase reads: an entity before a value, a clause's subject first, and else in text order."""
    above = tree.above.take(heads, 0)
    is_subject = (above * [dep in SUBJECTS for dep in sentence.deps]) @ (1 - above).T > 0
    lead = is_subject + np.array([[2 * (mention.kind in ENTITY_KINDS)] for mention in sentence.mentions])
    swap = (lead.T > lead)[first, second]
    return np.where(swap, second, first), np.where(swap, first, second)
