"""Rebuilds the dbpedia, wikidata and tac-kbp schemas: python -m lab.schemas.build --data FOLDER"""

import argparse
import csv
import gzip
import json
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from factwalk.core.kinds import ENTITY_TYPES, LITERAL_TYPES
from factwalk.core.schema import Schema, in_order
from factwalk.grounder.paper.ontology import Ontology, read_rdf
from lab.schemas.mappings import Link, linked_fields, read_links

Fields = dict[str, Any]

_ENTITIES = tuple(name for name in ENTITY_TYPES if name not in LITERAL_TYPES)
_WIKIDATA_OBJECTS = {"wikibase-item": _ENTITIES, "time": ("DATE",), "quantity": ("NUMBER",)}
_TAC_TYPES = {"per": "PERSON", "org": "ORGANIZATION", "gpe": "GPE"}
_TAC_PLACES = {"cit": "city", "state": "state", "countr": "country"}


def dbpedia(data: Path) -> Schema:
    """Every property of the ontology."""
    uses = Counter(triple.predicate.value for triple in read_rdf(data / "dbpedia/triples.nt.gz"))
    relations = {
        each.name.removeprefix("dbo:"): {
            "description": each.comment,
            "aliases": [each.label] if each.label else [],
            "subject": each.subject,
            "object": each.object,
            "uses": uses[each.iri],
        }
        for each in Ontology(data / "dbpedia/ontology.ttl.gz").properties
    }
    return _schema("dbpedia", "dbo:", "The DBpedia ontology.", relations)


def wikidata(data: Path) -> Schema:
    """Wikidata's properties, but for its external identifiers."""
    with (data / "wikidata/properties.jsonl").open(encoding="utf-8") as lines:
        relations = {
            each["id"]: {
                "description": each["description"] or "",
                "aliases": [each["label"], *each["aliases"]],
                "object": _WIKIDATA_OBJECTS.get(each["datatype"], ("TEXT",)),
                "uses": each.get("uses", 0),
            }
            for each in map(json.loads, lines)
        }
    return _schema("wikidata", "wdt:", "Wikidata's properties.", relations)


def _schema(name: str, prefix: str, description: str, relations: dict[str, Fields]) -> Schema:
    notes = {key: text.split() for key, text in _notes(name).items()}
    links = read_links(name)
    named = {part for names in notes.values() for entry in names for part in entry.split("/")} | links.keys()
    if strays := named - relations.keys():
        raise ValueError(f"{name} has no {sorted(strays)}")
    for key, fields in relations.items():
        fields |= {"name": prefix + key, "offered": key in links or key in notes["described"]}
        fields |= {flag: key in notes[flag] for flag in ("single_valued", "symmetric")}
        fields |= linked_fields(links[key]) if key in links else {}
    for one, other in (pair.split("/") for pair in notes["inverses"]):
        relations[one]["inverse"], relations[other]["inverse"] = prefix + other, prefix + one
    return Schema(name=name, description=description, relations=list(relations.values()))


def tac_kbp(data: Path) -> Schema:
    """The 41 slots, then the inverse-only ones."""
    with (data / "tac/slots.tsv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    links, meanings = read_links("tac-kbp"), _notes("tac-kbp")
    relations = []
    for row in rows:
        name = row["slot"]
        fields = _slot(row)
        if row["kind"] == "slot":
            fields |= linked_fields(list(_within(links[name], fields)))
            fields |= {"description": meanings[name], "place": _place(name)}
        else:
            fields |= {"description": f"The inverse of {fields['inverse']}.", "offered": False}
        relations.append(fields)
    return Schema(name="tac-kbp", description="The slots of TAC KBP 2016 Cold Start.", relations=relations)


def _slot(row: dict[str, str]) -> Fields:
    name, fillers = row["slot"], [kind for kind in row["filler"].split(",") if kind != "string"]
    # Where the inverse depends on the filler's type, each of the inverses names this slot instead.
    inverse = f"{fillers[0]}:{row['inverse']}" if len(fillers) == 1 else None
    return {
        "name": name,
        "subject": (_TAC_TYPES[name[:3]],),
        "object": in_order(_TAC_TYPES[kind] for kind in fillers),
        "single_valued": row["values"] == "one",
        "symmetric": inverse == name,
        "inverse": None if inverse == name else inverse,
    }


def _within(links: list[Link], slot: Fields) -> Iterator[Link]:
    """A slot's own types narrow those of its trained relations. A string filler may be of any type."""
    for link in links:
        yield link._replace(subject=slot["subject"], object=slot["object"] or link.object)


def _place(slot: str) -> str | None:
    return next((kind for start, kind in _TAC_PLACES.items() if slot[4:].startswith(start)), None)


def _notes(schema: str) -> dict[str, str]:
    return yaml.safe_load(Path(__file__).with_name(f"{schema}.yaml").read_bytes())


def main() -> None:
    """Writes the three schemas into the package."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds dbpedia/, wikidata/ and tac/")
    data = parser.parse_args().data
    for schema in (dbpedia(data), wikidata(data), tac_kbp(data)):
        target = Path(str(files("factwalk.core") / "schemas" / f"{schema.name}.json.gz"))
        target.write_bytes(gzip.compress(schema.model_dump_json(exclude_defaults=True).encode(), mtime=0))
        trained, offered = (sum(bool(getattr(r, field)) for r in schema.relations) for field in ("same_as", "offered"))
        print(f"{schema.name}: {len(schema.relations)} relations, {trained} trained, {offered - trained} described")


if __name__ == "__main__":
    main()
