"""Reads `rules.toml` and applies one rule to its premises, whether they are of one document or of many."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from factwalk.core.result import Argument, Evidence, Qualifiers, Span
from factwalk.kb import dates
from factwalk.kb.lexicon import LESSER_TITLES, TOP_TITLES
from factwalk.kb.names import name_key
from factwalk.kb.vocabulary import implied, reverse

INVERSE, GAZETTEER, WIDER_PLACE, ASSUMED = "inverse", "gazetteer", "city-state-country", "setting"
"""The rules whose knowledge lies in a schema, the gazetteer or learned weights."""
MOST_PAIRS = 1024
"""An entity that joins more pairs of premises than this is a hub, and rules don't pass through it."""
UNQUALIFIED = Qualifiers()

_FILE = tomllib.loads(files("factwalk.kb").joinpath("rules.toml").read_text("utf-8"))
BOUNDS: dict[str, list[float]] = _FILE["bounds"]
SETTING, SCHEMAS = _FILE["setting"], _FILE["schemas"]
LIFESPANS: list[tuple[str, str, int]] = [tuple(span) for span in _FILE["lifespans"].values()]


class Step(NamedTuple):
    """A relation, walked from either of its ends."""

    source: Argument
    target: Argument
    id: str
    confidence: float
    qualifiers: Qualifiers
    evidence: Sequence[Evidence] = ()

    def readings(self, meaning: str) -> Iterator[tuple[str, "Step"]]:
        """The step under each meaning that it implies, forwards and backwards."""
        back = Step(self.target, self.source, *self[2:])
        for each in sorted(implied(meaning)):
            if each in PREMISES:
                yield each, self
            if reverse(each) in PREMISES:
                yield reverse(each), back


class Conclusion(NamedTuple):
    """What a rule gives, before it has a name in a schema."""

    subject: Argument
    meaning: str
    object: Argument
    confidence: float
    qualifiers: Qualifiers
    rule: str
    premises: list[str]


Ends = tuple[Argument, Argument, float]
"""A computed subject and object, and how likely they are."""


class Rule(NamedTuple):
    """One alternative of a rule in `rules.toml`."""

    name: str
    steps: tuple[str, ...]
    then: str
    confidence: float
    kinds: tuple[frozenset[str], ...]
    """What A, B and C must be."""
    compute: Callable[[Step, Step], Ends | None] | None
    across: bool
    thorough: bool

    def conclude(self, steps: Sequence[Step], levels: Mapping[str | None, str]) -> Conclusion | None:
        """The conclusion from one step, or from two that meet."""
        first, last = steps[0], steps[-1]
        for end, kinds in zip((first.source, first.target, last.target), self.kinds, strict=True):
            if kinds and end.type not in kinds and levels.get(end.id) not in kinds:
                return None
        ends = self.compute(first, last) if self.compute else (first.source, last.target, 1.0)
        qualifiers = self._qualifiers(steps)
        if ends is None or qualifiers is None or ends[0].id == ends[1].id:
            return None
        confidence = self.confidence * ends[2] * first.confidence * (last.confidence if len(steps) > 1 else 1)
        return Conclusion(ends[0], self.then, ends[1], confidence, qualifiers, self.name, [step.id for step in steps])

    def _qualifiers(self, steps: Sequence[Step]) -> Qualifiers | None:
        """A restatement holds when its premise does. Nothing follows from a chain through what has ended."""
        each = [step.qualifiers for step in steps]
        if len(each) == 1:
            return each[0]
        if self.compute is _top_title:
            return each[0] if each[1] == UNQUALIFIED else each[1]
        if any(qualifiers.former or qualifiers.until for qualifiers in each):
            return None
        speaker = each[0].said_by or each[1].said_by
        return Qualifiers(said_by=speaker) if speaker else UNQUALIFIED


def _age(birth: Step, death: Step) -> Ends | None:
    age = dates.age_at(birth.source.value, death.target.value)
    if age is None or not BOUNDS["age"][0] <= age <= BOUNDS["age"][1]:
        return None
    return death.source, Argument(name=str(age), type="NUMBER", value=str(age)), 1.0


def _birth_year(death: Step, age: Step) -> Ends | None:
    """An age at death leaves two years of birth. The later in the year the death, the likelier the second."""
    died, years = dates.parts(death.source.value), age.target.value or ""
    if len(died) < 2 or not years.isdecimal() or not _at_death(death, age):
        return None
    passed = dates.share_of_year(death.source.value)
    year = f"{died[0] - int(years) - (passed < 0.5):04}"
    return age.source, Argument(name=year, type="DATE", value=year), max(passed, 1 - passed)


def _at_death(death: Step, age: Step) -> bool:
    """Whether an age is given with the death, or just after it: "He died on Monday. He was 78."."""
    after = ((a.start - d.end, a.phrase) for d in death.evidence[:8] for a in age.evidence[:8])
    return any(_same_sentence(death, age)) or any(0 <= gap <= 4 and "was" in phrase.split() for gap, phrase in after)


def _top_title(title: Step, employer: Step) -> Ends | None:
    """A title counts only beside the organization's name: "president of Calder", "Calder's president"."""
    name = name_key(title.source.name)
    if not any(f" {name}".endswith(f" {top}") for top in TOP_TITLES) or LESSER_TITLES & set(name.split()):
        return None
    beside = any(_adjacent(one.object, other.object) for one, other in _same_sentence(title, employer))
    return (employer.target, employer.source, 1.0) if beside else None


def _same_sentence(first: Step, second: Step) -> Iterator[tuple[Evidence, Evidence]]:
    by_start = {evidence.start: evidence for evidence in second.evidence}
    return ((evidence, by_start[evidence.start]) for evidence in first.evidence if evidence.start in by_start)


def _adjacent(first: Span, second: Span) -> bool:
    return max(first.start, second.start) - min(first.end, second.end) <= len(" of the ")


_FUNCTIONS = {"age": _age, "birth_year": _birth_year, "top_title": _top_title}
RULES = [
    Rule(
        name,
        tuple(steps),
        rule["then"],
        rule["confidence"],
        tuple(frozenset(rule.get(end, ())) for end in "abc"),
        _FUNCTIONS[rule["compute"]] if "compute" in rule else None,
        rule.get("across", False),
        rule.get("thorough", False),
    )
    for name, rule in _FILE["rules"].items()
    for steps in rule["if"]
]
PREMISES = frozenset(step for rule in RULES for step in rule.steps)
RULES_ACROSS = [rule for rule in RULES if rule.across]
RULE_CONFIDENCE = {rule.name: rule.confidence for rule in RULES}


def rules_for(schema: str) -> list[Rule]:
    """The rules that apply in a schema."""
    return [rule for rule in RULES if not rule.thorough or schema in SCHEMAS["thorough"]]


def least_confidence(schema: str) -> float:
    """Of a conclusion, unless the caller asks for another."""
    least: dict[str, float] = SCHEMAS["least_confidence"]
    return least.get(schema, least["default"])


@cache
def is_premise_across(meaning: str) -> bool:
    """Whether a rule across documents takes a relation with this meaning."""
    steps = {step for rule in RULES_ACROSS for step in rule.steps}
    return any(each in steps or reverse(each) in steps for each in implied(meaning))
