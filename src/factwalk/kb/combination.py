"""Combines the claims for one fact, and settles between the facts that compete (OpenKN 4.5)."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import from_json

from factwalk.kb.claims import INFERRED, Claim, Form
from factwalk.kb.copies import are_copies
from factwalk.kb.periods import PAST, Period, concurrent, in_succession, periods_of
from factwalk.kb.rules import ASSUMED, GAZETTEER, RULE_CONFIDENCE

BEST, RIVAL, ABSORBED, VOID, GONE = "best", "rival", "absorbed", "void", "gone"
"""A fact's standing. It is void when both its ends have become one cluster."""
CONFIRMED, REJECTED = "confirmed", "rejected"
"""A user's verdict on it. The second is a standing too."""
SUREST = 0.9999
COPIES_VOTE = 0.1
"""What all further copies of a story add to a value's votes: enough to break a tie."""


class Combined(NamedTuple):
    """What a fact's own claims come to, before it meets its rivals."""

    form: Form
    task: str
    stated: bool
    unfounded: bool
    """All that it was inferred from has lost to rivals."""
    sources: Mapping[str, float]
    """The documents that count, each with its confidence."""
    copied: bool
    qualifiers: dict[str, Any]
    periods: Sequence[Period]
    year: str
    rule: str | None
    premises: Sequence[str]
    verdict: Any = None


def read_combined(stored: str) -> Combined:
    """From its JSON."""
    form, *rest = from_json(stored)
    return Combined(Form(*form), *rest)


def combine(claims: Sequence[tuple[str, Claim]], sketches: Mapping[str, bytes], unfounded: bool) -> Combined:
    """A fact from its best claims, each with its document. What is stated leaves what is inferred out of account."""
    best = claims[0][1]
    if best.basis != INFERRED:
        claims = [pair for pair in claims if pair[1].basis != INFERRED]
    each = [claim.qualifiers for _, claim in claims]
    periods = periods_of(each, best.form.time)
    sources = _independent(claims, sketches)
    year = min((claim.year for _, claim in claims if claim.year), default="") if best.form.single else ""
    copied = len({document for document, _ in claims}) > len(sources)
    qualifiers = _qualifiers(each, periods) if any(each) else {}
    stated = best.basis != INFERRED
    return Combined(
        best.form, best.task, stated, unfounded, sources, copied, qualifiers, periods, year, best.rule, best.premises
    )


def _independent(claims: Sequence[tuple[str, Claim]], sketches: Mapping[str, bytes]) -> dict[str, float]:
    """One document of each story."""
    if len(claims) == 1:
        return {claims[0][0]: claims[0][1].confidence}
    copies = are_copies([sketches[document] for document, _ in claims]).tolist()
    sentences = [claim.sentence for _, claim in claims]
    return {
        document: claim.confidence
        for index, (document, claim) in enumerate(claims)
        if True not in copies[index][:index] and not (claim.sentence and claim.sentence in sentences[:index])
    }


def _qualifiers(each: Sequence[Mapping[str, Any]], periods: Sequence[Period]) -> dict[str, Any]:
    """The surest statement's value of each, but the dates of the latest period. Said in any own voice, no speaker."""
    merged = {name: value for qualifiers in reversed(each) for name, value in qualifiers.items()}
    if len(periods) > 1:
        latest = {"from": periods[-1][0], "until": periods[-1][1]}
        merged = {name: latest.get(name, value) for name, value in merged.items() if latest.get(name) not in ("", PAST)}
    if not all("said_by" in qualifiers for qualifiers in each):
        merged.pop("said_by", None)
    return merged


def confidence_of(confidences: Iterable[float], own: Combined) -> float:
    """The chance that any of independent sources is right. No number of them makes a rule surer than it is."""
    first, *others = confidences
    if own.verdict == CONFIRMED:
        return 1.0
    if not others:
        return first
    if own.rule in (GAZETTEER, ASSUMED):
        return max(first, *others)
    doubt = (1 - first) * math.prod(1 - confidence for confidence in others)
    return max(first, *others, round(min(1 - doubt, SUREST, RULE_CONFIDENCE.get(own.rule or "", 1)), 4))


@dataclass(slots=True)
class Contender:
    """A fact in its slot. `settle` fills in all after `combined`."""

    id: str
    value: str
    combined: Combined
    standing: str = BEST
    absorber: str | None = None
    sources: Mapping[str, float] | None = None
    held: Sequence[Period] = ()

    def precedence(self) -> tuple[bool, bool, bool, float, str]:
        """The confirmed, then the stated, then by the votes of independent documents, then by content."""
        votes = math.fsum((self.sources or self.combined.sources).values()) + COPIES_VOTE * self.combined.copied
        own = self.combined
        return own.verdict != CONFIRMED, not own.stated, own.unfounded, -votes, self.value

    @property
    def periods(self) -> Sequence[Period]:
        """When it held. A value that can change, given with no date, dates from its first document."""
        own = self.combined
        return own.periods or ([[own.year, ""]] if own.year and own.form.time else [])


def settle(slot: Sequence[Contender]) -> None:
    """A precise value absorbs the vaguer ones that agree with it. Of single values that held at once, the best wins."""
    ranked = sorted(slot, key=Contender.precedence)
    _absorb(ranked)
    winners: list[Contender] = []
    for fact in sorted((fact for fact in ranked if not fact.absorber), key=Contender.precedence):
        beaten = fact.combined.form.single and any(concurrent(fact.periods, other.periods) for other in winners)
        if beaten or fact.combined.unfounded:
            fact.standing = RIVAL
        else:
            winners.append(fact)
    for fact in winners if len(winners) > 1 and winners[0].combined.form.single else ():
        fact.held = in_succession(fact.periods, [p for other in winners if other is not fact for p in other.periods])


def _absorb(ranked: Sequence[Contender]) -> None:
    """The most precise first, so that a year goes to the day that has absorbed the month."""
    within: dict[tuple[int | str, ...], list[Contender]] = {}
    for fact in sorted(ranked, key=lambda fact: -len(fact.combined.form.path)):
        path, own = tuple(fact.combined.form.path), fact.combined
        finer = [
            f for f in within.get(path, ()) if f.combined.stated >= own.stated and concurrent(f.periods, fact.periods)
        ]
        if finer:
            precise = min(finer, key=Contender.precedence)
            fact.standing, fact.absorber = ABSORBED, precise.id
            if own.stated == precise.combined.stated and not own.unfounded:
                precise.sources = {**own.sources, **(precise.sources or precise.combined.sources)}
        elif not own.unfounded:
            for length in range(1, len(path)):
                within.setdefault(path[:length], []).append(fact)
