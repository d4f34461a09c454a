"""What clustering knows of an entity. Entities of different documents that agree in all of it count as one point."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from factwalk.core.ids import content_id
from factwalk.core.kinds import EntityType
from factwalk.core.result import Argument, Entity, Relation
from factwalk.kb import dates
from factwalk.kb.context import names_of
from factwalk.kb.known_entities import WIKIDATA, is_common_name
from factwalk.kb.lexicon import EXCLUSIVE_FIELDS, GENERATIONS, GENERIC_WORDS, fields_of, is_occupation
from factwalk.kb.names import is_acronym, name_key, split_name
from factwalk.kb.vocabulary import implied

_FAMILIES = {"LOCATION": "GPE", "FACILITY": "ORGANIZATION", "PRODUCT": "WORK"}
"""Types that a tagger confuses from one document to the next."""
_LONGEST_NAME = 1000

Meant = tuple[str, Relation]
"""A stated relation, and what it means."""


class Signature(NamedTuple):
    """It leaves out whatever varies from one document to the next, so that a much-named entity has few of them."""

    name: str
    type: EntityType
    aliases: Sequence[str] = ()
    links: Sequence[str] = ()
    identity: str = ""
    """What settles its cluster at once: a link, a user's split, or its own id if no other document can mean it."""
    private: str = ""
    """Its own id, if its name is a common first name or surname alone."""
    start: int | None = None
    """The year of its birth, founding or release."""
    end: int | None = None
    origin: Sequence[str] = ()
    """Where it was born or lies, from the country down."""
    fields: Sequence[str] = ()
    ties: Sequence[str] = ()
    """Its roles and its employer: only where it has a date or an origin whose conflict they could outweigh."""

    @property
    def block(self) -> str | None:
        """Only signatures of one block are compared."""
        if self.identity or self.private:
            return None
        return f"{_FAMILIES.get(self.type, self.type)} {split_name(self.name, self.type == 'PERSON')[0]}"

    @property
    def short_names(self) -> tuple[str | None, str | None]:
        """The surname or acronym that it offers to others, and the one that it needs a full name for."""
        if self.type == "PERSON":
            words = [word for word in name_key(self.name).split() if word not in GENERATIONS]
            short, is_short = f"PERSON {words[-1]}" if words else None, len(words) == 1
        else:
            acronym = next(filter(is_acronym, [self.name, *self.aliases]), None)
            short, is_short = acronym and f"{self.type} {name_key(acronym)}", acronym == self.name
        return (None, None if self.identity else short) if is_short else (short, None)


@lru_cache(maxsize=1 << 12)
def read_signature(stored: str) -> Signature:
    """A signature from its JSON."""
    return Signature(*from_json(stored))


def path_of(entity: Entity | Argument) -> list[str]:
    """A place's key and those of its containers, from the country down."""
    within = entity.within if isinstance(entity, Entity) else []
    return [name_key(name) for name in (*reversed(within), (entity.value or entity.name).partition(",")[0])]


def signature_of(entity: Entity, text: str, about: Sequence[Meant], others: dict[str, Entity], split: str) -> Signature:
    """An entity's signature, from the relations that it is the subject of. `split` names a user's judgement on it."""
    names = names_of(entity, text)
    name = (entity.value or entity.name)[:_LONGEST_NAME]
    objects: dict[str, list[Argument]] = defaultdict(list)
    for meaning, relation in sorted(about, key=lambda meant: -meant[1].confidence):
        for each in implied(meaning):
            objects[each].append(relation.object)
    aliases = {*(alias.name for alias in objects["alias"]), *filter(is_acronym, names)} - {name}
    known = name, entity.type, sorted(aliases), entity.links
    if identity := split or _identity(entity, name, bool(names)):
        return Signature(*known, identity)
    key = name_key(name)
    private = entity.id if entity.type == "PERSON" and " " not in key and is_common_name(key) else ""
    return Signature(*known, "", private, *_traits(entity, objects, others))


def _identity(entity: Entity, name: str, is_named: bool) -> str:
    if entity.place and (not entity.links or entity.links[0].startswith(WIKIDATA)):  # A state with no GeoNames id.
        return "/".join(path_of(entity))
    if entity.links:
        return entity.links[0]
    words = name_key(name).split()
    if entity.type == "CONCEPT" and words:
        return content_id("concept", *words)
    return "" if is_named and not GENERIC_WORDS.issuperset(words) else entity.id


def _traits(entity: Entity, objects: dict[str, list[Argument]], others: dict[str, Entity]) -> tuple[Any, ...]:
    def first_year(*meanings: str) -> int | None:
        return next((dates.year(end.value) for meaning in meanings for end in objects.get(meaning, ())), None)

    start, end = first_year("birth_date", "founding_date", "release_date"), first_year("death_date")
    origins = [others[place.id] for place in objects.get("birth_place", ()) if place.id in others]
    origin = max(map(path_of, origins), key=len, default=path_of(entity)[:-1])
    titles = [name_key(end.name).rpartition(" ")[2] for end in objects.get("occupation", ())]
    roles = list(dict.fromkeys([*entity.roles, *filter(is_occupation, titles)]))
    fields = sorted(fields_of(role for role in roles if fields_of([role]) <= EXCLUSIVE_FIELDS))
    if start is None and end is None and not origins:
        return start, end, origin, fields
    employers = [split_name(end.name, False)[0] for end in objects.get("affiliation", ())]
    return start, end, origin, fields, sorted(roles[:2] + employers[:1])
