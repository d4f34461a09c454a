"""Draws the glosses of a training batch, as varied as the ways in which users describe a relation."""

import random
import re
from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

from factwalk.core.trained import trained_relations
from factwalk.grounder.learned.features import Gloss
from factwalk.grounder.learned.glosses import name_gloss
from factwalk.grounder.learned.synonyms import plain, synonyms
from lab.training.corpora import HELD_OUT_NAMES
from lab.training.samples import Sample

MOST_STATED, NEAR_MISSES, AT_RANDOM = 30, 5, 2
EXAMPLE_WORDS, DESCRIPTION_WORDS = 16, 18
CLASSES = {
    "PERSON": "person, person, person, agent, artist, athlete, politician, scientist",
    "ORGANIZATION": "organisation, organization, company, institution, team, university, agent, group",
    "GPE": "place, place, city, country, region, state, settlement",
    "LOCATION": "place, location, region, natural feature",
    "FACILITY": "building, structure, facility, place, infrastructure",
    "WORK": "work, creative work, film, book, musical work",
    "PRODUCT": "product, device, vehicle, thing, food",
    "EVENT": "event, conflict, competition",
    "CONCEPT": "concept, string, thing, category, text",
    "DATE": "date, date, year, string",
    "NUMBER": "number, number, quantity, integer, string",
    "TEXT": "string, text",
}
"""What an ontology might call the domain or the range of a relation between each type."""


class Drawn(NamedTuple):
    """A gloss, and what it means."""

    gloss: Gloss
    meanings: list[tuple[str, bool]]
    """Relations, each with whether the gloss reads it backwards. The first is the one that it was drawn for."""


def _swapped(description: str) -> str:
    return re.sub(r"subject|object", lambda role: "object" if role[0] == "subject" else "subject", description)


class GlossSampler:
    """Gives a relation by a name, a description, its ends' types or an example."""

    def __init__(
        self, described: dict[str, tuple[list[str], list[str]]], samples: list[Sample], rng: random.Random
    ) -> None:
        self._rng, self._described = rng, described
        self._allowed = [name for name in described if not HELD_OUT_NAMES.match(name)]
        self._examples: dict[str, list[Gloss]] = defaultdict(list)
        self._types: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._beside: dict[str, list[str]] = defaultdict(list)
        for sample in samples:
            for one, other in permutations(dict.fromkeys(label.fact.relation for label in sample.labels), 2):
                self._beside[one].append(other)
            for label in sample.labels:
                if label.sure and label.fact.true and len(label.pairs) == 1:
                    ends = [sample.sentence.mentions[end] for end in label.pairs[0]]
                    self._types[label.fact.relation].append((ends[0].type, ends[1].type))
                    if len(sample.sentence.words) <= EXAMPLE_WORDS:
                        spans = ((end.first, end.stop) for end in ends)
                        self._examples[label.fact.relation].append(Gloss(sample.sentence.words, *spans))
        self._sharing: dict[str, list[str]] = defaultdict(list)
        for relation in self._types:
            for word in plain(relation).split():
                self._sharing[word] += [relation] * (len(word) > 3)
        self._names: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        for name, meanings in synonyms().items():
            for relation, reverse in meanings:
                self._names[relation].append((name, reverse))

    def draw(self, stated: list[str]) -> list[Drawn]:
        """Glosses of the stated relations, the rarer kind first, and of some that are easily taken for them."""
        self._rng.shuffle(stated)
        chosen = sorted(dict.fromkeys(stated), key=lambda name: name[0] != "~")[:MOST_STATED]
        words = [word for name in chosen for word in plain(name).split() if self._sharing.get(word)]
        near = [self._rng.choice(self._sharing[word]) for word in self._rng.sample(words, min(len(words), NEAR_MISSES))]
        near += [self._rng.choice(self._beside[name]) for name in chosen[:NEAR_MISSES] if self._beside[name]]
        names = dict.fromkeys([*chosen, *near, *self._rng.sample(list(trained_relations()), AT_RANDOM)])
        return [self._gloss(name) for name in names]

    def any(self, count: int) -> list[Drawn]:
        """Glosses of random relations that have a description, a third of them trained ones."""
        trained = self._rng.choices(list(trained_relations()), k=count // 3)
        return list(map(self._gloss, [*trained, *self._rng.sample(self._allowed, count - len(trained))]))

    def _gloss(self, relation: str) -> Drawn:
        draw, (name, reverse) = self._rng.random(), self._name(relation)
        meanings = [(relation, reverse), *synonyms().get(plain(name), ())]
        if draw < 0.1 and len(self._examples[relation]) > 2:
            return Drawn(self._rng.choice(self._examples[relation]), [(relation, False)])
        if draw < 0.35 and relation in self._described:
            said = self._rng.choice(self._described[relation][1])
            if said.startswith("The ") and "subject" in said and "object" in said:
                # The description says which end is which, whatever the name suggests.
                reverse ^= self._rng.random() < 0.2
                said = _swapped(said) if reverse else said
            elif reverse:
                return Drawn(name_gloss(name), meanings)
            gloss = name_gloss(name if self._rng.random() < 0.75 else "", said)
            return Drawn(
                gloss._replace(words=gloss.words[: gloss.object[1] + DESCRIPTION_WORDS]), [(relation, reverse)]
            )
        if draw > 0.8 and self._types[relation]:
            types = self._rng.choice(self._types[relation])[:: -1 if reverse else 1]
            subject, object_ = (self._rng.choice(CLASSES[type_].split(", ")) for type_ in types)
            return Drawn(name_gloss(name, f"subject: {subject}. object: {object_}."), meanings)
        return Drawn(name_gloss(name), meanings)

    def _name(self, relation: str) -> tuple[str, bool]:
        if relation in self._names:
            return self._rng.choice(self._names[relation])
        aliases = self._described.get(relation, ([], []))[0]
        return self._rng.choice(aliases) if aliases and self._rng.random() < 0.15 else relation[1:], False
