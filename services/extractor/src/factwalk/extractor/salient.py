"""The paper's pairs: the maximum spanning tree of a sentence's entities, by strength (section 2)."""

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.extractor import walk
from factwalk.extractor.pairs import CONTEXT_POS, hand_on, no_candidates
from factwalk.extractor.stack import Pairs, Stack
from factwalk.extractor.walk import Indexes, Reals, Tree


def salient_pairs(sentence: Sentence) -> Candidates:
    """The pairs that the paper keeps, each in the order of its argument roles."""
    arguments = _arguments(sentence)
    if len(arguments) < 2:
        return no_candidates(sentence)
    stack = Stack([sentence])
    tree, node_of = _collapse(sentence, stack.tree.depths[0], arguments)
    nodes = node_of[stack.mention_heads[0, arguments]]
    commute = walk.commute_times(tree, nodes)
    importances = walk.importance(tree, np.isin(np.arange(len(tree.heads)), nodes).astype(np.float64))
    distinct = ~stack.same_entity[0][np.ix_(arguments, arguments)]
    strengths = walk.strength(importances[nodes], commute[:, nodes]) * distinct
    i, j = walk.spanning_pairs(strengths)
    in_order = walk.comes_first(walk.passage_times(tree), nodes[i], nodes[j])
    first, second = np.where(in_order, i, j), np.where(in_order, j, i)
    weights = walk.context_weights(commute[first, nodes[second]], commute[first], commute[second])
    context = stack.having("pos", CONTEXT_POS) & ~stack.covers[0, arguments].any(0)
    pairs = Pairs(np.zeros_like(first), arguments[first], arguments[second])
    return hand_on(stack, pairs, strengths[first, second], weights[:, np.resize(node_of, stack.width)] * context)[0]


def _arguments(sentence: Sentence) -> Indexes:
    """The outermost mentions, without terms and relative pronouns."""
    arguments, reached = [], 0
    for index, mention in enumerate(sentence.mentions):
        relative = mention.kind == "pronoun" and sentence.tags[mention.head].startswith("W")
        if mention.first >= reached and mention.kind != "term" and not relative:
            arguments.append(index)
            reached = mention.stop
    return np.array(arguments, np.intp)


def _collapse(sentence: Sentence, depths: Reals, arguments: Indexes) -> tuple[Tree, Indexes]:
    """The tree with one node for each argument and none for punctuation, and the node of each token."""
    merged = np.arange(len(sentence.words))
    punctuation = np.array([pos == "PUNCT" for pos in sentence.pos])
    for index in arguments:
        span = slice(sentence.mentions[index].first, sentence.mentions[index].stop)
        # Its highest token, not its head: a span that is no subtree could otherwise close a cycle.
        merged[span] = span.start + depths[span].argmin()
        punctuation[span] = False
    for token in sorted(punctuation.nonzero()[0], key=depths.__getitem__):
        merged[token] = merged[sentence.heads[token]]
    kept, node_of = np.unique(merged, return_inverse=True)
    return walk.grow_tree(node_of[np.take(sentence.heads, kept)]), node_of
