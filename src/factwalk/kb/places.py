"""Decides which place of the gazetteer each name in a document stands for."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from factwalk import gazetteer
from factwalk.core.result import Entity
from factwalk.gazetteer import Place
from factwalk.kb import known_entities

SURE, SUREST = 0.8, 0.99
UNLISTED = 4000
"""The weight, in inhabitants, of all the places of a name that the gazetteer lacks."""
LARGE = 100_000
"""A place with more people than this is in the news out of all proportion to them."""
ABROAD = 0.1
"""What is left of a town's weight when the document names countries, and never the town's own."""
COUNTRY_NAMED, STATE_NAMED, IS_COUNTRY = 6, 100, 30
_COMMA = re.compile(r"\s*[,(]\s*(?:the )?")
_LIST_GOES_ON = re.compile(r"\s+(?:and|or)\s+(?:the )?[A-Z]")
_KIND_OF_PLACE = re.compile(r"^(?:the )?(?:city|town|state|province) of ", re.IGNORECASE)
_KIND_OF_STATE = re.compile(r" (?:state|province|prefecture|region)$", re.IGNORECASE)


class Whereabouts(NamedTuple):
    """Where an entity is. A town that the gazetteer lacks has no `place`, though the text may say what contains it."""

    place: Place | None
    within: tuple[Place, ...]
    confidence: float


def links_of(place: Place | None) -> list[str]:
    """A place's addresses at GeoNames, Wikidata and DBpedia, as far as they are known."""
    if place is None:
        return []
    known_links = [
        link for entry, _ in known_entities.candidates(known_entities.place_key(place)) for link in entry.links
    ]
    return known_links or [f"{known_entities.GEONAMES}{place.geonames_id}/"] * bool(place.geonames_id)


def locate(entities: Sequence[Entity], text: str) -> dict[str, Whereabouts]:
    """By entity, the places that are clear from their names, from "Paris, Texas" or from the other places named."""
    named = [e for e in entities if e.type == "GPE" and any(mention.kind == "name" for mention in e.mentions)]
    demonyms = {e.id: e.value for e in entities if e.value and e.type == "GPE"}
    found = {key: known(regions[0]) for key, country in demonyms.items() if (regions := _regions(country))}
    named = [entity for entity in named if entity.id not in demonyms]
    starts = {mention.start: (entity, mention.end) for entity in named for mention in entity.mentions}
    for entity in named:
        found |= _by_address(entity, starts, text) if entity.id not in found or found[entity.id].place else {}
    around = _surroundings(named, found)
    for entity in named:
        if entity.id not in found and (likeliest := _likeliest(entity.name, around)):
            found[entity.id] = likeliest
    return found


def known(place: Place, confidence: float = SUREST) -> Whereabouts:
    """A place of the gazetteer, with what contains it."""
    return Whereabouts(place, _containers(place), confidence)


_containers = lru_cache(maxsize=1 << 13)(gazetteer.containers)


@lru_cache(maxsize=1 << 13)
def _candidates(name: str) -> tuple[Place, ...]:
    found = gazetteer.places(name) or gazetteer.places(_KIND_OF_PLACE.sub("", name))
    return found or tuple(place for place in gazetteer.places(_KIND_OF_STATE.sub("", name)) if place.kind == "state")


def _regions(name: str) -> list[Place]:
    return [place for place in _candidates(name) if place.kind != "city"]


def _by_address(entity: Entity, starts: dict[int, tuple[Entity, int]], text: str) -> dict[str, Whereabouts]:
    """Reads "Paris, Texas" and "Hale, Kent County, Delaware", which settle the region as well as the town."""
    name, _, rest = entity.name.partition(",")
    if rest and not _candidates(entity.name):
        inside = _inside(name, _regions(rest.rpartition(",")[2].strip()))
        return {entity.id: inside} if inside else {}
    for mention in entity.mentions:
        end = mention.end
        while (comma := _COMMA.match(text, end)) and comma.end() in starts and end - mention.end < 40:
            outer, end = starts[comma.end()]
            inside = _inside(entity.name, _regions(outer.name))
            if inside and (inside.place or not _is_list(entity.name, outer.name, text, end)):
                region = next(place for place in inside.within if place in _regions(outer.name))
                return {entity.id: inside, outer.id: known(region)}
            if _candidates(outer.name):
                break
    return {}


def _is_list(name: str, next_name: str, text: str, end: int) -> bool:
    """Whether two names with a comma between are rather items of a list, as in "Boston, Spain and Peru"."""
    first, second = _candidates(name)[:1], _candidates(next_name)[0]
    large = any(place.kind != "city" or place.population > 500_000 for place in first)
    return large or second.kind == "city" or bool(_LIST_GOES_ON.match(text, end))


def _inside(name: str, regions: list[Place]) -> Whereabouts | None:
    matches = [place for place in _candidates(name) if set(_containers(place)) & set(regions)]
    if matches:
        return _weigh(matches, [float(place.population + 1) for place in matches], 0) or _unlisted(regions[:1])
    return _unlisted(regions)


def _unlisted(regions: list[Place]) -> Whereabouts | None:
    if not regions or any(other.population * 5 > regions[0].population for other in regions[1:]):
        return None
    return Whereabouts(None, (regions[0], *_containers(regions[0])), 0.95)


def _surroundings(named: list[Entity], found: dict[str, Whereabouts]) -> set[Place]:
    """The states and countries that the document is surely about."""
    sure = [*found.values(), *(_likeliest(entity.name, set()) for entity in named if entity.id not in found)]
    regions = [w for w in sure if w and (w.place is None or w.place.kind != "city" or w in found.values())]
    return {place for w in regions for place in (w.place, *w.within) if place and place.kind != "city"}


def _likeliest(name: str, around: set[Place]) -> Whereabouts | None:
    candidates = _candidates(name)
    return _weigh(candidates, [_weight(place, around) for place in candidates], UNLISTED) if candidates else None


def _weight(place: Place, around: set[Place]) -> float:
    weight = (place.population + 1) * math.sqrt(max(place.population / LARGE, 1))
    if place.kind == "country":
        return (weight + UNLISTED) * IS_COUNTRY
    named = {outer.kind for outer in _containers(place) if outer in around}
    if named:
        return weight * (STATE_NAMED if "state" in named else COUNTRY_NAMED)
    return weight * (ABROAD if around and place.population < 10 * LARGE else 1)


def _weigh(candidates: Sequence[Place], weights: list[float], unlisted: float) -> Whereabouts | None:
    """The heaviest candidate, if it is sure. A city stands for the state that is named after it, too."""
    shares = dict(zip(candidates, weights, strict=True))
    for city in candidates:
        state = next((outer for outer in _containers(city) if outer.kind == "state"), None)
        if state in shares and city in shares and city.population * 10 > state.population:
            shares[city] += shares.pop(state)
    best = max(shares, key=shares.__getitem__)
    confidence = shares[best] / (sum(shares.values()) + unlisted)
    return known(best, min(confidence, SUREST)) if confidence >= SURE else None
