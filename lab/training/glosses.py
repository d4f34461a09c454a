"""Draws the glosses of a training batch, as varied as the ways in which users describe a relation."""

import random
from collections import defaultdict
from pathlib import Path

from factwalk.grounder.learned.features import Gloss, name_gloss, name_words

from factwalk.core.trained import trained_relations
from lab.training.corpora import descriptions
from lab.training.samples import Sample

MOST_GLOSSES, NEAR_MISSES = 26, 6
EXAMPLE_WORDS, DESCRIPTION_WORDS = 16, 18


class GlossSampler:
    """Gives a relation by its name, an alias, a description, its ends' types or an example."""

    def __init__(self, data: Path, samples: list[Sample], rng: random.Random) -> None:
        self._rng, self._described = rng, descriptions(data)
        self._examples: dict[str, list[Gloss]] = defaultdict(list)
        self._types: dict[str, list[str]] = defaultdict(list)
        for sample in samples:
            for label in sample.labels:
                if label.sure and label.fact.true and len(label.pairs) == 1:
                    subject, object_ = (sample.sentence.mentions[end] for end in label.pairs[0])
                    ends = (subject.first, subject.stop), (object_.first, object_.stop)
                    self._types[label.fact.relation].append(f"subject: {subject.type}. object: {object_.type}.".lower())
                    if len(sample.sentence.words) <= EXAMPLE_WORDS:
                        self._examples[label.fact.relation].append(Gloss(sample.sentence.words, *ends))
        self._sharing: dict[str, list[str]] = defaultdict(list)
        for relation in self._types:
            for word in name_words(relation.lstrip("~")):
                if len(word) > 3:
                    self._sharing[word].append(relation)
        self._trained = list(trained_relations())

    def choose(self, stated: list[str]) -> list[str]:
        """The stated relations, the rarer kind first, and some that are easily taken for them."""
        self._rng.shuffle(stated)
        chosen = sorted(dict.fromkeys(stated), key=lambda name: name[0] != "~")[: MOST_GLOSSES - NEAR_MISSES]
        words = [word for name in chosen for word in name_words(name.lstrip("~")) if word in self._sharing]
        near = [self._rng.choice(self._sharing[word]) for word in self._rng.sample(words, min(len(words), NEAR_MISSES))]
        names = [*chosen, *near, self._rng.choice(self._trained)]
        return list({" ".join(name_words(name.lstrip("~"))): name for name in reversed(names)}.values())

    def gloss(self, relation: str) -> Gloss:
        """One way to say it."""
        aliases, described = self._described.get(relation, ([], []))
        name, draw = relation.lstrip("~"), self._rng.random()
        if aliases and self._rng.random() < (0.15 if relation[0] == "~" else 0.4):
            name = self._rng.choice(aliases)
        if draw < 0.12 and len(self._examples[relation]) > 2:
            return self._rng.choice(self._examples[relation])
        if draw < 0.35 and described:
            gloss = name_gloss(name if self._rng.random() < 0.8 else "", self._rng.choice(described))
            return gloss._replace(words=gloss.words[: gloss.object[1] + DESCRIPTION_WORDS])
        if draw > 0.9 and self._types[relation]:
            return name_gloss(name, self._rng.choice(self._types[relation]))
        return name_gloss(name)
