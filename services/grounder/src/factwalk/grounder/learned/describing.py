"""Scores pairs against the relations that have no trained row, by their glosses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.claims import HOPELESS, confidence_of, directed_ends
from factwalk.grounder.learned.encoder import Reading, Reals
from factwalk.grounder.learned.index import RelationIndex
from factwalk.grounder.learned.naming import UNRELATED, Finding
from factwalk.grounder.learned.rows import NO_GLOSS, RELATED, gloss_logits
from factwalk.grounder.signatures import can_be_subject

_TYPE_ROWS = {name: row for row, name in enumerate(ENTITY_TYPES)}
_TEMPER = 0.6
"""The encoder is too sure of glosses that it never saw."""


def gloss_scores(sentence: Sentence, candidates: Candidates, reading: Reading, index: RelationIndex) -> Reals:
    """(directed pairs, described relations) by the encoder and by the words of their names."""
    if not index.described:
        return np.empty((len(reading.logits), 0), np.float32)
    scores: Reals = gloss_logits(reading.meanings @ index.vectors.T, reading.logits[:, NO_GLOSS])
    return scores + np.tile(index.wording.odds(sentence, candidates), (2, 1))


def name_by_gloss(
    sentence: Sentence, candidates: Candidates, reading: Reading, scores: Reals, index: RelationIndex
) -> Iterator[Finding]:
    """For each pair that seems related, its nearest relation in each direction.

    Each pair is scored alone, so a relation's words also lift the pairs around the one that they are about. A pair
    therefore loses by falling short of the best for its object, and of the best for its relation.
    """
    ends = directed_ends(candidates)
    likely = (reading.logits[:, RELATED] > UNRELATED) & (scores.max(1, initial=HOPELESS) > HOPELESS)
    near = []
    for pair in likely.nonzero()[0].tolist():
        subject, object_ = (sentence.mentions[end] for end in ends[pair])
        if can_be_subject(subject) and subject.entity != object_.entity:
            fits = index.subjects[_TYPE_ROWS[subject.type]] & index.objects[_TYPE_ROWS[object_.type]]
            best = int(np.where(fits, scores[pair], -np.inf).argmax())
            if fits[best]:
                near.append((pair, best, float(scores[pair, best])))
    for_object = _shortfalls([(ends[pair][1], score) for pair, _, score in near])
    for_relation = _shortfalls([(best, score) for _, best, score in near])
    for (pair, best, score), one, other in zip(near, for_object, for_relation, strict=True):
        odds = _TEMPER * (score - other) - one
        yield Finding(confidence_of(odds), pair, *ends[pair], index.described[best], ["encoder"])


def _shortfalls(scored: list[tuple[Hashable, float]]) -> list[float]:
    """How far each score lies below the best of its group. The items of a list score alike, and lose little."""
    best: dict[Hashable, float] = defaultdict(lambda: -np.inf)
    for group, score in scored:
        best[group] = max(best[group], score)
    return [best[group] - score for group, score in scored]
