"""Entity linking (OpenKN 5.2): a weighted sum of features for each candidate, and NIL as one more choice."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from operator import mul
from typing import NamedTuple

from rapidfuzz.fuzz import token_sort_ratio

from factwalk import gazetteer
from factwalk.core.document import Document
from factwalk.core.result import Entity, Result
from factwalk.kb import dates, known_entities
from factwalk.kb.context import names_of, words_around
from factwalk.kb.lexicon import NATIONAL_WORDS, fields_of
from factwalk.kb.names import content_words, is_acronym, name_key, split_name, variants
from factwalk.kb.reference import Entry, Route, keys_of

THRESHOLD = 0.65
OWN_NIL = 0.2
"""The odds of NIL are 1 beside Wikidata's entities. A user's documents are far likelier to be about the user's own."""
Finder = Callable[[str], Sequence[tuple[Entry, Route]]]
"""The entries that a key leads to."""

_KINDRED_TYPES = [
    *({"LOCATION", other} for other in ("GPE", "FACILITY")),
    *({"ORGANIZATION", other} for other in ("FACILITY", "PRODUCT", "WORK")),
    *({"CONCEPT", other} for other in ("WORK", "EVENT")),
    {"WORK", "PRODUCT"},
]
_PROPER_NAME = re.compile(r"[A-Z][\w.]*(?: [A-Z][\w.]*)*")
_LIFE = re.compile(r"\((?:born |b\. )?(\d{4})|born (?:in )?(\d{4})")


class Features(NamedTuple):
    """Of one entity and one candidate."""

    bias: float
    name_similarity: float
    title: float
    redirect: float
    acronym: float
    mentions: float
    context: float
    same_type: float
    other_type: float
    popularity: float
    one_word: float
    person: float
    one_word_person: float
    common_name: float
    generic_name: float
    same_role: float
    same_region: float
    other_region: float
    placed_elsewhere: float
    generic_elsewhere: float
    whole_name: float
    famous_person: float
    other_name: float
    same_name: float
    common_noun: float
    best_known: float
    common_and_famous: float


@cache
def weights() -> list[float]:
    """Each feature's weight, as `lab.kb.train_linker` learned it."""
    learned = json.loads(files("factwalk.kb").joinpath("linker.json").read_text("utf-8"))
    return [learned[name] for name in Features._fields]


class Described(NamedTuple):
    """What a candidate's description says."""

    words: frozenset[str]
    fields: frozenset[str]
    regions: frozenset[tuple[str, ...]]
    born: int | None


@lru_cache(maxsize=1 << 12)
def read_description(description: str) -> Described:
    """The words, the fields of work, the states and countries (each from the country down), and a year of birth."""
    words, life = content_words(description), _LIFE.search(description)
    regions = frozenset(region for name in _PROPER_NAME.findall(description) for region in _regions(name))
    return Described(words, fields_of(words), regions, int(life[1] or life[2]) if life else None)


@lru_cache(maxsize=1 << 12)
def _regions(name: str) -> list[tuple[str, ...]]:
    places = [place for place in gazetteer.places(name) if place.kind != "city"][:2]
    places = [place for place in places if place.country != name]  # "Mexico" is seldom the state of Mexico.
    places = places or list(filter(None, [gazetteer.demonym(name) or gazetteer.demonym(name.partition(" ")[0])]))
    return [(place.country, place.name) if place.country else (place.name,) for place in places]


class Reading:
    """What one document says that bears on its links. Each part is worked out when a candidate first needs it."""

    def __init__(self, document: Document, result: Result) -> None:
        self.text, self.written, self.result = document.text, document.date, result

    def names(self, entity: Entity) -> list[str]:
        """The names to look an entity up by."""
        if entity.value or not entity.mentions:
            return [entity.value or entity.name]
        names = names_of(entity, self.text)
        return list(dict.fromkeys([*names, *variants(entity.name)])) if names else []

    def keys(self, entity: Entity) -> list[list[str]]:
        """Each name's keys."""
        return [keys_of(name, entity.type) for name in self.names(entity)]

    @cached_property
    def countries(self) -> set[str]:
        """Those of the document's places."""
        return {region_of(entity)[0] for entity in self.result.entities if entity.place or entity.within}

    @cached_property
    def related(self) -> dict[str | None, list[Entity]]:
        """The places that each entity is stated to have a relation to."""
        places = {entity.id: entity for entity in self.result.entities if entity.place or entity.within}
        found = defaultdict(list)
        for relation in self.result.relations:
            if relation.object.id in places and not relation.inferred:
                found[relation.subject.id].append(places[relation.object.id or ""])
        return found

    @cached_property
    def years(self) -> dict[str | None, set[int]]:
        """The years of each entity's relations."""
        found = defaultdict(set)
        for relation in self.result.relations:
            if relation.object.type == "DATE" and (year := dates.year(relation.object.value)):
                found[relation.subject.id].add(year)
        return found

    def choices(self, entity: Entity, find: Finder) -> list[tuple[Entry, Features]]:
        """An entity's candidates that nothing rules out, each with its features."""
        entries, routes = _reached(entity, self.names(entity), self.keys(entity), find)
        possible = [link for link, entry in entries.items() if not self._rules_out(entity, entry)]
        if not possible:
            return []
        words = words_around(entity, self.text) - content_words(entity.name)
        found = [(entries[link], self._features(entity, entries[link], routes[link], words)) for link in possible]
        fame = max((entry.popularity for entry, _ in found if entry.type == entity.type), default=None)
        return [(entry, features._replace(best_known=entry.popularity == fame)) for entry, features in found]

    def _rules_out(self, entity: Entity, entry: Entry) -> bool:
        """A namesake: in another place, with another middle name, in another line of work or of another age."""
        said = read_description(entry.description)
        if entity.within and said.regions:
            return not lies_in(region_of(entity), said.regions)
        if entity.type != "PERSON" or entry.type != "PERSON":
            return False
        (name, middle), (other_name, other_middle) = split_name(entity.name, True), split_name(entry.name, True)
        if name == other_name and middle and other_middle and middle[0] != other_middle[0]:
            return True
        if (
            entity.roles
            and said.fields
            and said.words.isdisjoint(entity.roles)
            and not fields_of(entity.roles) & said.fields
        ):
            return True
        years = self.years.get(entity.id)
        return bool(said.born and years and (min(years) < said.born - 2 or max(years) > said.born + 110))

    def _features(self, entity: Entity, entry: Entry, routes: list[Route | None], words: frozenset[str]) -> Features:
        said, key, person = read_description(entry.description), name_key(entity.name), entity.type == "PERSON"
        parts = key.split()
        is_generic = NATIONAL_WORDS.issuperset(parts)
        own = [region_of(place) for place in ([entity] if entity.within else self.related.get(entity.id, ()))]
        countries = {region[0] for region in own} or self.countries
        same_region = any(region[0] in countries for region in said.regions)
        return Features(
            bias=1,
            name_similarity=token_sort_ratio(key, name_key(entry.name)) / 100,
            title=routes[0] == "title",
            redirect=routes[0] == "alias",
            acronym=routes[0] == "acronym" and is_acronym(entity.name),
            mentions=math.log(len(routes)),
            context=min(len(words & said.words), 3) / 3,
            same_type=entity.type == entry.type,
            other_type=entry.type not in (None, entity.type) and {entity.type, entry.type} not in _KINDRED_TYPES,
            popularity=entry.popularity,
            one_word=len(parts) == 1,
            person=person,
            one_word_person=person and len(parts) == 1,
            common_name=commonness(parts) if person else 0,
            generic_name=is_generic,
            same_role=not said.words.isdisjoint(entity.roles) or bool(fields_of(entity.roles) & said.fields),
            same_region=same_region,
            other_region=bool(said.regions and countries) and not same_region,
            placed_elsewhere=bool(said.regions and own) and not same_region and not person,
            generic_elsewhere=is_generic and not same_region,
            whole_name=routes[0] in ("title", "alias") and len(parts) > 1 and not person and not is_generic,
            famous_person=entry.popularity if person and len(parts) > 1 else 0,
            other_name=routes[0] is None,
            same_name=key in keys_of(entry.name, entry.type),
            common_noun=entry.name.islower() and not entity.name.islower(),
            best_known=0,
            common_and_famous=commonness(parts) * entry.popularity if person and len(parts) > 1 else 0,
        )

    def likeliest(self, entity: Entity, find: Finder, nil: float = 1.0) -> tuple[Entry | None, float]:
        """The best candidate and its chance, given the odds of NIL."""
        choices = self.choices(entity, find)
        odds = [math.exp(sum(map(mul, weights(), features))) for _, features in choices]
        return (choices[odds.index(max(odds))][0], max(odds) / (nil + sum(odds))) if choices else (None, 0.0)

    def link(self, entity: Entity, find: Finder, own: bool = False) -> Entry | None:
        """The best candidate, or None: NIL. `own` says that the candidates are the user's."""
        entry, chance = self.likeliest(entity, find, OWN_NIL if own else 1)
        return entry if chance >= THRESHOLD else None


def _reached(
    entity: Entity, names: list[str], keys: list[list[str]], find: Finder
) -> tuple[dict[str, Entry], dict[str, list[Route | None]]]:
    """By link, the entries that an entity's names lead to, and their routes. None is by a lesser name alone."""
    entries: dict[str, Entry] = {}
    routes: dict[str, list[Route | None]] = {}
    for index, name in enumerate(names):
        found = {each[0].links[-1]: each for key in reversed(keys[index]) for each in find(key)}
        for link, (entry, route) in found.items():
            if link in routes or index == 0 or (is_acronym(names[0]) and not is_acronym(name)):
                routes.setdefault(link, []).append(route)
            elif " " in name and route != "text" and (entity.type == "PERSON" or name in variants(entity.name)):
                routes[link] = [None]
            else:
                continue
            entries[link] = entry
    return entries, routes


def region_of(place: Entity) -> tuple[str, ...]:
    """A place's country and state."""
    return (*reversed(place.within), place.value or place.name)[
        : 2 if len(place.within) != 1 or place.place == "state" else 1
    ]


def lies_in(region: Sequence[str], described: Iterable[Sequence[str]]) -> bool:
    """Whether a description names a place's country, and its state too if it names any of that country's."""
    states = [other[1:] for other in described if other[0] == region[0]]
    return bool(states) and (len(region) < 2 or not any(states) or (region[1],) in states)


def commonness(parts: list[str]) -> float:
    """About 1 for John Smith, and 0 for a name whose rarer part only one known person bears."""
    first, last = (max(known_entities.bearers(part), 1) for part in (parts[0], parts[-1])) if parts else (1, 1)
    return math.log(last) * math.log(first) / 30


def link_known_entities(document: Document, result: Result) -> dict[str, Entry]:
    """Links a result's entities to Wikidata and DBpedia, and returns their entries. Places have their links already."""
    reading, entries = Reading(document, result), {}
    for entity in result.entities:
        if not entity.place and (entry := reading.link(entity, known_entities.candidates)):
            entity.links, entries[entity.id] = list(entry.links), entry
    return entries
