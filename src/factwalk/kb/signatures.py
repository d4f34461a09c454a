"""What clustering knows of an entity. Entities of different documents that agree in all of it count as one point."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json

from factwalk.core.ids import content_id
from factwalk.core.kinds import EntityType
from factwalk.core.result import Entity
from factwalk.kb.context import names_of
from factwalk.kb.known_entities import candidates, is_common_name
from factwalk.kb.lexicon import GENERATIONS, GENERIC_WORDS, NICKNAMES
from factwalk.kb.linking import Reading
from factwalk.kb.names import is_acronym, name_key, split_name
from factwalk.kb.traits import Traits, path_of

LIKELY = 0.2
"""An entity that has this chance of being a reference entry is taken for it once another document surely names it."""
_FAMILIES = dict.fromkeys(("LOCATION", "FACILITY", "ORGANIZATION"), "GPE") | dict.fromkeys(("PRODUCT", "EVENT"), "WORK")
"""Types that a tagger confuses from one document to the next."""
_LONGEST_NAME = 1000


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
    roles: Sequence[str] = ()
    """Only where it has a date or an origin whose conflict they could outweigh."""
    bond: int | None = None
    """A mark of its employer, founder or the like."""
    alive: Sequence[int] = ()
    """The first and last year of a time in which it lived."""
    likely: str = ""
    """The reference entry that it may be, though that was not sure enough for a link."""

    @property
    def link(self) -> str:
        """The link that settles its cluster, unless a user has split it off."""
        return self.identity if self.links and self.identity == self.links[0] else ""

    @property
    def block(self) -> str | None:
        """Only signatures of one block are compared."""
        if (self.identity and not self.link) or self.private:
            return None
        first, *rest = split_name(self.name, self.type == "PERSON")[0].split(" ")
        first = NICKNAMES.get(first, first) if self.type == "PERSON" and rest else first
        return " ".join([_FAMILIES.get(self.type, self.type), first, *rest])

    @property
    def short_names(self) -> tuple[str | None, str | None]:
        """The surname, acronym or first word that it offers to others, and the one that it needs a full name for."""
        short, is_short = self._short_name()
        key = short and f"{self.type} {short}"
        return (None, None if self.identity else key) if is_short else (key, None)

    def _short_name(self) -> tuple[str | None, bool]:
        if self.type == "PERSON":
            words = [word for word in name_key(self.name).split() if word not in GENERATIONS]
            return words[-1] if words else None, all(len(word) == 1 for word in words[:-1])
        if acronym := next(filter(is_acronym, [self.name, *self.aliases]), None):
            return name_key(acronym), acronym == self.name
        first, _, rest = split_name(self.name, False)[0].partition(" ")
        return first if self.bond is not None and first not in GENERIC_WORDS else None, not rest


@lru_cache(maxsize=1 << 12)
def read_signature(stored: str) -> Signature:
    """A signature from its JSON."""
    return Signature(*from_json(stored))


def signature_of(reading: Reading, traits: Traits, split: str) -> Signature:
    """An entity's signature. `split` names a user's judgement on it."""
    entity = traits.entity
    names = names_of(entity, reading.text)
    name = (entity.value or entity.name)[:_LONGEST_NAME]
    aliases = {*(alias.name for alias in traits.ends("alias")), *filter(is_acronym, names)} - {name}
    known = name, entity.type, sorted(aliases), entity.links
    if identity := split or _identity(entity, name, bool(names)):
        return Signature(*known, identity)
    key = name_key(name)
    private = entity.id if entity.type == "PERSON" and " " not in key and is_common_name(key) else ""
    entry, chance = reading.likeliest(entity, candidates)
    likely = entry.links[0] if entry and chance >= LIKELY else ""
    return Signature(*known, "", private, *traits.of_signature(reading.written))._replace(likely=likely)


def _identity(entity: Entity, name: str, is_named: bool) -> str:
    if entity.links:
        return entity.links[0]
    if entity.place:  # A state with no GeoNames id.
        return "/".join(path_of(entity))
    words = name_key(name).split()
    if entity.type == "CONCEPT" and words:
        return content_id("concept", *words)
    return "" if is_named and not GENERIC_WORDS.issuperset(words) else entity.id
