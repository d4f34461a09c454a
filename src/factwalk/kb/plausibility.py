"""Post-processing (OpenKN 7): takes out of a result the relations that cannot be true."""

import datetime
import math
from collections.abc import Iterator

from factwalk.core.result import Relation
from factwalk.kb import dates
from factwalk.kb.rules import BOUNDS, LIFESPANS
from factwalk.kb.vocabulary import Vocabulary, fits

_HAVE_HAPPENED = {meaning for first, last, _ in LIFESPANS for meaning in (first, last)}
_LONGEST_TERM = 8


def plausible(relations: list[Relation], vocabulary: Vocabulary, written: datetime.date | None) -> list[Relation]:
    """The relations whose ends have the right types, whose values are possible, and whose dates are in order."""
    meant = [(r, vocabulary.meaning(r.relation, r.subject.type, r.object.type)) for r in relations]
    kept = [(r, meaning) for r, meaning in meant if _typed(r, vocabulary) and _possible(r, meaning, written)]
    out_of_order = {*_out_of_order(kept), *_terms(kept)}
    return [relation for relation, _ in kept if relation.id not in out_of_order]


def _typed(relation: Relation, vocabulary: Vocabulary) -> bool:
    declared = vocabulary.relations.get(relation.relation)
    return relation.subject.id != relation.object.id and (
        declared is None or fits(declared, relation.subject.type, relation.object.type)
    )


def _possible(relation: Relation, meaning: str | None, written: datetime.date | None) -> bool:
    value = relation.object.value
    if relation.object.type == "DATE" and value and meaning in _HAVE_HAPPENED and written:
        return dates.compare(value, written.isoformat()) <= 0
    if relation.object.type == "NUMBER" and value and meaning in BOUNDS:
        least, most = BOUNDS[meaning]
        return least <= number(value) <= most
    return True


def number(value: str | None) -> float:
    """A literal's value; NaN, which lies within no bounds, if it is no number."""
    try:
        return float(value or "")
    except ValueError:
        return math.nan


def _out_of_order(meant: list[tuple[Relation, str | None]]) -> Iterator[str]:
    """Of a beginning and an end that cannot both be true, such as a death before the birth, the less sure."""
    dated = sorted((pair for pair in meant if dates.parts(pair[0].object.value)), key=lambda pair: pair[0].confidence)
    surest = {(relation.subject.id, meaning): relation for relation, meaning in dated}
    for relation, meaning in dated:
        for first, last, years in LIFESPANS:
            other = surest.get((relation.subject.id, last if meaning == first else first))
            if other and meaning in (first, last) and other.confidence > relation.confidence:
                start, end = (
                    r.object.value or "" for r in ((relation, other) if meaning == first else (other, relation))
                )
                if dates.compare(start, end) > 0 or dates.parts(end)[0] - dates.parts(start)[0] > years:
                    yield relation.id


def _terms(meant: list[tuple[Relation, str | None]]) -> Iterator[str]:
    """Two bare years so close, as in "Ida Berg (1975-1977)", are far more often a term or a role than a life."""
    years = [(r, meaning) for r, meaning in meant if len(dates.parts(r.object.value)) == 1]
    births = {birth.subject.id: birth for birth, meaning in years if meaning == "birth_date"}
    for death, meaning in years:
        if meaning == "death_date" and (birth := births.get(death.subject.id)):
            together = 0 <= death.evidence[0].object.start - birth.evidence[0].object.end <= len(" - ")
            if together and dates.parts(death.object.value)[0] - dates.parts(birth.object.value)[0] <= _LONGEST_TERM:
                yield from (birth.id, death.id)
