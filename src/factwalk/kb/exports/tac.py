"""The TAC KBP 2016 Cold Start format. Offsets are inclusive, and each assertion must be attested in one document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlalchemy import select

from factwalk import gazetteer
from factwalk.core.ids import content_id
from factwalk.core.result import Argument
from factwalk.core.schema import RelationType
from factwalk.core.schema_files import BUILT_IN
from factwalk.kb import dates
from factwalk.kb.clusters import read_clusters
from factwalk.kb.exports.rows import BATCH
from factwalk.kb.known_entities import DBPEDIA, GEONAMES, WIKIDATA
from factwalk.kb.ledger import read_documents
from factwalk.kb.paging import scan
from factwalk.kb.places import links_of
from factwalk.kb.presentation import present
from factwalk.kb.relation_queries import selected
from factwalk.kb.tables import documents, entities, facts, signatures
from factwalk.kb.transaction import Transaction, keyed
from factwalk.kb.views import Cluster, CombinedRelation, Selection, SourcedEvidence
from factwalk.kb.vocabulary import fits, vocabulary_of

RUN, SCHEMA = "factwalk", "tac-kbp"
TYPES = {"PERSON": "PER", "ORGANIZATION": "ORG", "GPE": "GPE", "FACILITY": "FAC", "LOCATION": "LOC"}
MOST_FILLERS = 10
LONGEST_SPAN = 150
_PREDICATES = {"name": "mention", "nominal": "nominal_mention"}
_PLAIN_ID = re.compile(r'[^\s\x00-\x1f:,;#"]+')

Mention = tuple[int, int, str]


class Filler(NamedTuple):
    """The last three fields of a slot's line."""

    value: str
    provenance: str
    confidence: str
    end: Argument | None
    """The entity that it is, unless it is a string."""


def write(tx: Transaction, selection: Selection) -> Iterator[bytes]:
    """The entities and their mentions, document by document, and then each entity's slots."""
    yield f"{RUN}\n".encode()
    writer, keys = _Writer(tx, selection), scan(tx, select(documents.c.id), [documents.c.id], None, BATCH)
    for (key,) in keys:
        yield _lines(writer.mentions(key))
    for cluster in writer.typed:
        yield _lines(writer.assertions(cluster))


def _lines(lines: Iterator[Sequence[str]]) -> bytes:
    return "".join("\t".join(line) + "\n" for line in lines).encode()


class _Writer:
    def __init__(self, tx: Transaction, selection: Selection) -> None:
        self.tx, self.vocabulary = tx, vocabulary_of(SCHEMA)
        self.selected = selected(tx, selection)
        self.typed: dict[str, Any] = {}
        self.named_in = lru_cache(maxsize=1000)(self._named_in)
        self.slots = lru_cache(maxsize=10_000)(self._slots)

    def mentions(self, key: str) -> Iterator[Sequence[str]]:
        """The lines of the entities that a document names. Its first longest name is an entity's canonical one."""
        document, named = read_documents(self.tx, [key])[key], self.named_in(key)
        for cluster in sorted(read_clusters(self.tx, named).values(), key=lambda cluster: named[cluster.id]):
            if cluster.type in TYPES:
                yield from self._introduce(cluster)
                mentions = named[cluster.id]
                canonical = max((m for m in mentions if m[2] == "name"), key=lambda m: m[1] - m[0])
                for (start, end, _), predicate in (
                    *((m, _PREDICATES[m[2]]) for m in mentions),
                    (canonical, "canonical_mention"),
                ):
                    yield f":{cluster.id}", predicate, _quoted(document.text[start:end]), _span(document.id, start, end)

    def _introduce(self, cluster: Cluster) -> Iterator[Sequence[str]]:
        if cluster.id not in self.typed:
            self.typed[cluster.id] = cluster.type
            yield f":{cluster.id}", "type", TYPES[cluster.type]
            if link := _link(cluster.links):
                yield f":{cluster.id}", "link", _quoted(link)

    def _named_in(self, document: str) -> dict[str, list[Mention]]:
        """By cluster, a document's names and nominals, for the clusters that it has a name for."""
        rows = self.tx.rows(entities.c.document, [document], entities.c.signature, entities.c.mentions)
        placed = dict(self.tx.rows(signatures.c.id, {row[0] for row in rows}, signatures.c.id, signatures.c.cluster))
        found: dict[str, set[Any]] = defaultdict(set)
        for signature, mentions in rows:
            usable = (m for m in from_json(mentions) if m[2] in _PREDICATES and m[1] - m[0] <= LONGEST_SPAN)
            found[placed[signature]].update(map(tuple, usable))
        return {cluster: sorted(each) for cluster, each in found.items() if any(m[2] == "name" for m in each)}

    def assertions(self, cluster: str) -> Iterator[Sequence[str]]:
        """An entity's slots, each with its inverse. A relation that is cut at either end is cut at both."""
        for slot, fillers in self.slots(cluster).items():
            for filler in fillers:
                end = filler.end
                inverse = end and self.vocabulary.inverse(slot, self.typed[cluster], end.type)
                theirs = self.slots(end.id).get(inverse, []) if end and inverse else []
                is_mutual = any(other.value == f":{cluster}" for other in theirs)
                if is_mutual or len(theirs) < MOST_FILLERS:
                    yield f":{cluster}", slot, *filler[:3]
                    if inverse and not is_mutual:
                        yield filler.value, inverse, f":{cluster}", filler.provenance, filler.confidence

    def _slots(self, cluster: str) -> dict[str, list[Filler]]:
        """The best fillers of each slot (OpenKN 4.5)."""
        rows = list(self.selected.rows(self.tx, BATCH, facts.c.subject == cluster))
        found: dict[str, dict[str, Filler]] = defaultdict(dict)
        for relation in sorted(present(self.tx, rows), key=lambda r: (bool(r.qualifiers.former), -r.confidence, r.id)):
            slot = self._slot_of(relation)
            room = slot and len(found[slot.name]) < (1 if slot.single_valued else MOST_FILLERS)
            if slot and room and (filler := self._filler(relation, slot)):
                found[slot.name].setdefault(filler.value, filler)
        return {name: list(found[name].values()) for name in sorted(found)}

    def _slot_of(self, r: CombinedRelation) -> RelationType | None:
        """A relation's slot. Those of the other built-in schemas have one if they mean the same."""
        types = r.subject.type, r.object.type
        if r.schema_name == SCHEMA:
            slot = self.vocabulary.relations.get(r.relation)
            return slot if slot and slot.offered and fits(slot, *types) else None
        meaning = vocabulary_of(r.schema_name).meaning(r.relation, *types) if r.schema_name in BUILT_IN else None
        named = meaning and self.vocabulary.name_for(meaning, *types, self._level(r.object))
        return named[0] if named and not named[1] else None

    def _level(self, end: Argument) -> str | None:
        if end.type != "GPE" or not end.id:
            return None
        links, places = set(read_clusters(self.tx, [end.id])[end.id].links), gazetteer.places(end.name)
        return next((p.kind for p in sorted(places, key=lambda p: links.isdisjoint(links_of(p)))), "city")

    def _filler(self, relation: CombinedRelation, slot: RelationType) -> Filler | None:
        is_entity = set(slot.object) <= TYPES.keys()
        needed = {relation.subject.id, relation.object.id} if is_entity else {relation.subject.id}
        by_document = defaultdict(list)
        for evidence in self._evidence(relation):
            by_document[evidence.document].append(evidence)
        for document, each in by_document.items():
            if needed <= self.named_in(keyed(document)).keys():
                spans = [] if is_entity else [(each[0].object.start, each[0].object.end)]
                spans += [span for evidence in each[: 4 if relation.inferred else 1] for span in _justifying(evidence)]
                provenance = ",".join(_span(document, *span) for span in list(dict.fromkeys(spans))[:4])
                value = f":{relation.object.id}" if is_entity else _string(relation, each[0])
                confidence = f"{max(relation.confidence, 0.0001):.4f}"
                return Filler(value, provenance, confidence, relation.object if is_entity else None) if value else None
        return None

    def _evidence(self, relation: CombinedRelation, depth: int = 4) -> Iterator[SourcedEvidence]:
        yield from relation.evidence
        if relation.inferred and not relation.evidence and depth:
            for premise in present(
                self.tx, sorted(self.tx.rows(facts.c.id, relation.inferred.premises), key=lambda row: row.id)
            ):
                yield from islice(self._evidence(premise, depth - 1), 3)


def _justifying(evidence: SourcedEvidence) -> list[tuple[int, int]]:
    """The sentence; if that is too long, from one end to the other; if that is too, each end with what follows it."""
    first, last = sorted((span.start, span.end) for span in (evidence.subject, evidence.object))
    for start, end in ((evidence.start, evidence.end), (first[0], max(first[1], last[1]))):
        if end - start <= LONGEST_SPAN:
            return [(start, end)]
    return [(first[0], first[0] + LONGEST_SPAN), (max(first[0], last[1] - LONGEST_SPAN), last[1])]


def _string(relation: CombinedRelation, evidence: SourcedEvidence) -> str | None:
    if relation.object.type == "DATE":
        parts = dates.parts(relation.object.value)
        padded = (relation.object.value or "").split("-") + ["XX"] * (3 - len(parts))
        return _quoted("-".join(padded)) if parts and parts[0] > 0 else None
    written = evidence.text[evidence.object.start - evidence.start : evidence.object.end - evidence.start]
    return _quoted(written if relation.evidence and written else relation.object.name)


def _link(links: Sequence[str]) -> str | None:
    """One link: to the user's reference KB, or else to Wikidata or GeoNames."""
    own = [f"reference:{link}" for link in links if not link.startswith((WIKIDATA, GEONAMES, DBPEDIA))]
    for name, prefix in (("wikidata", WIKIDATA), ("geonames", GEONAMES)):
        own += [f"{name}:{link.removeprefix(prefix).rstrip('/')}" for link in links if link.startswith(prefix)]
    return next(iter(own), None)


def _quoted(text: str) -> str:
    return '"' + re.sub(r"[\s\x00-\x1f]", " ", text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _span(document: str, start: int, end: int) -> str:
    """A document id that holds the format's own punctuation gives way to a plain one."""
    if not _PLAIN_ID.fullmatch(document):
        document = content_id("_".join(_PLAIN_ID.findall(document))[:100] or "d", document)
    return f"{document}:{start}-{min(end, start + LONGEST_SPAN) - 1}"
