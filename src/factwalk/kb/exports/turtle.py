"""RDF in Turtle: each relation as a plain triple, and again as an `rdf:Statement` that carries its provenance."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json
from pyoxigraph import Literal, NamedNode

from factwalk.core.result import Argument
from factwalk.kb import dates
from factwalk.kb.clusters import read_clusters
from factwalk.kb.exports.rows import batches
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import Cluster, CombinedRelation, Selection, SourcedEvidence

PREFIXES = {
    "dbo": "http://dbpedia.org/ontology/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "dct": "http://purl.org/dc/terms/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "fw": "urn:factwalk:",
}
_DATE_TYPES = ("xsd:gYear", "xsd:gYearMonth", "xsd:date")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PREFIXED = re.compile(r"(?:dbo|wdt):[A-Za-z]\w*", re.ASCII)


def write(tx: Transaction, selection: Selection) -> Iterator[bytes]:
    """An entity or a document is described in each batch that names it: in RDF, saying a thing twice adds nothing."""
    yield "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()).encode()
    for batch in batches(tx, selection, None):
        named = read_clusters(tx, {end.id for r in batch for end in (r.subject, r.object) if end.id})
        sources = {evidence.document: evidence for relation in batch for evidence in relation.evidence}
        entities = (_entity(named[key]) for key in sorted(named))
        yield "".join([*entities, *map(_document, sources.values()), *map(_relation, batch)]).encode()


def _about(subject: str, said: list[tuple[str, str]]) -> str:
    return f"\n{subject} " + " ;\n    ".join(map(" ".join, said)) + " .\n"


def _entity(cluster: Cluster) -> str:
    said = [("a", f"fw:{cluster.type}"), ("rdfs:label", _text(cluster.name))]
    said += [("skos:altLabel", _text(name)) for name in cluster.names[1:]]
    return _about(f"fw:{cluster.id}", said + [_link(link) for link in cluster.links])


def _link(link: str) -> tuple[str, str]:
    try:
        return "owl:sameAs", str(NamedNode(link))
    except ValueError:
        return "dct:identifier", _text(link)


def _document(evidence: SourcedEvidence) -> str:
    said = [("a", "prov:Entity"), ("dct:identifier", _text(evidence.document))]
    said += [("dct:date", _value(evidence.date.isoformat()))] if evidence.date else []
    said += [(_own("metadata", name), _text(value)) for name, value in evidence.metadata.items()]
    return _about(_own("document", evidence.document), said)


def _relation(r: CombinedRelation) -> str:
    predicate = r.relation if _PREFIXED.fullmatch(r.relation) else _own("relation", r.schema_name, r.relation)
    triple = f"fw:{r.subject.id}", predicate, _object(r.object)
    said = [("a", "rdf:Statement"), *zip(("rdf:subject", "rdf:predicate", "rdf:object"), triple, strict=True)]
    said.append(("fw:confidence", f"{r.confidence:.4f}"))
    for name, value in r.qualifiers.model_dump().items():
        said.append((f"fw:{name}", "true" if value is True else _value(value) if dates.parts(value) else _text(value)))
    if r.inferred:
        said += [
            ("fw:rule", _text(r.inferred.rule)),
            *(("prov:wasDerivedFrom", f"fw:{p}") for p in r.inferred.premises),
        ]
    for e in r.evidence:
        source = _own("document", e.document)
        quoted = f"[ prov:value {_text(e.text)} ; prov:wasQuotedFrom {source} ; fw:start {e.start} ; fw:end {e.end} ]"
        said += [("prov:wasDerivedFrom", source), ("fw:evidence", quoted)]
    asserted = f"\n{' '.join(triple)} ." if r.best else ""
    return asserted + _about(f"fw:{r.id}", said)


def _object(end: Argument) -> str:
    if end.id:
        return f"fw:{end.id}"
    if end.type == "DATE" and end.value and dates.parts(end.value):
        return _value(end.value)
    return (
        end.value
        if end.type == "NUMBER" and end.value and _NUMBER.fullmatch(end.value)
        else _text(end.value or end.name)
    )


def _value(date: str) -> str:
    return f'"{date}"^^{_DATE_TYPES[len(dates.parts(date)) - 1]}'


def _text(value: Any) -> str:
    return str(Literal(value if isinstance(value, str) else to_json(value).decode()))


def _own(kind: str, *names: str) -> str:
    return f"<{PREFIXES['fw']}{kind}:{':'.join(quote(name, safe='') for name in names)}>"
