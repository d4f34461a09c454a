"""Builds the index of well-known entities that the wheel ships.

python -m lab.kb.build_index --data FOLDER
"""

import argparse
import gzip
import json
import math
import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import quote, unquote

from factwalk import gazetteer
from factwalk.kb.known_entities import INDEX, ROUTES, place_key
from factwalk.kb.lexicon import fields_of
from factwalk.kb.linking import lies_in, read_description
from factwalk.kb.names import content_words, name_key
from factwalk.kb.reference import Entry, routes_to, type_of
from factwalk.kb.transaction import dump

TABLES = """
CREATE TABLE entries (id INTEGER PRIMARY KEY, entry TEXT);
CREATE TABLE keys (key TEXT, id INTEGER, route INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE name_parts (word TEXT PRIMARY KEY, people INTEGER) WITHOUT ROWID;
"""
WELL_KNOWN = 0.5
"""Only an entity as popular as this is found by some of the words of its name."""
UNLABELLED = re.compile(r"Q\d+")
LEVELS = {
    "country": re.compile(r"\b(?:sovereign state|country|nation|republic)\b"),
    "city": re.compile(r"\b(?:city|town|comm?une|municipality|capital|seat|village|borough|place|suburb|settlement)\b"),
    "state": re.compile(r"\b(?:state|province|region|prefecture|territory|canton|land|oblast|constituent|country)\b"),
}
GONE = re.compile(r"\b(?:historical|former|ancient|defunct)\b")


def read_entry(row: dict) -> Entry:
    """A row of Wikidata's. An alias with a comma in it cannot be told from two where they were joined by commas."""
    classes = [label for label in row["types"] if not UNLABELLED.fullmatch(label)]
    kind = type_of([*classes[:1], row["description"], *classes[1:]])
    if not classes and not kind and fields_of(content_words(row["description"])) and row["name"][:1].isupper():
        kind = "PERSON"
    joined = row.get("aliases_joined", "").split(", ")
    aliases = row["aliases"] + (joined if kind != "GPE" else [a for a in joined if not gazetteer.places(a)])
    aliases = [alias for alias in aliases if alias[:1].isupper()]
    fame = (
        0.4 * bool(row.get("wikipedia"))
        + 0.05 * min(len(aliases), 4)
        + 0.4 * max(0, 1 - math.log10(int(row["id"][1:])) / 7)
    )
    description = (
        row["description"] if row["description"] and kind != "GPE" else ", ".join([row["description"], *classes[:1]])
    )
    return Entry([row["id"]], row["name"], aliases, kind, description, min(fame * 1.2, 1))


def place_of(entry: Entry) -> gazetteer.Place | None:
    """The one place of the gazetteer that has an entry's name and level, and lies where its description says."""
    regions = read_description(entry.description).regions - {(entry.name,)}
    regions = {region for region in regions if name_key(region[-1]) != name_key(entry.name)} or regions
    found = set()
    for place in gazetteer.places(entry.name):
        region = tuple(filter(None, (place.country, place.state)))
        if LEVELS[place.kind].search(entry.description) and (place.kind == "country" or lies_in(region, regions)):
            found.add(place)
    if GONE.search(entry.description.partition(",")[0]) or not found:
        return None
    level = min({place.kind for place in found}, key=lambda kind: LEVELS[kind].search(entry.description).start())
    best, *others = sorted((place for place in found if place.kind == level), key=lambda place: -place.population)
    return (
        best if not others or (entry.popularity >= WELL_KNOWN and best.population > 10 * others[0].population) else None
    )


def places_of(entries: list[Entry]) -> dict[str, gazetteer.Place]:
    """By entry, its place. Where several entries claim one, a clearly better known entry has it."""
    claims = defaultdict(list)
    for entry in entries:
        if entry.type == "GPE" and (place := place_of(entry)):
            claims[place].append(entry)
    ranked = {place: sorted(rivals, key=lambda entry: -entry.popularity) for place, rivals in claims.items()}
    return {
        r[0].links[0]: place for place, r in ranked.items() if len(r) == 1 or r[0].popularity > r[1].popularity + 0.1
    }


def page_of(row: dict) -> str:
    """The end of its DBpedia IRI; "=" where that is its name."""
    title = unquote((row.get("wikipedia") or "").partition("/wiki/")[2])
    page = re.sub(r'["%<>?\\^`{|}# ]', lambda match: quote(match[0]), title)
    return "=" if page == row["name"].replace(" ", "_") else page


def build(source: Path, target: Path) -> int:
    """Writes the index, and counts its entries."""
    with gzip.open(source, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if not UNLABELLED.fullmatch(row["name"])]
    entries = [read_entry(row) for row in rows]
    places, stored, keys = places_of(entries), [], []
    for row, entry in zip(rows, entries, strict=True):
        number, place = int(row["id"][1:]), places.get(row["id"])
        geonames = (place.geonames_id or 0) if place else 0
        stored.append(
            (
                number,
                dump(
                    [entry.name, entry.type, entry.description, round(100 * entry.popularity), page_of(row), geonames]
                ),
            )
        )
        routes = routes_to(entry).items()
        keys += [
            (key, number, ROUTES.index(route))
            for key, route in routes
            if route != "text" or entry.popularity >= WELL_KNOWN
        ]
        if place:
            keys.append((place_key(place), number, 0))
    people = (name_key(entry.name).split() for entry in entries if entry.type == "PERSON")
    parts = Counter(word for words in people if len(words) > 1 for word in {words[0], words[-1]})
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(target)) as index:
        index.executescript(TABLES)
        index.executemany("INSERT INTO entries VALUES (?, ?)", sorted(stored))
        index.executemany("INSERT INTO keys VALUES (?, ?, ?)", sorted(keys))
        index.executemany("INSERT INTO name_parts VALUES (?, ?)", sorted(parts.items()))
        index.commit()
        index.execute("VACUUM")
    print(f"{len(stored):,} entries under {len(keys):,} keys; {len(places):,} are places of the gazetteer")
    return len(stored)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True)
    scratch = INDEX.with_suffix(".new")
    build(arguments.parse_args().data / "wikidata/entities.jsonl.gz", scratch)
    scratch.replace(INDEX)
