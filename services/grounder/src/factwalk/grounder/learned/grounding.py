"""The grounder of the default method."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict

from factwalk.core.batching import chunks
from factwalk.core.candidates import Candidates
from factwalk.core.facts import Facts
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Sentence
from factwalk.core.schema import Schema
from factwalk.core.schema_files import resolve
from factwalk.core.stages import Task
from factwalk.grounder.learned.choosing import choose
from factwalk.grounder.learned.claims import Claim, chance, find_claims
from factwalk.grounder.learned.describing import gloss_scores, name_by_gloss
from factwalk.grounder.learned.embedding import embed_schema
from factwalk.grounder.learned.encoder import EVERY_PAIR, PROMISING, SHIPPED, Encoder, Reading, Reals
from factwalk.grounder.learned.index import RelationIndex
from factwalk.grounder.learned.naming import Finding, leave_open, name_claim
from factwalk.grounder.learned.statements import statement_of
from factwalk.grounder.learned.taught import vectors_of, with_taught
from factwalk.grounder.learned.thresholds import floor_of, is_doubtful
from factwalk.grounder.learned.trust import trusted
from factwalk.grounder.learned.votes import Weights

AT_ONCE = 256
"""Sentences whose readings are held together."""


class _Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FACTWALK_", env_ignore_empty=True)

    model: Path = SHIPPED
    """A folder with encoder.onnx, tokenizer.json and votes.json."""
    redis_url: str | None = None


class LearnedGrounder:
    """Reads each sentence once, and scores both directions of all its pairs against the schema's index."""

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or _Settings().model
        self.encoder, self.weights = Encoder(folder), Weights.load(folder)
        self._cache = None
        if url := _Settings().redis_url:
            from factwalk.grounder.learned.cache import IndexCache

            self._cache = IndexCache(url, folder)
        self._index = lru_cache(32)(self._build_index)

    def ground(self, sentences: list[Sentence], candidates: list[Candidates], task: Task) -> list[Facts]:
        """The facts of each sentence."""
        index, facts = self._index(task.target), [Facts()] * len(sentences)
        # A user may teach what the screen takes for no fact.
        bar = EVERY_PAIR if task.lessons or task.vectors else PROMISING
        for some in chunks((n for n, found in enumerate(candidates) if len(found.pairs)), AT_ONCE):
            readings = self.encoder.read([(sentences[n], candidates[n]) for n in some], bar)
            read = {n: reading for n, reading in zip(some, readings, strict=True) if reading.ends}
            for n, its in zip(read, self._facts(list(read.values()), index, task), strict=True):
                facts[n] = its
        return facts

    def _build_index(self, target: str | Schema) -> RelationIndex:
        schema = resolve(target)
        embed = partial(embed_schema, schema, self.encoder)
        return RelationIndex(schema, self._cache.arrays(schema, embed) if self._cache else embed())

    def _facts(self, readings: list[Reading], index: RelationIndex, task: Task) -> list[Facts]:
        claims, least = [list(find_claims(reading)) for reading in readings], floor_of(task)
        weighed = zip(readings, gloss_scores(readings, index), claims, strict=True)
        findings = [list(trusted(self._findings(*each, index, least), each[0], least)) for each in weighed]
        chosen = [
            choose(reading.sentence, found, partial(is_doubtful, sentence=reading.sentence, task=task))
            for reading, found in zip(readings, findings, strict=True)
        ]
        return [_stated(*each, task) for each in zip(readings, chosen, strict=True)]

    def _findings(
        self, reading: Reading, glossed: dict[int, Reals], claims: list[Claim], index: RelationIndex, least: float
    ) -> Iterator[Finding]:
        yield from name_by_gloss(reading, glossed, index)
        yield from leave_open(reading)
        for claim in claims:
            odds = self.weights.combine(claim.logit, claim.relation.name, claim.methods, claim.mistyped)
            if (confidence := chance(odds)) >= least:
                yield from name_claim(reading, glossed, claim, confidence, index)


def _stated(reading: Reading, chosen: list[Finding], task: Task) -> Facts:
    vectors = vectors_of(reading) if task.lessons or task.vectors else None
    if vectors:
        chosen = with_taught(chosen, reading, vectors, task.lessons, floor_of(task))
    stated = [(finding, statement_of(reading, finding)) for finding in chosen]
    return Facts(
        statements=[statement for _, statement in stated if task.unasserted or not statement.frame.modality],
        types=_types([finding for finding, statement in stated if not statement.frame.modality]),
        vectors=vectors if task.vectors else None,
    )


def _types(findings: list[Finding]) -> dict[int, EntityType]:
    """The types that the facts give their ends."""
    return {end: read for finding in findings for end, read in finding.typed_ends()}
