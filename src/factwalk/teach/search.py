"""Finds the stored sentences that are worth reading for a relation, by their words alone.

Reading every sentence would cost nearly as much as extracting it. One pass over the raw text costs a thousandth of
that, needs no index, and holds no more than its best finds.
"""

import math
import re
import string
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from factwalk.core.parse import Parse, Sentence
from factwalk.core.schema import RelationType, parse_example
from factwalk.kb.corpus import Corpus
from factwalk.teach.marking import LONGEST
from factwalk.teach.views import KnownPair

LIKE, AT_RANDOM = 320, 80
"""The sentences of a round: those most like the examples, and some others, where it may be wrong in other ways."""
SAMPLE = 3000
"""The passages in which each word's rarity is measured."""
DESCRIBED, OPPOSED, KNOWN_NAME = 0.4, 0.5, 1000.0
"""Against a word of every example: one of the description, one of every counterexample, and a known pair's name."""

Place = tuple[str, int]
"""A document's key, and an offset in its bytes."""

_MARKS = (string.punctuation + string.whitespace).encode()
_PLAIN = bytes.maketrans(_MARKS, bytes(ord("." if mark in b".!?" else " ") for mark in _MARKS))
_ENDINGS = (b"", b"e", b"s", b"es", b"d", b"ed", b"ing", b"ion", b"er")
_ENDING = re.compile(rb"(?<=.{4})(ing|ion|ed|es|er|e|s)$")
_ROLES = {b"subject", b"object"}


def shortlist(corpus: Corpus, relation: RelationType, pairs: Sequence[KnownPair]) -> list[Sentence]:
    """Parsed sentences, the most promising first. The same store and the same answers give the same ones."""
    passages = _passages(corpus.texts(), [(_words(subject), _words(object_)) for subject, object_ in pairs])
    sample = list(islice(passages, SAMPLE))
    weights = cue_weights(relation, [words for words, *_ in sample])
    like, at_random = _Best(LIKE + AT_RANDOM), _Best(AT_RANDOM)
    for words, checksum, names, place in chain(sample, passages):
        cues = math.fsum(map(weights.__getitem__, weights.keys() & words))
        like.offer(KNOWN_NAME * names + cues / math.sqrt(len(words) + 10), checksum, place)
        at_random.offer(checksum, checksum, place)
    places = dict.fromkeys((*like.places()[:LIKE], *at_random.places(), *like.places()))
    return _sentences_at(corpus, list(places)[: LIKE + AT_RANDOM])


def cue_weights(relation: RelationType, sample: Sequence[Sequence[bytes]]) -> dict[bytes, float]:
    """Rocchio's weights, for each form of each word that speaks for the relation, times the word's rarity."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation.name)
    shares = dict.fromkeys(_stems(" ".join((name, relation.description, *relation.aliases))), DESCRIBED)
    for examples, weight in ((relation.examples, 1.0), (relation.counterexamples, -OPPOSED)):
        for text, (start, end), _ in map(parse_example, examples):
            for stem in _stems(f"{text[:start]} {text[end:]}"):
                shares[stem] = shares.get(stem, 0) + weight / len(examples)
    counts = Counter(word for words in sample for word in set(words))
    weights: dict[bytes, float] = {}
    for stem in sorted(stem for stem, share in shares.items() if share > 0):
        forms = [stem + ending for ending in (_ENDINGS if len(stem) > 3 else _ENDINGS[:1])]
        rarity = math.log((len(sample) + 20) / (sum(counts[form] for form in forms) + 5))
        weights |= dict.fromkeys(forms, math.sqrt(shares[stem]) * max(rarity, 0))
    return weights


def _words(text: str) -> list[bytes]:
    return text.encode().lower().translate(_PLAIN).replace(b".", b" ").split()


def _stems(text: str) -> set[bytes]:
    return {_ENDING.sub(b"", word) for word in _words(text) if word not in _ROLES}


def _passages(
    texts: Iterable[tuple[str, bytes]], pairs: Sequence[tuple[list[bytes], list[bytes]]]
) -> Iterator[tuple[list[bytes], int, int, Place]]:
    """Each stretch between full stops: its words, its checksum, the known pairs' names in it, and its middle."""
    for key, text in texts:
        plain, start = text.lower().translate(_PLAIN), 0
        present = [pair for pair in pairs if all(word in plain for name in pair for word in name)]
        for passage in plain.split(b"."):
            if len(passage) <= 2 * LONGEST and len(words := passage.split()) > 1:
                names = max((sum(name[-1] in words for name in pair if name) for pair in present), default=0)
                yield words, zlib.crc32(passage), names, (key, start + len(passage) // 2)
            start += len(passage) + 1


class _Best:
    """The places of the best different passages."""

    def __init__(self, size: int) -> None:
        self._size, self._least = size, -math.inf
        self._found: dict[tuple[float, int], Place] = {}

    def offer(self, score: float, checksum: int, place: Place) -> None:
        if score >= self._least:
            self._found.setdefault((score, checksum), place)
            if len(self._found) > 2 * self._size:
                kept = sorted(self._found.items(), reverse=True)[: self._size]
                self._found, self._least = dict(kept), kept[-1][0][0]

    def places(self) -> list[Place]:
        return [place for _, place in sorted(self._found.items(), reverse=True)[: self._size]]


def _sentences_at(corpus: Corpus, places: Sequence[Place]) -> list[Sentence]:
    wanted = defaultdict(list)
    for key, offset in places:
        wanted[key].append(offset)
    found = {
        (key, offset): _sentence_at(parse, len(text[:offset].decode(errors="ignore")))
        for key, text, parse in corpus.parses(wanted)
        for offset in wanted[key]
    }
    sentences = filter(None, map(found.get, places))
    return list({sentence.text: sentence for sentence in sentences if len(sentence.text) <= LONGEST}.values())


def _sentence_at(parse: Parse, offset: int) -> Sentence | None:
    return next((sentence for sentence in parse.sentences if offset < sentence.ends[-1]), None)
