"""The grounder of `--method paper`."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic_settings import BaseSettings, SettingsConfigDict

from factwalk.core.candidates import Candidates, Frame
from factwalk.core.facts import Facts, Statement, context_of, phrase_of
from factwalk.core.parse import Sentence
from factwalk.core.schema import Schema
from factwalk.core.schema_files import resolve
from factwalk.core.stages import Task
from factwalk.grounder.paper.index import SHIPPED, RelationIndex
from factwalk.grounder.paper.relations import Ends, Relations, Representation
from factwalk.grounder.places import place_kind
from factwalk.grounder.signatures import can_be_subject

_LEAST_CONFIDENCE = 0.001


class _Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FACTWALK_", env_ignore_empty=True)

    index: Path | None = None
    """A file from `factwalk index build`. Its rows come before those of the shipped index."""


class PaperGrounder:
    """Gives every pair the relation that best matches its context words, or leaves it open."""

    def __init__(self, representation: Representation = "both") -> None:
        self._indexes = [RelationIndex.load(path) for path in (_Settings().index, SHIPPED) if path]
        self._representation = representation
        self._relations = lru_cache(4)(self._prepare)

    def ground(self, sentences: list[Sentence], candidates: list[Candidates], task: Task) -> list[Facts]:
        """The facts of each sentence. The paper tunes no threshold, so by default there is none."""
        relations, least = self._relations(task.target), task.min_confidence or 0.0
        facts = []
        for sentence, pairs in zip(sentences, candidates, strict=True):
            stated = (_statement(sentence, pairs, row, relations) for row in range(len(pairs.pairs)))
            facts.append(Facts(statements=[each for each in stated if each and each.confidence >= least]))
        return facts

    def _prepare(self, target: str | Schema) -> Relations:
        return Relations(resolve(target), self._indexes, self._representation)


def _statement(sentence: Sentence, candidates: Candidates, row: int, relations: Relations) -> Statement | None:
    first, second = candidates.pairs[row].tolist()
    if not can_be_subject(sentence.mentions[first]):
        first, second = second, first
    subject, object_ = sentence.mentions[first], sentence.mentions[second]
    if not can_be_subject(subject) or subject.entity == object_.entity:
        return None
    tokens = candidates.weights[row].nonzero()[0]
    weights, phrase = candidates.weights[row, tokens], phrase_of(sentence, candidates, row)
    ends = Ends(subject.type, object_.type, place_kind(sentence, second) if relations.has_places else None)
    relation, score = relations.ground(ends, [sentence.words[token] for token in tokens], weights)
    if not phrase:
        if not len(tokens):
            return None
        # No phrase reads in the roles' order. The heaviest context words stand in, and read in the text's order.
        phrase = " ".join(sentence.words[token] for token in tokens[np.isclose(weights, weights.max())])
        if relation is None and second < first and can_be_subject(object_):
            first, second = second, first
    # An open relation is its own context, so of Eq. 9 only the weight is left.
    confidence = score if relation else float(weights.max(initial=0)) ** 2
    return Statement(
        subject=first,
        object=second,
        relation=relation,
        confidence=min(1.0, max(_LEAST_CONFIDENCE, round(confidence, 3))),
        phrase=phrase,
        context=context_of(sentence, candidates, row),
        methods=["walk"],
        frame=candidates.frames.get(row, Frame()),
    )
