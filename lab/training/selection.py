"""Which passages are taught by their labels, and how often."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lab.training.passages import Passage


class Use(NamedTuple):
    """How one set is used. One label a sentence teaches little, so few such sentences are taken, and short ones."""

    share: float
    """How often each labelled sentence is read in one round."""
    most: int = 130
    """Of the passages with incomplete labels, for each relation."""
    longest: int = 190
    """Of those, in characters."""
    glossed: float = 1.0
    """The share of its sentences with an untrained relation that also teach glosses."""
    own_conventions: bool = False
    """The set counts more as stated than we do, so it gets a bias of its own, which is not exported."""


USES = {
    "knowledgenet": Use(1.5, glossed=0.35),
    "written": Use(1.1),
    "properties": Use(0.9),
    "docred": Use(0.55, glossed=0.35),
    "gum": Use(0.8),
    "gap": Use(1.0, glossed=0.35),
    "rel2text": Use(0.6),
    "pararel": Use(1.0),
    "core": Use(0.5, 100, 220),
    "webred": Use(0.7, 10, 220),
    "redocred": Use(0.6, own_conventions=True),
    "fewrel": Use(0.15, longest=140, own_conventions=True),
    "hyperred": Use(0.1, 60, own_conventions=True),
    "tekgen": Use(0.1, 30, 150, own_conventions=True),
}


def taught(passages: Iterable[Passage], use: Use) -> Iterator[Passage]:
    """The passages whose labels are complete for something, and some of the others."""
    passages = list(passages)
    yield from (passage for passage in passages if passage.regions)
    short = [each for each in passages if each.facts and not each.regions and len(each.text) <= use.longest]
    random.Random(0).shuffle(short)
    seen: Counter[tuple[str, bool]] = Counter()
    for passage in short:
        kind = passage.facts[0].relation, passage.facts[0].true
        seen[kind] += 1
        if seen[kind] <= use.most:
            yield passage
