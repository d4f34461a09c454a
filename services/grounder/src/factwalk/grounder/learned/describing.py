"""Scores pairs against the relations that have no trained row, by their glosses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from factwalk.core.batching import batches
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.grounder.learned.claims import HOPELESS, chance
from factwalk.grounder.learned.encoder import Reading, Reals
from factwalk.grounder.learned.index import RelationIndex
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import NO_GLOSS, gloss_logits
from factwalk.grounder.signatures import can_be_subject

_TYPE_ROWS = {name: row for row, name in enumerate(ENTITY_TYPES)}
_TEMPER = 0.6
"""The encoder is too sure of glosses that it never saw."""
_TERM_SUBJECT = 1.0
"""What a pair loses if its subject is a common noun. A user's schema may well be about those: "aspirin treats pain"."""
_MOST_SCORES = 200_000
"""Held at once."""


class _Nearest(NamedTuple):
    pair: int
    relation: int
    score: float


def gloss_scores(readings: Sequence[Reading], index: RelationIndex) -> Iterator[dict[int, Reals]]:
    """For each sentence's related pairs, in both directions, each described relation's score.

    It comes from the encoder and from the words of the relation's name.
    """
    for some in batches(readings, lambda reading: 2 * len(reading.related) * len(index.described), _MOST_SCORES):
        yield from _scores(some, index) if index.described else ({} for _ in some)


def _scores(readings: Sequence[Reading], index: RelationIndex) -> list[dict[int, Reals]]:
    rows = [[*each.related, *map(each.reverse, each.related)] for each in readings]
    meanings = np.concatenate([each.meanings[some] for each, some in zip(readings, rows, strict=True)])
    bars = np.concatenate([each.logits[some, NO_GLOSS] for each, some in zip(readings, rows, strict=True)])
    scores, found = gloss_logits(index.cosines(meanings), bars) + index.wording.when_absent, []
    for reading, some in zip(readings, rows, strict=True):
        own, scores = scores[: len(some)], scores[len(some) :]
        if some:
            index.wording.add_found(own.reshape(2, len(some) // 2, -1), reading)
        found.append(dict(zip(some, own, strict=True)))
    return found


def name_by_gloss(reading: Reading, scores: dict[int, Reals], index: RelationIndex) -> Iterator[Finding]:
    """For each pair that seems related, its nearest relation in each direction.

    Each pair is scored alone, so a relation's words also lift the pairs around the one that they are about. A pair
    therefore loses by falling short of the best for its object, and of the best for its relation.
    """
    near = list(_nearest(reading, scores, index))
    for_object = _shortfalls([(reading.ends[each.pair][1], each.score) for each in near])
    for_relation = _shortfalls([(each.relation, each.score) for each in near])
    for (pair, relation, score), one, other in zip(near, for_object, for_relation, strict=True):
        subject, object_ = reading.ends[pair]
        odds = _TEMPER * (score - other) - one
        yield Finding(chance(odds), pair, subject, object_, index.described[relation], ["encoder"])


def _nearest(reading: Reading, scores: dict[int, Reals], index: RelationIndex) -> Iterator[_Nearest]:
    mentions = reading.sentence.mentions
    for pair, row in scores.items():
        if row[row.argmax()] > HOPELESS:
            subject, object_ = (mentions[end] for end in reading.ends[pair])
            is_term = subject.kind == "term" and index.is_custom
            if (is_term or can_be_subject(subject)) and subject.entity != object_.entity:
                fits = index.subjects[_TYPE_ROWS[subject.type]] & index.objects[_TYPE_ROWS[object_.type]]
                best = int(np.where(fits, row, -np.inf).argmax())
                if fits[best]:
                    yield _Nearest(pair, best, float(row[best]) - _TERM_SUBJECT * is_term)


def _shortfalls(scored: list[tuple[Hashable, float]]) -> list[float]:
    """How far each score lies below the best of its group. The items of a list score alike, and lose little."""
    best: dict[Hashable, float] = defaultdict(lambda: -np.inf)
    for group, score in scored:
        best[group] = max(best[group], score)
    return [best[group] - score for group, score in scored]
