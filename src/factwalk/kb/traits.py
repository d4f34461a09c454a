"""What one document says of an entity that may tell it from a namesake, or show two documents to mean the same one."""

import datetime
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from factwalk.core.result import Argument, Entity, Relation
from factwalk.kb import dates
from factwalk.kb.lexicon import PRESENT_VERBS, fields_of, is_occupation
from factwalk.kb.names import name_key, split_name
from factwalk.kb.vocabulary import implied

BONDS = {
    "PERSON": ("affiliation", "^founder", "spouse", "parent", "^parent", "educated_at"),
    "ORGANIZATION": ("founder", "leader", "parent_organization"),
}
"""Namesakes seldom share the other end of these. The first that an entity has is its bond."""
BOND_MARKS = 64
"""A bond is kept as one of so many marks, so that a much-named entity still has few signatures."""
ORIGINS = {"PERSON": ("birth_place",), "ORGANIZATION": ("headquarters", "founding_place")}
IN_LIFE = ("affiliation", "residence", "spouse", "educated_at", "position")
PRESENT = 1990, 9999
"""The years in which a document with no date may have been written."""

Meant = tuple[str, Relation]
"""A stated relation, and what it means. With `^`, the entity is its object."""


def path_of(entity: Entity | Argument) -> list[str]:
    """A place's key and those of its containers, from the country down."""
    within = entity.within if isinstance(entity, Entity) else []
    return [name_key(name) for name in (*reversed(within), (entity.value or entity.name).partition(",")[0])]


class Traits:
    """Reads one entity's relations, the surest first."""

    def __init__(self, entity: Entity, about: Sequence[Meant], others: Mapping[str, Entity]) -> None:
        self.entity, self.others = entity, others
        self.relations: dict[str, list[Relation]] = defaultdict(list)
        for meaning, relation in sorted(about, key=lambda meant: -meant[1].confidence):
            for each in implied(meaning):
                self.relations[each].append(relation)

    def ends(self, *meanings: str) -> Iterator[Argument]:
        """The other ends of its relations that have these meanings."""
        for relation in (relation for meaning in meanings for relation in self.relations.get(meaning, ())):
            yield relation.object if relation.subject.id == self.entity.id else relation.subject

    def of_signature(self, written: datetime.date | None) -> tuple[Any, ...]:
        """The fields of a signature from `start` on."""
        start, end = self._year("birth_date", "founding_date", "release_date"), self._year("death_date")
        titles = [name_key(title.name).rpartition(" ")[2] for title in self.ends("occupation")]
        roles = list(dict.fromkeys([*self.entity.roles, *filter(is_occupation, titles)]))
        origin, is_person = self._origin(), self.entity.type == "PERSON"
        telling = sorted(roles[:2]) if start is not None or end is not None or origin else []
        alive = self._alive(written) if is_person and end is None else ()
        return start, end, origin, sorted(fields_of(roles)) if is_person else [], telling, self._bond(), alive

    def _entities(self, *meanings: str) -> Iterator[Entity]:
        return (self.others[end.id] for end in self.ends(*meanings) if end.id)

    def _year(self, *meanings: str) -> int | None:
        return next((dates.year(end.value) for end in self.ends(*meanings)), None)

    def _origin(self) -> list[str]:
        """A company moves between towns, so only its country counts."""
        places = list(self._entities(*ORIGINS.get(self.entity.type, ())))
        if self.entity.type == "ORGANIZATION":
            return next((path_of(place)[:1] for place in places if place.place or place.within), [])
        return max(map(path_of, places), key=len, default=path_of(self.entity)[:-1])

    def _bond(self) -> int | None:
        for end in self._entities(*BONDS.get(self.entity.type, ())):
            if any(mention.kind == "name" for mention in end.mentions):
                return zlib.crc32(split_name(end.name, end.type == "PERSON")[0].encode()) % BOND_MARKS
        return None

    def _alive(self, written: datetime.date | None) -> Sequence[int]:
        """A decade in which a person lived: that of a dated job or marriage, or of a document in the present tense."""
        relations = [relation for meaning in IN_LIFE for relation in self.relations.get(meaning, ())]
        years = [year for r in relations if (year := dates.year(r.qualifiers.from_ or r.qualifiers.at))]
        phrases = (e.phrase for r in relations if not r.qualifiers.former for e in r.evidence)
        if not years and any(phrase.partition(" ")[0].lower() in PRESENT_VERBS for phrase in phrases):
            if not written:
                return PRESENT
            years = [written.year]
        return (max(years) // 10 * 10, max(years) // 10 * 10 + 9) if years else ()
