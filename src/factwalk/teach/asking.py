"""Chooses the questions whose answers will teach the most."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from factwalk.core.lessons import Lesson
from factwalk.core.parse import Mention
from factwalk.core.schema import RelationType, parse_example
from factwalk.teach.learning import possible_pairs
from factwalk.teach.marking import marked, same_claim
from factwalk.teach.reading import Located, Seen, features
from factwalk.teach.views import KnownPair, Question

FEW = 12
"""With no more examples than this, the likeliest pairs are asked about. After that, the doubtful ones."""
TOO_ALIKE = 0.93
"""The cosine past which two questions of one round would get the same answer."""
PATTERNS, SHOWN = 2, 3
"""The most patterns in a round, and the matches shown with each."""
_UNSTATED = -9.0


class Candidate(NamedTuple):
    """A pair that could be asked about."""

    pair: Located
    example: str
    odds: float

    @property
    def ends(self) -> list[Mention]:
        """Its subject and its object."""
        seen, row = self.pair
        return [seen.sentence.mentions[end] for end in seen.vectors.ends[row]]

    @property
    def fact(self) -> tuple[str, ...]:
        """What its ends stand for, whichever of their mentions it has."""
        return tuple(end.entity or end.name for end in self.ends)


def candidates_of(relation: RelationType, lesson: Lesson | None, read: Sequence[Seen]) -> list[Candidate]:
    """The pairs that have no answer yet, the likeliest first. Without a lesson, the description says how likely."""
    answered = defaultdict(list)
    for example in (*relation.examples, *relation.counterexamples):
        answered[parse_example(example).text].append(example)
    found = []
    for seen in read:
        own = list(
            _candidates_in(seen, relation, lesson.log_odds(seen.vectors).tolist() if lesson else _stated_odds(seen))
        )
        earlier = answered.get(parse_example(own[0].example).text, ()) if own else ()
        settled = {each.fact for each in own if any(same_claim(each.example, example) for example in earlier)}
        found += [each for each in own if each.fact not in settled]
    return sorted(found, key=lambda candidate: -candidate.odds)


def _candidates_in(seen: Seen, relation: RelationType, odds: list[float]) -> Iterator[Candidate]:
    mentions = seen.sentence.mentions
    for pair in possible_pairs(seen):
        subject, object_ = seen.vectors.ends[pair.row].tolist()
        fits = relation.takes(mentions[subject].type, mentions[object_].type)
        if fits and (example := marked(seen.sentence, subject, object_)):
            yield Candidate(pair, example, odds[pair.row])


def choose(
    relation: RelationType,
    candidates: Sequence[Candidate],
    rejected: Sequence[Located],
    pairs: Sequence[KnownPair],
    skipped: Collection[str],
    size: int,
) -> list[Question]:
    """A round: sentences that name a known pair, then patterns, then other sentences. No sentence comes twice."""
    passed = {id(each.pair.seen) for each in candidates if each.example in skipped}
    open_ = [each for each in candidates if id(each.pair.seen) not in passed]
    known = _one_a_sentence([each for each in open_ if pairs and _is_known(each, pairs)])
    best = _one_a_sentence(open_)
    if len(relation.examples) > FEW:
        best.sort(key=lambda candidate: abs(candidate.odds))
    unwanted = {*relation.patterns, *relation.rejected_patterns, *skipped, *(pair.pattern for pair in rejected)}
    patterns = islice(_patterns(open_, unwanted), PATTERNS)
    questions = chain(map(_question, known[: max(size // 2, size - len(relation.examples))]), patterns, _varied(best))
    return list(islice(_unrepeated(questions), size))


def _stated_odds(seen: Seen) -> list[float]:
    stated = {(said.subject, said.object): float(logit(said.confidence)) for said in seen.statements}
    return [stated.get((subject, object_), _UNSTATED) for subject, object_ in seen.vectors.ends.tolist()]


def _one_a_sentence(candidates: Sequence[Candidate]) -> list[Candidate]:
    first: dict[int, Candidate] = {}
    for candidate in candidates:
        first.setdefault(id(candidate.pair.seen), candidate)
    return list(first.values())


def _is_known(candidate: Candidate, pairs: Sequence[KnownPair]) -> bool:
    """A name may be given without its first names or its "Inc", and a pronoun stands for its antecedent."""
    subject, object_ = (_words(end.name) for end in candidate.ends)
    return any(set() < _words(first) <= subject and set() < _words(second) <= object_ for first, second in pairs)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _patterns(candidates: Sequence[Candidate], unwanted: Collection[str | None]) -> Iterator[Question]:
    """The paths with a word on them whose matches are mostly likely, those with the most likely matches first."""
    groups = defaultdict(list)
    for candidate in candidates:
        if (pattern := candidate.pair.pattern) and pattern not in unwanted and pattern.count(" ") > 2:
            groups[pattern].append(candidate)
    matches = {pattern: _one_a_sentence(group) for pattern, group in groups.items()}
    worth = {pattern: float(expit([each.odds for each in group]).sum()) for pattern, group in matches.items()}
    for pattern in sorted(worth, key=lambda pattern: -worth[pattern]):
        group = matches[pattern]
        if len(group) >= SHOWN and worth[pattern] >= len(group) / 2:
            # From its likeliest match to its least likely, so that the user sees what accepting it would let in.
            examples = [group[round(at)].example for at in np.linspace(0, len(group) - 1, SHOWN)]
            confidence = round(worth[pattern] / len(group), 3)
            yield Question(pattern=pattern, examples=examples, confidence=confidence, matches=len(group))


def _varied(candidates: Sequence[Candidate]) -> Iterator[Question]:
    """In order, but one that is much like an earlier one waits until the end."""
    asked: list[np.ndarray] = []
    waiting = []
    for candidate in candidates:
        vector = features([candidate.pair])[0]
        vector /= np.linalg.norm(vector)
        if any(vector @ earlier > TOO_ALIKE for earlier in asked):
            waiting.append(candidate)
        else:
            asked.append(vector)
            yield _question(candidate)
    yield from map(_question, waiting)


def _question(candidate: Candidate) -> Question:
    return Question(examples=[candidate.example], confidence=round(float(expit(candidate.odds)), 3))


def _unrepeated(questions: Iterator[Question]) -> Iterator[Question]:
    shown: set[str] = set()
    for question in questions:
        texts = {parse_example(example).text for example in question.examples}
        if shown.isdisjoint(texts):
            shown |= texts
            yield question
