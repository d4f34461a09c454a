"""The grounder of the default method."""

from functools import lru_cache, partial
from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict

from factwalk.core.candidates import Candidates, Frame
from factwalk.core.facts import Facts, Statement, context_of, phrase_of
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Sentence
from factwalk.core.result import Qualifiers
from factwalk.core.schema import Schema
from factwalk.core.schema_files import resolve
from factwalk.core.stages import Task
from factwalk.grounder.learned.choosing import choose
from factwalk.grounder.learned.claims import ALIAS, confidence_of, find_claims
from factwalk.grounder.learned.describing import gloss_scores, name_by_gloss
from factwalk.grounder.learned.embedding import embed_schema
from factwalk.grounder.learned.encoder import SHIPPED, Encoder, Reading, Reals
from factwalk.grounder.learned.index import RelationIndex
from factwalk.grounder.learned.naming import Finding, leave_open, name_claim
from factwalk.grounder.learned.rows import FORMER, UNASSERTED
from factwalk.grounder.learned.taught import vectors_of, with_taught
from factwalk.grounder.learned.thresholds import floor_of, is_doubtful
from factwalk.grounder.learned.votes import Weights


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
        index = self._index(task.target)
        return [
            self._facts(sentence, pairs, index, task) if len(pairs.pairs) else Facts()
            for sentence, pairs in zip(sentences, candidates, strict=True)
        ]

    def _build_index(self, target: str | Schema) -> RelationIndex:
        schema = resolve(target)
        embed = partial(embed_schema, schema, self.encoder)
        return RelationIndex(schema, self._cache.arrays(schema, embed) if self._cache else embed())

    def _facts(self, sentence: Sentence, candidates: Candidates, index: RelationIndex, task: Task) -> Facts:
        reading, least = self.encoder.read(sentence, candidates), floor_of(task)
        glossed = gloss_scores(sentence, candidates, reading, index)
        findings = [*name_by_gloss(sentence, candidates, reading, glossed, index)]
        findings += leave_open(sentence, candidates, reading)
        for claim in find_claims(sentence, candidates, reading):
            odds = self.weights.combine(claim.logit, claim.relation.name, claim.methods, claim.mistyped)
            if (confidence := confidence_of(odds)) >= least:
                findings += name_claim(sentence, glossed, claim, confidence, index)
        likely = (finding for finding in findings if finding.confidence >= least)
        chosen = choose(sentence, likely, partial(is_doubtful, sentence=sentence, task=task))
        vectors = vectors_of(sentence, candidates, reading) if task.lessons or task.vectors else None
        if vectors:
            chosen = with_taught(chosen, sentence, candidates, vectors, task.lessons, least)
        stated = [(finding, _statement(sentence, candidates, reading, finding)) for finding in chosen]
        return Facts(
            statements=[statement for _, statement in stated if task.unasserted or not statement.frame.modality],
            types=_types([finding for finding, statement in stated if not statement.frame.modality]),
            vectors=vectors if task.vectors else None,
        )


def _statement(sentence: Sentence, candidates: Candidates, reading: Reading, finding: Finding) -> Statement:
    row, relation = finding.pair % len(candidates.pairs), finding.relation
    symmetric = relation is not None and relation.symmetric
    subject, object_ = candidates.pairs[row].tolist() if symmetric else (finding.subject, finding.object)
    return Statement(
        subject=subject,
        object=object_,
        relation=relation.name if relation else None,
        confidence=max(round(finding.confidence, 3), 0.001),
        phrase=phrase_of(sentence, candidates, row),
        context=context_of(sentence, candidates, row),
        methods=finding.methods,
        frame=_frame(candidates.frames.get(row), reading.logits[finding.pair], finding),
        symmetric=symmetric,
        quoted=finding.trained is not None and finding.trained.name == ALIAS,
    )


def _frame(found: Frame | None, logits: Reals, finding: Finding) -> Frame:
    """The extractor's frame, with what the encoder saw and its rules missed, less what does not fit the relation."""
    modality = (found.modality if found else None) or ("supposed" if logits[UNASSERTED] > 0 else None)
    qualifiers = found.qualifiers if found else Qualifiers()
    time = finding.trained.time if finding.trained else None
    if time == "period" and logits[FORMER] > 0.5:
        qualifiers = qualifiers.model_copy(update={"former": True})
    elif found and time in ("moment", ""):
        qualifiers = Qualifiers(at=qualifiers.at if time else None, said_by=qualifiers.said_by)
    return Frame(modality=modality, qualifiers=qualifiers)


def _types(findings: list[Finding]) -> dict[int, EntityType]:
    """The types that the facts give their ends."""
    return {end: read for finding in findings for end, read in finding.typed_ends()}
