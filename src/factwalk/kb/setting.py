"""Hints of where an entity is that the gazetteer lacks: its name, its entry in Wikidata, the document's setting."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from factwalk.core.result import Entity
from factwalk.gazetteer import Place
from factwalk.kb.linking import read_description
from factwalk.kb.places import Whereabouts
from factwalk.kb.reference import Entry
from factwalk.kb.rules import COUNTRY_OF, SETTING


def setting_of(entities: Sequence[Entity], whereabouts: Mapping[str, Whereabouts]) -> list[Place]:
    """The state and the country, or only the country, that nearly all of a document's mentions of places lie in."""
    counts: dict[str, Counter[Place]] = {"state": Counter(), "country": Counter()}
    for entity in entities:
        if where := whereabouts.get(entity.id):
            for place in (where.place, *where.within):
                if place and place.kind in counts:
                    counts[place.kind][place] += len(entity.mentions)
    found: list[Place] = []
    for each in reversed(counts.values()):
        place, count = max(each.items(), key=lambda pair: pair[1], default=(None, 0))
        if place is None or count < max(SETTING["least_mentions"], SETTING["least_share"] * each.total()):
            break
        if not found or place.country == found[0].name:
            found.insert(0, place)
    return found


def likely_in(place: Place, entities: Sequence[Entity], placed: set[str | None]) -> Iterator[tuple[Entity, float]]:
    """The named entities that nothing places, each with how often such a one lies in a document's setting."""
    for entity in entities:
        confidence = SETTING[place.kind].get(entity.type)
        is_named = any(mention.kind == "name" for mention in entity.mentions)
        # What Wikidata knows is well known abroad too, so a document's setting says little of it.
        if confidence and is_named and not (entity.links or entity.value or entity.id in placed):
            named = read_description(entity.name).regions
            if all(region[0] == (place.country or place.name) for region in named):
                yield entity, confidence


def country_of(entity: Entity, entry: Entry | None) -> tuple[str, str] | None:
    """The one country that an entity's description or name gives, and which of the two it was."""
    if entity.type in COUNTRY_OF["relation"] and (entry or entity.type in ("ORGANIZATION", "FACILITY")):
        source, words = ("reference", entry.description) if entry else ("name", entity.name)
        countries = {region[0] for region in read_description(words).regions}
        return (countries.pop(), source) if len(countries) == 1 else None
    return None
