"""Reads RDF files as streams, and an ontology's properties with the entity types of their domains and ranges."""

import bz2
import gzip
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

import yaml
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from factwalk.core.errors import BadInputError
from factwalk.core.kinds import EntityType
from factwalk.core.schema import in_order

Types = tuple[EntityType, ...]

_OPENERS: dict[str, Callable[..., IO[bytes] | Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_PROPERTY_CLASSES = {"Property", "ObjectProperty", "DatatypeProperty"}
_UNITS = "http://dbpedia.org/datatype/"


def read_rdf(path: Path) -> Iterator[Quad]:
    """A file's triples, one at a time. Its ending gives the format; Turtle, the default, includes N-Triples."""
    opener = _OPENERS.get(path.suffix.lower())
    ending = (path.with_suffix("") if opener else path).suffix.lower()[1:]
    syntax = RdfFormat.RDF_XML if ending == "owl" else RdfFormat.from_extension(ending) or RdfFormat.TURTLE
    try:
        with (opener or open)(path, "rb") as file:
            # Real dumps hold IRIs that a strict reader refuses.
            yield from parse(file, syntax, lenient=True)
    except (OSError, EOFError, SyntaxError, zlib.error) as error:
        raise BadInputError(f"Cannot read {path} as {syntax.name}: {error}") from None


def local_name(iri: str) -> str:
    """What follows the last slash or hash."""
    return iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :]


@dataclass(frozen=True)
class Property:
    """A relation of an ontology. No types means any."""

    iri: str
    label: str
    comment: str
    subject: Types
    object: Types

    @property
    def name(self) -> str:
        """As `dbo:birthPlace` in DBpedia, `wdt:P19` in Wikidata, and otherwise the local name."""
        return self.iri.replace("http://dbpedia.org/ontology/", "dbo:") if _in_dbpedia(self.iri) else _short(self.iri)


def _in_dbpedia(iri: str) -> bool:
    return iri.startswith("http://dbpedia.org/ontology/")


def _short(iri: str) -> str:
    return "wdt:" * iri.startswith("http://www.wikidata.org/prop/direct/") + local_name(iri)


class Ontology:
    """The properties and the class tree of one RDFS or OWL file."""

    def __init__(self, path: Path) -> None:
        self._said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value, _ in read_rdf(path):
            english = isinstance(value, Literal) and (value.language or "en").startswith("en")
            if isinstance(subject, NamedNode) and (english or isinstance(value, NamedNode)):
                self._said[subject.value][local_name(predicate.value)].append(value.value)
        self.types_of = cache(self._types_of)
        self.properties = [self._property(iri) for iri in sorted(self._said) if self._is_property(iri)]
        if not self.properties:
            raise BadInputError(f"{path} declares no rdf:Property, owl:ObjectProperty or owl:DatatypeProperty.")

    def _is_property(self, iri: str) -> bool:
        # DBpedia repeats some properties for each class and unit, as in `Person/height`.
        repeated = _in_dbpedia(iri) and iri.count("/") > 4
        return not repeated and not _PROPERTY_CLASSES.isdisjoint(map(local_name, self._said[iri]["type"]))

    def _property(self, iri: str) -> Property:
        said = self._said[iri]
        ends = (said[end] + said[f"{end}Includes"] for end in ("domain", "range"))
        subject, object_ = (in_order(*map(self.types_of, classes)) for classes in ends)
        label, comment = (" ".join(" ".join(said[field][:1]).split()) for field in ("label", "comment"))
        return Property(iri, label, comment, subject, object_)

    def _types_of(self, iri: str) -> Types:
        """The entity types of a class or datatype: those of its nearest known ancestors."""
        if iri.startswith(_UNITS):
            return ("NUMBER",)
        level, seen = {iri}, {iri}
        while level:
            if types := in_order(*(_class_types().get(local_name(name).lower(), ()) for name in level)):
                return types
            level = {parent for name in level if name in self._said for parent in self._said[name]["subClassOf"]} - seen
            seen |= level
        return ()


@cache
def _class_types() -> dict[str, Types]:
    table = yaml.safe_load((files("factwalk.grounder.paper") / "class_types.yaml").read_bytes())
    return {name.lower(): tuple(types.split()) for types, names in table.items() for name in names.split()}
