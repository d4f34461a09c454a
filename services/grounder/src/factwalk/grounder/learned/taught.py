"""Hands out pairs' vectors, and scores the relations that a user has taught."""

from collections.abc import Iterator, Sequence

import numpy as np

from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.lessons import Lesson, Vectors
from factwalk.grounder.learned.choosing import choose
from factwalk.grounder.learned.claims import chance
from factwalk.grounder.learned.encoder import Reading, Reals
from factwalk.grounder.learned.features import KINDS
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import RELATED
from factwalk.grounder.learned.trust import trusted

MEANING, PROFILE, RELATEDNESS, STATE, TOPIC, LABEL = 1.1, 0.5, 0.14, 1.2, 0.7, 0.1
"""The scale of each part of a vector. The larger it is, the more readily answers are explained by that part."""
METHOD = "taught"


def vectors_of(reading: Reading) -> Vectors:
    """A pair is its meaning and its scores for the trained relations. A mention is its words, sentence and type."""
    logits, mentions = reading.logits, reading.sentence.mentions
    pairs = (
        0.5 + 0.5 * np.tanh(logits[:, :RELATED] / 2),
        MEANING * reading.meanings,
        PROFILE * _unit(logits - logits.mean(1, keepdims=True)),
        RELATEDNESS * logits[:, RELATED, None].clip(-6, 3),
    )
    states = np.array([reading.states[mention.first : mention.stop].mean(0) for mention in mentions])
    labels = np.array(
        [[m.type == name for name in ENTITY_TYPES] + [m.kind == kind for kind in KINDS] for m in mentions]
    )
    ends = np.array(reading.ends, np.int32)
    topic = _unit(reading.states.mean(0, keepdims=True)).repeat(len(mentions), 0)
    described = STATE * _unit(states), TOPIC * topic, LABEL * labels
    return Vectors(ends=ends, pairs=np.hstack(pairs), mentions=np.hstack(described))


def with_taught(
    chosen: list[Finding], reading: Reading, vectors: Vectors, lessons: Sequence[Lesson], least: float
) -> list[Finding]:
    """The findings with those of the lessons. A taught relation answers to its teacher alone, so none excludes it."""
    taught = [
        finding
        for lesson in lessons
        for finding in choose(reading.sentence, trusted(_findings(reading, vectors, lesson, least), reading, least))
    ]
    named = {frozenset((finding.subject, finding.object)) for finding in taught}
    return [found for found in chosen if found.relation or {found.subject, found.object} not in named] + taught


def _findings(reading: Reading, vectors: Vectors, lesson: Lesson, least: float) -> Iterator[Finding]:
    relation, sentence, candidates = lesson.relation, reading.sentence, reading.candidates
    votes = {(vote.subject, vote.object): vote.method for vote in candidates.taught if vote.relation == relation.name}
    scored = zip(vectors.ends.tolist(), lesson.log_odds(vectors).tolist(), strict=True)
    for pair, ((subject, object_), odds) in enumerate(scored):
        method = votes.get((subject, object_))
        confidence = chance(odds + lesson.vote if method else odds)
        if confidence >= least and lesson.admits(sentence.mentions[subject], sentence.mentions[object_]):
            yield Finding(confidence, pair, subject, object_, relation, [METHOD, method] if method else [METHOD])


def _unit(rows: Reals) -> Reals:
    scaled: Reals = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return scaled
