"""Inference across documents: one step from two stated facts that meet at a cluster."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product

from factwalk.core.result import Argument, Qualifiers
from factwalk.kb.claims import INFERRED, Claim, form_of
from factwalk.kb.combination import BEST, Combined, read_combined
from factwalk.kb.database import Writing
from factwalk.kb.facts import Fact, Touched
from factwalk.kb.ledger import read_task
from factwalk.kb.rules import UNQUALIFIED, Conclusion, Step, least_confidence, rules_for
from factwalk.kb.tables import clusters, derivations, facts
from factwalk.kb.transaction import dump
from factwalk.kb.vocabulary import Vocabulary, vocabulary_of

MOST_PREMISES = 32
"""Rules don't pass through a cluster that more such facts than this lead to, or lead from."""

Premise = tuple[Fact, Combined]


def vias_of(written: Iterable[tuple[Fact, Fact]]) -> set[str]:
    """The clusters at which the premises have changed."""
    changed = (pair for pair in written if (pair[0].from_via or pair[1].from_via) and pair[0][:-1] != pair[1][:-1])
    return {via for pair in changed for fact in pair for via in (fact.from_via, fact.to_via) if via}


def derive(tx: Writing, vias: Collection[str], touched: Touched) -> None:
    """Writes anew what follows at these clusters, and notes the facts that this touches."""
    now: dict[tuple[str, str], str] = {}
    premises = _premises(tx, vias)
    ends = {end for group in premises.values() for fact, _ in group for end in (fact.from_via, fact.to_via) if end}
    types = dict(tx.rows(clusters.c.id, ends, clusters.c.id, clusters.c.type))
    for (via, _), group in premises.items():
        task = group[0][1].task
        conclusions = sorted(_conclusions(via, group, types), key=lambda found: (-found.confidence, found.premises))
        for conclusion in conclusions:
            for claim in _claims(conclusion, task, vocabulary_of(read_task(tx, task).target)):
                same = {claim.subject: claim.subject, claim.object or "": claim.object or ""}
                now.setdefault((via, fact := claim.fact(same)), dump(claim))
                touched.ends[fact] = claim.ends(same)
    before = {(via, fact): claim for via, fact, claim in tx.rows(derivations.c.via, vias)}
    gone, come = before.items() - now.items(), now.items() - before.items()
    tx.remove(derivations, [key for key, _ in gone])
    tx.insert(derivations, [(*key, claim) for key, claim in come])
    touched.support.update({fact: 0 for (_, fact), _ in gone | come})


def _premises(tx: Writing, vias: Collection[str]) -> dict[tuple[str, str | None], list[Premise]]:
    """By cluster and schema, the winning facts that meet there, if two or more do."""
    meeting = defaultdict(list)
    for column in (facts.c.from_via, facts.c.to_via):
        found = defaultdict(list)
        for row in tx.first(MOST_PREMISES + 1, column, vias):
            found[getattr(row, column.name)].append(row)
        for via, rows in found.items():
            for fact in map(Fact._make, rows) if len(rows) <= MOST_PREMISES else ():
                if fact.standing == BEST:
                    meeting[via, fact.schema].append(fact)
    groups = ((key, sorted(group)) for key, group in meeting.items() if len(group) > 1)
    return {key: [(fact, read_combined(fact.combined)) for fact in group] for key, group in groups}


def _conclusions(via: str, group: Sequence[Premise], types: dict[str, str]) -> Iterator[Conclusion]:
    arriving: dict[str, list[Step]] = defaultdict(list)
    leaving: dict[str, list[Step]] = defaultdict(list)
    for fact, own in group:
        literal = own.form.literal
        subject = Argument(id=fact.subject, name="", type=types[fact.subject or ""])
        object_ = as_argument(literal) if literal else Argument(id=fact.object, name="", type=types[fact.object or ""])
        qualifiers = Qualifiers(**own.qualifiers) if own.qualifiers else UNQUALIFIED
        for meaning, step in Step(subject, object_, fact.id, fact.confidence, qualifiers).readings(
            own.form.premise or ""
        ):
            (arriving if step.target.id == via else leaving)[meaning].append(step)
    schema = group[0][1].form.schema
    for rule in (rule for rule in rules_for(schema) if rule.across):
        for steps in product(arriving.get(rule.steps[0], ()), leaving.get(rule.steps[1], ())):
            if (conclusion := rule.conclude(steps, {})) and conclusion.confidence >= least_confidence(schema):
                yield conclusion


def as_argument(literal: Sequence[str | None]) -> Argument:
    """A form's literal."""
    return Argument.model_validate(dict(zip(("name", "type", "value"), literal, strict=True)))


def _claims(conclusion: Conclusion, task: str, vocabulary: Vocabulary) -> Iterator[Claim]:
    """A conclusion under its name in the schema, and under its inverse's."""
    ends = conclusion.subject, conclusion.object
    if named := vocabulary.name_for(conclusion.meaning, ends[0].type, ends[1].type):
        subject, object_ = reversed(ends) if named[1] else ends
        inverse = vocabulary.inverse(named[0].name, subject.type, object_.type)
        for name, first, second in ((named[0].name, subject, object_), (inverse, object_, subject)):
            if name:
                form = form_of(name, first, second, vocabulary, {})
                grounds = INFERRED, round(conclusion.confidence, 4), conclusion.qualifiers.model_dump()
                yield Claim(
                    first.id or "", second.id, form, task, *grounds, "", 0, conclusion.rule, conclusion.premises
                )
