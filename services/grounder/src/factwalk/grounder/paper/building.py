"""Builds a relation index from an ontology and its triples, in memory that does not grow with the triples.

The first pass sums every triple's vectors and samples each relation's triples. The second finds the types of the
sampled entities alone.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from pyoxigraph import Literal, NamedNode

from factwalk.core.errors import BadInputError
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.grounder.paper.equations import Array, evenly, type_probabilities
from factwalk.grounder.paper.index import RelationIndex
from factwalk.grounder.paper.ontology import Ontology, Types, local_name, read_rdf
from factwalk.grounder.paper.vectors import Vector, word_vectors, words_of

SAMPLE = 1000
"""Triples of a relation that estimate Eq. 11, to within about 0.03."""

_LITERAL_CHARACTERS = 200
"""Of a long literal, such as an abstract, only the start is embedded."""
_REPORT_EVERY = 10_000
_RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"

Node = NamedNode | Literal
Triple = tuple[NamedNode, str, Node]
End = str | Types
"""An entity's IRI, or a literal's types."""


def build_index(
    ontology: Path, triples: Sequence[Path], progress: Callable[[int], None] | None = None
) -> RelationIndex:
    """Indexes the ontology's properties. `progress` is told how many triples have been read, over both passes."""
    for path in triples:
        if not path.is_file():
            raise BadInputError(f"{path} is not a file. The triples are read twice, so a pipe will not do.")
    known, reader = Ontology(ontology), _Reader(triples, progress)
    names = [each.name for each in known.properties]
    repeats = Counter(names)
    tally = _Tally(known)
    for triple in reader:
        tally.add(*triple)
    if triples and not any(tally.counts):
        raise BadInputError(f"No triple in {', '.join(map(str, triples))} uses a property of {ontology}.")
    counts = np.array(tally.counts, np.int64)
    return RelationIndex(
        names=np.array([each.name if repeats[each.name] == 1 else each.iri for each in known.properties]),
        labels=np.array([each.label for each in known.properties]),
        counts=counts,
        translations=(tally.sums / np.maximum(counts, 1)[:, None]).astype(np.float16),
        signatures=_signatures(known, tally.samples, _entity_types(known, tally.samples, reader)),
    )


class _Reader:
    """The files' triples, as often as they are asked for. A blank node has no name to embed."""

    def __init__(self, paths: Sequence[Path], progress: Callable[[int], None] | None) -> None:
        self._paths, self._progress, self._read = paths, progress, 0

    def __iter__(self) -> Iterator[Triple]:
        for head, predicate, tail, _ in chain.from_iterable(map(read_rdf, self._paths)):
            self._read += 1
            if self._progress and self._read % _REPORT_EVERY == 0:
                self._progress(self._read)
            if isinstance(head, NamedNode) and isinstance(tail, Node):
                yield head, predicate.value, tail


class _Tally:
    """For each relation, the sum of Eq. 7 and a uniform sample of its triples."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._rows = {each.iri: row for row, each in enumerate(ontology.properties)}
        self._random = random.Random(0)
        self.counts = [0] * len(self._rows)
        self.sums = np.zeros((len(self._rows), word_vectors().width))
        self.samples: list[list[tuple[End, End]]] = [[] for _ in self._rows]

    def add(self, head: NamedNode, predicate: str, tail: Node) -> None:
        if (row := self._rows.get(predicate)) is None:
            return
        self.counts[row] += 1
        self.sums[row] += _embed(_text(head)) - _embed(_text(tail))
        sample = self.samples[row]
        slot = len(sample) if len(sample) < SAMPLE else self._random.randrange(self.counts[row])
        if slot < SAMPLE:
            end = self._ontology.types_of(tail.datatype.value) if isinstance(tail, Literal) else tail.value
            sample[slot : slot + 1] = [(head.value, end)]


def _text(node: Node) -> str:
    if isinstance(node, Literal):
        return node.value[:_LITERAL_CHARACTERS]
    return unquote(local_name(node.value))


@lru_cache(20_000)
def _embed(text: str) -> Vector:
    return word_vectors().mean(words_of(text))


@cache
def _vote(types: Types) -> Array:
    return evenly(types) * bool(types)


def _entity_types(ontology: Ontology, samples: list[list[tuple[End, End]]], reader: _Reader) -> Callable[[End], Array]:
    """An entity's type is what `rdf:type` says, or else what most of its relations' domains and ranges say."""
    entities = dict.fromkeys(end for sample in samples for ends in sample for end in ends if isinstance(end, str))
    rows = {iri: row for row, iri in enumerate(entities)}
    declared, implied = np.zeros((2, len(rows), len(ENTITY_TYPES)), np.float32)
    properties = {each.iri: each for each in ontology.properties}
    for head, predicate, tail in reader:
        if predicate == _RDF_TYPE and head.value in rows:
            declared[rows[head.value]] += _vote(ontology.types_of(tail.value))
        elif each := properties.get(predicate):
            for node, types in ((head, each.subject), (tail, each.object)):
                if types and isinstance(node, NamedNode) and node.value in rows:
                    implied[rows[node.value]] += _vote(types)
    votes = np.where(declared.any(axis=1, keepdims=True), declared, implied)
    winners = type_probabilities(((votes > 0) & (votes == votes.max(axis=1, keepdims=True))).astype(np.float32))
    return lambda end: winners[rows[end]] if isinstance(end, str) else _vote(end)


def _signatures(ontology: Ontology, samples: list[list[tuple[End, End]]], types_of: Callable[[End], Array]) -> Array:
    """Eq. 11. An end that no triple gives a type takes the ontology's domain or range."""
    signatures = np.array([[evenly(each.subject), evenly(each.object)] for each in ontology.properties])
    for row, sample in enumerate(samples):
        for side, ends in enumerate(zip(*sample, strict=True)):
            counts = np.sum([types_of(end) for end in ends], axis=0)
            if counts.any():
                signatures[row, side] = type_probabilities(counts)
    return signatures
