"""The paper's pairs: the maximum spanning tree of a sentence's entities, by strength (section 2)."""

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.extractor import walk
from factwalk.extractor.pairs import context_words, covered_tokens, no_candidates, same_entity, tree_paths
from factwalk.extractor.phrases import find_phrases
from factwalk.extractor.walk import Indexes, Tree


def salient_pairs(sentence: Sentence) -> Candidates:
    """The pairs that the paper keeps, each in the order of its argument roles."""
    arguments = _arguments(sentence)
    if len(arguments) < 2:
        return no_candidates(sentence)
    mentions = [sentence.mentions[index] for index in arguments]
    tokens = walk.grow_tree(np.array(sentence.heads))
    tree, node_of = _collapse(sentence, tokens, arguments)
    heads = np.array([mention.head for mention in mentions])
    nodes = node_of[heads]
    commute = walk.commute_times(tree, nodes)
    strengths = walk.strength(walk.importance(tree, nodes)[nodes], commute[:, nodes]) * ~same_entity(mentions)
    i, j = walk.spanning_pairs(strengths)
    in_order = walk.comes_first(walk.passage_times(tree), nodes[i], nodes[j])
    first, second = np.where(in_order, i, j), np.where(in_order, j, i)
    covers = covered_tokens(sentence)[arguments]
    weights = walk.context_weights(commute[first, nodes[second]], commute[first], commute[second])
    path = tree_paths(tokens, heads[first], heads[second])
    return Candidates(
        pairs=np.column_stack((arguments[first], arguments[second])).astype(np.int32),
        strength=strengths[first, second].astype(np.float32),
        weights=(weights[:, node_of] * (context_words(sentence) & ~covers.any(0))).astype(np.float32),
        path=path,
        phrase=find_phrases(sentence, path, ~(covers[first] | covers[second])),
    )


def _arguments(sentence: Sentence) -> Indexes:
    """The outermost mentions, without terms and relative pronouns."""
    arguments, reached = [], 0
    for index, mention in enumerate(sentence.mentions):
        relative = mention.kind == "pronoun" and sentence.tags[mention.head].startswith("W")
        if mention.first >= reached and mention.kind != "term" and not relative:
            arguments.append(index)
            reached = mention.stop
    return np.array(arguments, np.intp)


def _collapse(sentence: Sentence, tokens: Tree, arguments: Indexes) -> tuple[Tree, Indexes]:
    """The tree with one node for each argument and none for punctuation, and the node of each token."""
    merged = np.arange(len(sentence.words))
    punctuation = np.array([pos == "PUNCT" for pos in sentence.pos])
    for index in arguments:
        span = slice(sentence.mentions[index].first, sentence.mentions[index].stop)
        # Its highest token, not its head: a span that is no subtree could otherwise close a cycle.
        merged[span] = span.start + tokens.depths[span].argmin()
        punctuation[span] = False
    for token in sorted(punctuation.nonzero()[0], key=tokens.depths.__getitem__):
        merged[token] = merged[tokens.heads[token]]
    kept, node_of = np.unique(merged, return_inverse=True)
    return walk.grow_tree(node_of[tokens.heads[kept]]), node_of
