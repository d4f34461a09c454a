"""Where an entity probably belongs when no sentence says so: a logistic model over the places that a document names.

"Harwick Mill" in an article on Vermont is likely to be in Vermont. `lab.kb.train_setting` learns the weights.
"""

import json
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from factwalk import gazetteer
from factwalk.core.parse import Parse
from factwalk.core.result import Entity, Result
from factwalk.kb.linking import read_description, region_of
from factwalk.kb.names import name_key
from factwalk.kb.reference import Entry
from factwalk.kb.rules import INVERSE, SETTING

MOST_PLACES = 6
"""Of each kind, countries and others, only the most often named are tried."""
MOST_MENTIONS = 8
NEAR = 24
"""Characters between two mentions within which the words between them are a cue."""


class Guess(NamedTuple):
    """That an entity has a relation to a place, and what speaks for or against it."""

    entity: Entity
    meaning: str
    place: Entity
    cues: list[str]

    @property
    def confidence(self) -> float:
        """The share of such guesses that are right."""
        known = weights().get(self.meaning, {})
        return 1 / (1 + math.exp(-sum(known.get(cue, 0.0) for cue in self.cues)))


@cache
def weights() -> dict[str, dict[str, float]]:
    """By relation, each cue's weight."""
    learned: dict[str, dict[str, float]] = json.loads(files("factwalk.kb").joinpath("setting.json").read_bytes())
    return learned


class Setting:
    """The places of one document, and where its entities are mentioned."""

    def __init__(self, text: str, parse: Parse, result: Result, entries: Mapping[str, Entry]) -> None:
        self.text, self.entries, self.starts = text, entries, [sentence.starts[0] for sentence in parse.sentences]
        self.named = [e for e in result.entities if any(mention.kind == "name" for mention in e.mentions)]
        self.places = [entity for entity in self.named if entity.type == "GPE"]
        self.regions = {e.id: region_of(e) for e in result.entities if e.place or e.within}
        self.counts: Counter[tuple[str, ...]] = Counter()
        self.countries_in: dict[int, set[str]] = defaultdict(set)
        for place in (place for place in self.places if place.id in self.regions):
            region = self.regions[place.id]
            self.counts.update(dict.fromkeys((region[:0], region[:1], region), len(place.mentions)))
            for sentence in self._sentences(place):
                self.countries_in[sentence].add(region[0])
        self.related: dict[str | None, list[tuple[str, str | None]]] = defaultdict(list)
        for r in result.relations:
            if not r.inferred or r.inferred.rule != INVERSE:
                self.related[r.subject.id].append((r.relation, r.object.id))
                self.related[r.object.id].append((f"^{r.relation}", r.subject.id))

    def guesses(self) -> Iterator[Guess]:
        """Each relation that a named entity may have to one of the document's main places."""
        if self.counts[()] < SETTING["least_mentions"]:
            return
        ranked = sorted(self.places, key=lambda place: -len(place.mentions))
        for level, meanings in SETTING["guessed"].items():
            places = [p for p in ranked if (p.place == "country") == (level == "country")][:MOST_PLACES]
            for entity in (entity for entity in self.named if not entity.value and entity.place != "country"):
                wanted = [meaning for meaning, types in meanings.items() if entity.type in types]
                for place in (place for place in places if wanted and place is not entity):
                    cues = self._cues(entity, place)
                    yield from (Guess(entity, meaning, place, cues) for meaning in wanted)

    def _cues(self, entity: Entity, place: Entity) -> list[str]:
        between = [*self._of_place(place), *self._known(entity, place), *self._nearness(entity, place)]
        typed = [f"{entity.type} {cue}" for cue in ("", *between)]
        return list(dict.fromkeys([*between, *typed, *self._of_entity(entity), *self._by_relations(entity, place)]))

    def _of_entity(self, entity: Entity) -> Iterator[str]:
        words, first = name_key(entity.name).split(), entity.mentions[0]
        yield f"words {min(len(words), 4)}"
        yield f"mentions {min(len(entity.mentions), 3)}"
        yield f"level {entity.place}"
        yield from (f"word {word}" for word in words if entity.type != "PERSON")
        if self.text[first.end : first.end + 2].strip().istitle():
            yield "inside a name"

    def _of_place(self, place: Entity) -> Iterator[str]:
        region = self.regions.get(place.id, ("",))
        yield f"place {place.place}{' demonym' * bool(place.value)}"
        yield f"share {int(5 * self.counts[region] / self.counts[()])}"
        yield f"place mentions {min(len(place.mentions), 4)}"
        yield f"place opens {self._sentence(place.mentions[0].start) == 0}"
        yield f"place word {name_key(place.name).rpartition(' ')[2] if not place.place else ''}"

    def _known(self, entity: Entity, place: Entity) -> Iterator[str]:
        """What the gazetteer, Wikidata and the entity's own name say."""
        region, entry = self.regions.get(place.id, ()), self.entries.get(entity.id)
        sources = {
            "place": {self.regions[entity.id]} if entity.id in self.regions else set(),
            "entry": read_description(entry.description).regions if entry else set(),
            "name": read_description(entity.name).regions,
            "namesakes": {(p.country, p.state) for p in gazetteer.places(entity.name)},
        }
        for source, regions in sources.items():
            if regions:
                yield f"{source} {'agrees' if any(own[: len(region)] == region for own in regions) else 'differs'}"
        yield f"linked {bool(entry)}"
        if place.name in entity.name:
            yield "named after it"

    def _nearness(self, entity: Entity, place: Entity) -> Iterator[str]:
        own, theirs = self._sentences(entity), self._sentences(place)
        yield f"sentences apart {min(3, *(abs(a - b) for a in own for b in theirs))}"
        yield f"topic {entity is self.named[0]} opens {min(own) == 0 == min(theirs)}"
        beside = {country for sentence in own for country in self.countries_in.get(sentence, ())}
        yield f"beside {self.regions.get(place.id, ('',))[0] in beside} {min(len(beside), 2)}"
        for a in entity.mentions[:MOST_MENTIONS]:
            for b in place.mentions[:MOST_MENTIONS]:
                for side, start, end in (("before", a.end, b.start), ("after", b.end, a.start)):
                    if 0 <= end - start <= NEAR:
                        gap = self.text[start:end].split()
                        yield f"{side} {min(len(gap), 3)}"
                        yield f"{side} by {''.join(gap[-1:])}"

    def _by_relations(self, entity: Entity, place: Entity) -> Iterator[str]:
        """The entity's relations: to the place, to what is related to the place, and to anything else."""
        region = self.regions.get(place.id)
        for name, other in self.related.get(entity.id, ())[:NEAR]:
            if other == place.id or (region and self.regions.get(other or "", ())[: len(region)] == region):
                yield f"{name} there"
            elif other and any(end == place.id for _, end in self.related.get(other, ())[:NEAR]):
                yield from (f"{name} something there", "related to something there")
            else:
                yield f"{name} elsewhere"

    def _sentence(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def _sentences(self, entity: Entity) -> set[int]:
        return {self._sentence(mention.start) for mention in entity.mentions[:MOST_MENTIONS]}
