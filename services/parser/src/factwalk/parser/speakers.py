"""Gathers who "I" and "we" may be, and what the ranker is told of each."""

import re
from bisect import bisect_left
from functools import cached_property
from heapq import nlargest

from factwalk.core.kinds import EntityType
from factwalk.parser.candidates import LEAST_FIT, Candidates
from factwalk.parser.chains import Chain
from factwalk.parser.cues import Traits, count, share, word_class
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import section
from factwalk.parser.ranker import Cues, Question
from factwalk.parser.tokens import Span
from factwalk.parser.turns import Turn, Turns

_INTRODUCTIONS = {type_: re.compile(source) for type_, source in section("patterns")["introductions"].items()}
_CHIEF, _BEFORE, _AFTER, _REACH, _NAMES = 2, 2, 1, 12, 6


class Speakers:
    """The voices of one document, once its third-person anaphors are resolved."""

    def __init__(self, discourse: Discourse, traits: Traits) -> None:
        self._discourse, self._tokens, self._traits = discourse, discourse.tokens, traits
        self.turns = Turns(discourse)
        self._standing: dict[EntityType, list[Chain]] = {}
        self._portraits: dict[tuple[Chain, EntityType], Cues] = {}

    def question(self, span: Span, turn: Turn) -> Question:
        """The cues of a first-person mention, and of each entity that it may be."""
        candidates, bodies = self._candidates(span, turn), self._bodies(turn.speaker)
        rows = [
            self._traits.entity(chain) + self._portrait(chain, span.type) + self._place(span, turn, chain, bodies, rank)
            for rank, chain in enumerate(candidates)
        ]
        return Question("speakers", span, candidates, self._own(span, turn), rows)

    def _candidates(self, span: Span, turn: Turn) -> Candidates:
        """The names around it, the nearest first; who speaks and for whom; and whom the whole text is by or about."""
        discourse, type_ = self._discourse, span.type
        at = bisect_left(discourse.name_heads, span.head)
        before, after = discourse.name_heads[max(at - _REACH, 0) : at][::-1], discourse.name_heads[at : at + _REACH]
        chains = self._fitting(before, type_)[:_BEFORE] + self._fitting(after, type_)[:_AFTER]
        chains += [turn.speaker] if turn.speaker and type_ == "PERSON" else []
        chains += [*self._bodies(turn.speaker)][:2] if type_ != "PERSON" else []
        chains = [chain for chain in chains + self._chief(type_) if type_ == "PERSON" or not self._is_person(chain)]
        return {chain: chain.mentions[0].head for chain in chains if chain.mentions}

    def _is_person(self, chain: Chain) -> bool:
        return chain.type == "PERSON" and bool(self._discourse.pronouns[chain])

    def _fitting(self, heads: list[int], type_: EntityType) -> list[Chain]:
        chains = dict.fromkeys(self._discourse.names[head][1] for head in heads)
        return [chain for chain in chains if _fit(chain, type_) > LEAST_FIT]

    def _chief(self, type_: EntityType) -> list[Chain]:
        """The topic, the most named, the first and last named, and those who introduce themselves."""
        if type_ not in self._standing:
            discourse = self._discourse
            chains = self._fitting(discourse.name_heads, type_)
            topics = [chain for chain in (discourse.topic, discourse.heading) if chain]
            introduced = [chain for chain in chains if self._is_introduced(chain, type_)][:2]
            most = nlargest(_CHIEF, chains, key=lambda chain: len(chain.names))
            last = self._fitting(discourse.name_heads[-3:], type_)
            self._standing[type_] = topics + introduced + most + chains[:1] + last[-1:]
        return self._standing[type_]

    def _is_introduced(self, chain: Chain, type_: EntityType) -> bool:
        """ "I am Ida Berg", "At Acme, we"."""
        tokens = self._tokens
        for name in chain.names[:_NAMES]:
            before = tokens.lower[max(name.first - 4, tokens.sentence(name.first).start) : name.first]
            if _INTRODUCTIONS[type_].search(" ".join([*before, "@", *tokens.lower[name.stop : name.stop + 2]])):
                return not self._discourse.quotations.around(name.head)
        return False

    def _bodies(self, speaker: Chain | None) -> dict[Chain, int]:
        """The bodies named beside a speaker, the nearest first, with how far after it each stands."""
        discourse = self._discourse
        found: dict[Chain, int] = {}
        for name in speaker.names[:2] if speaker else ():
            for head in self._tokens.sentence(name.head):
                if head in discourse.names and _fit(chain := discourse.names[head][1], "ORGANIZATION") > LEAST_FIT:
                    found.setdefault(chain, head - name.head)
        return dict(sorted(found.items(), key=lambda body: abs(body[1])))

    def _own(self, span: Span, turn: Turn) -> Cues:
        tokens, type_, counts = self._tokens, span.type, self._discourse.pronoun_counts
        block = tokens.block(span.head)
        asking, answering = "?" in tokens.words[block.stop - 2 : block.stop], tokens.word(block.start - 1) == "?"
        return (
            (type_, turn.kind, turn.speaker and turn.speaker.nameless),
            (type_, span.kind, tokens.deps[span.head]),
            (type_, tokens.lemmas[tokens.heads[span.head]]),
            (type_, tokens.tags[tokens.heads[span.head]]),
            (type_, asking, answering, self._is_interview),
            (type_, count(counts["speaker"]) // 2, count(counts["speakers"]) // 2),
            (type_, count(counts["male"] + counts["female"]) // 2, turn.kind == "text"),
            (type_, (heading := self._discourse.heading) and heading.type, turn.kind == "text"),
        )

    @cached_property
    def _is_interview(self) -> bool:
        return sum(self._tokens.word(start - 1) == "?" for start in self._tokens.blocks) > 1

    def _portrait(self, chain: Chain, type_: EntityType) -> Cues:
        """How the whole text speaks of it."""
        if (chain, type_) not in self._portraits:
            tokens, discourse, names = self._tokens, self._discourse, chain.names[:_NAMES] or chain.mentions[:1]
            first, last = names[0], (chain.names or names)[-1]
            pronouns = discourse.pronouns[chain]
            lines = [len(tokens.block(name.first)) - (name.stop - name.first) for name in (first, last)]
            subjects = sum(discourse.role(name.head)[0].endswith("subject") for name in names)
            self._portraits[chain, type_] = (
                (type_, self._is_introduced(chain, type_)),
                (type_, chain.type),
                (type_, share(_fit(chain, type_))),
                (type_, min(pronouns.count("male") + pronouns.count("female"), 2), "thing" in pronouns),
                (type_, min(subjects, 2), "nominal" in pronouns),
                (type_, tokens.word(first.first - 1) if lines[0] < 9 else word_class(tokens, first.first - 1)),
                (type_, word_class(tokens, first.stop)),
                (type_, min(count(lines[0]), 7) // 2, min(bisect_left(tokens.blocks, first.stop), 4)),
                (type_, lines[1] < 9, len(tokens.words) - last.stop < 16),
                (type_, discourse.role(first.head)[0], tokens.child(first.head, "appos") is not None),
                (type_, tokens.lemmas[tokens.heads[tokens.heads[first.head]]]),
            )
        return self._portraits[chain, type_]

    def _place(self, span: Span, turn: Turn, chain: Chain, bodies: dict[Chain, int], rank: int) -> Cues:
        """How it stands to this mention, and to whoever speaks here."""
        tokens, type_, heads = self._tokens, span.type, self._discourse.history.get(chain, [])
        at, now = bisect_left(heads, span.head), tokens.sentence_of[span.head]
        before, after = heads[at - 1] if at else None, heads[at] if at < len(heads) else None
        near = [head for head in (before, after) if head is not None]
        topic = chain in (self._discourse.topic, self._discourse.heading)
        return (
            (type_, turn.kind, chain is turn.speaker, turn.speaker is None),
            share(turn.certainty) if chain is turn.speaker else None,
            (type_, min([*bodies].index(chain), 2), bodies[chain] > 0, abs(bodies[chain]) < 9)
            if chain in bodies
            else None,
            (type_, turn.kind == "text", topic, bool(bodies)),
            (type_, turn.kind == "text", chain is self._discourse.heading, self._discourse.heading is None),
            (type_, turn.kind == "text", min(rank, 3)),
            None if before is None else (turn.kind == "text", min(now - tokens.sentence_of[before], 4)),
            None if after is None else (turn.kind == "text", min(tokens.sentence_of[after] - now, 3)),
            None if before is None else (turn.kind == "text", self._discourse.role(before)[0]),
            (type_, turn.kind == "text", any(head in (turn.extent or tokens.sentence(span.head)) for head in near)),
            (type_, after is not None and after in tokens.block(span.head) and len(tokens.sentence(after)) < 12),
        )


def _fit(chain: Chain, type_: EntityType) -> float:
    return chain.chance(type_) + (type_ != "PERSON") * (chain.chance("FACILITY") + chain.chance("PRODUCT") / 2)
