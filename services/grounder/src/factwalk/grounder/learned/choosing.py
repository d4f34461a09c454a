"""Chooses among a sentence's findings, so that each fact is stated once and no two contradict each other."""

from collections.abc import Callable, Iterable

from factwalk.core.parse import Mention, Sentence
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import implied


def choose(
    sentence: Sentence, findings: Iterable[Finding], doubtful: Callable[[Finding], bool] = lambda _: False
) -> list[Finding]:
    """Trained relations come before glossed ones and those before open ones; within each, the surest first.

    A doubtful finding is not chosen, but still keeps its pair from being named in a worse way.
    """
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda each: (not each.trained, not each.relation, -each.confidence)):
        if not any(_excludes(earlier, finding, sentence.mentions) for earlier in kept):
            kept.append(finding)
    kept = [finding for finding in kept if not doubtful(finding)]
    chosen = [finding for finding in kept if not any(_refines(other, finding, sentence.mentions) for other in kept)]
    return sorted(chosen, key=lambda finding: (finding.subject, finding.object))


def _same(a: Mention, b: Mention) -> bool:
    return a is b or (a.entity is not None and a.entity == b.entity)


def _overlap(a: Mention, b: Mention) -> bool:
    return _same(a, b) or (a.first < b.stop and b.first < a.stop)


def _excludes(kept: Finding, new: Finding, mentions: list[Mention]) -> bool:
    if _retypes(kept, new, mentions):
        return True
    if kept.trained and new.trained and kept.relation is not new.relation:
        return False
    subject, object_, new_subject, new_object = (mentions[n] for f in (kept, new) for n in (f.subject, f.object))
    if _same(subject, new_object) and _same(object_, new_subject):
        return True
    if _same(subject, new_subject) and subject.entity == object_.entity:
        return object_ is new_object
    if _same(subject, new_subject) and _overlap(object_, new_object):
        return True
    one_date = kept.relation is new.relation and kept.relation is not None and kept.relation.single_valued
    return one_date and object_.type == "DATE" and _same(subject, new_subject)


def _retypes(kept: Finding, new: Finding, mentions: list[Mention]) -> bool:
    """Whoever is surely married is not, less surely, also founded."""
    return any(
        read != mentions[end].type and read != kept_read and _same(mentions[end], mentions[kept_end])
        for end, read in new.typed_ends()
        for kept_end, kept_read in kept.typed_ends()
    )


def _refines(other: Finding, finding: Finding, mentions: list[Mention]) -> bool:
    """A chief executive is not also listed as a key person."""
    return (
        other.trained is not None
        and finding.trained is not None
        and (finding.trained.name, False) in implied(other.trained.name)[1:]
        and other.relation is not finding.relation
        and _same(mentions[other.subject], mentions[finding.subject])
        and _same(mentions[other.object], mentions[finding.object])
    )
