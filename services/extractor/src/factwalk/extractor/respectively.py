"""In "A and B were born in C and D, respectively", A is no pair with D."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from factwalk.core.parse import Sentence
from factwalk.extractor.syntax import VERBAL

CUE = "respectively"


def crossed(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """The mentions, the earlier first, that hold different places in two lists of one length."""
    for one, other in combinations(_lists(sentence), 2):
        if len(one) == len(other):
            for (first, place), (second, other_place) in product(_places(sentence, one), _places(sentence, other)):
                if place != other_place:
                    yield min(first, second), max(first, second)


def _lists(sentence: Sentence) -> list[list[int]]:
    """The heads of the items of the last three lists: a longer sentence is seldom all in step."""
    lists: dict[int, list[int]] = defaultdict(list)
    first_of: dict[int, int] = {}
    for token, (dep, head) in enumerate(zip(sentence.deps, sentence.heads, strict=True)):
        if dep == "conj" and sentence.pos[head] not in VERBAL:
            first_of[token] = first_of.get(head, head)
            lists[first_of[token]].append(token)
    return [[first, *rest] for first, rest in lists.items()][-3:]


def _places(sentence: Sentence, items: list[int]) -> Iterator[tuple[int, int]]:
    """Each mention in the list, and its item's place."""
    for index, mention in enumerate(sentence.mentions):
        token = mention.head
        while token not in items and sentence.heads[token] != token:
            token = sentence.heads[token]
        if token in items:
            yield index, items.index(token)
