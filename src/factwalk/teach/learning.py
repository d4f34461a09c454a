"""Fits a relation's weights to its examples: a logistic regression, in a tenth of a second."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from factwalk.core.lessons import Lesson
from factwalk.core.parse import Mention
from factwalk.core.schema import RelationType
from factwalk.core.trained import trained_relations
from factwalk.teach.reading import Located, Seen, features

ACCEPTED, REJECTED, BESIDE, BACKGROUND = 15.0, 3.0, 0.15, 0.3
"""The weight of a pair that was accepted, that was rejected, that only shares a sentence with an accepted one, and
that stands in a sentence about something else. No one has said that the last two are wrong."""
VARIANCE = 10.0
"""Of the prior on each weight."""
OBJECT_SCALE = 1.4
"""A relation says more about what its object is than about what its subject is."""
TRAINED_SCALE, TELLING_SCALE = 0.7, 4.0
"""Of a trained relation's probability, and of one that tells the accepted pairs from the rejected ones. So to teach
what the model knows already loses little of that knowledge."""
VOTE = 2.0
NEVER = -8.0


def learn(
    relation: RelationType, accepted: Sequence[Located], rejected: Sequence[Located], background: Sequence[Seen]
) -> Lesson:
    """The relation's lesson. With no accepted pair, only its patterns speak."""
    pair_width, mention_width = background[0].vectors.pairs.shape[1], background[0].vectors.mentions.shape[1]
    scale = np.repeat(np.array([1, OBJECT_SCALE], np.float32), [pair_width + mention_width, mention_width])
    weights, bias, vote = np.zeros_like(scale), NEVER, VOTE - NEVER
    if accepted:
        scale[: len(trained_relations())] = _trained_scales(accepted, rejected)
        pairs, truths, trust = zip(*_lessons(relation, accepted, rejected, background), strict=True)
        weights, bias = logistic_regression(features(pairs) * scale, np.array(truths), np.array(trust))
        vote = VOTE
    pair, subject, object_ = np.split(weights * scale, [pair_width, pair_width + mention_width])
    bare = relation.model_copy(update={"examples": (), "counterexamples": (), "rejected_patterns": ()})
    return Lesson(relation=bare, pair=pair, subject=subject, object=object_, bias=bias, vote=vote)


def logistic_regression(inputs: np.ndarray, truths: np.ndarray, trust: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights and the bias that minimise the weighted cross-entropy under a Gaussian prior on the weights."""
    centre = inputs.mean(0)
    centred = inputs - centre

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights = point[:-1].astype(np.float32)
        odds = centred @ weights + point[-1]
        errors = (trust * (expit(odds) - truths)).astype(np.float32)
        value = trust @ (np.logaddexp(0, odds) - truths * odds) + weights @ weights / (2 * VARIANCE)
        return float(value), np.append(errors @ centred + weights / VARIANCE, errors.sum()).astype(float)

    best = minimize(loss, np.zeros(inputs.shape[1] + 1), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return best[:-1], float(best[-1] - centre @ best[:-1])


def _trained_scales(accepted: Sequence[Located], rejected: Sequence[Located]) -> np.ndarray:
    yes, no = (features(pairs)[:, : len(trained_relations())].mean(0) if pairs else 0 for pairs in (accepted, rejected))
    return np.where(yes - no > 0.5, TELLING_SCALE, TRAINED_SCALE)


def _lessons(
    relation: RelationType, accepted: Sequence[Located], rejected: Sequence[Located], background: Sequence[Seen]
) -> Iterator[tuple[Located, bool, float]]:
    """Each pair to learn from, whether it has the relation, and how far that is trusted."""
    for pairs, truth, trust in ((accepted, True, ACCEPTED), (rejected, False, REJECTED)):
        yield from ((pair, truth, trust) for pair in pairs)
        if relation.symmetric:
            yield from ((_reverse(pair), truth, trust) for pair in pairs)
    for seen in {id(pair.seen): pair.seen for pair in accepted}.values():
        right = [pair for pair in accepted if pair.seen is seen]
        right += map(_reverse, right.copy()) if relation.symmetric else ()
        others = (other for other in possible_pairs(seen) if not any(_may_also_hold(other, pair) for pair in right))
        yield from ((other, False, BESIDE) for other in others)
    yield from ((pair, False, BACKGROUND) for seen in background for pair in possible_pairs(seen))


def possible_pairs(seen: Seen) -> Iterator[Located]:
    """The pairs that could be a fact of some relation."""
    mentions = seen.sentence.mentions
    for row, (subject, object_) in enumerate(seen.vectors.ends.tolist()):
        if Lesson.possible(mentions[subject], mentions[object_]):
            yield Located(seen, row)


def _reverse(pair: Located) -> Located:
    rows = len(pair.seen.vectors.ends)
    return Located(pair.seen, (pair.row + rows // 2) % rows)


def _may_also_hold(other: Located, pair: Located) -> bool:
    """Whether it keeps one end of an accepted pair, and has something of the same sort at the other, as in a list."""
    mentions, ends = pair.seen.sentence.mentions, pair.seen.vectors.ends
    both = [(mentions[one], mentions[two]) for one, two in zip(ends[other.row], ends[pair.row], strict=True)]
    return any(_same(*end) for end in both) and all(_same(*end) or _alike(*end) for end in both)


def _same(one: Mention, other: Mention) -> bool:
    return (one.first < other.stop and other.first < one.stop) or (
        one.entity is not None and one.entity == other.entity
    )


def _alike(one: Mention, other: Mention) -> bool:
    return (one.type, one.kind) == (other.type, other.kind)
