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
WELL_KNOWN = 0.4
"""Only an entity as popular as this is found by some of the words of its name."""
FIRST_ITEMS = 10_000
"""Wikidata began with the best known, though the source lacks some of their Wikipedia addresses."""
RESOURCE = re.compile(r"<http://dbpedia.org/resource/([^>]+)>")
UNLABELLED = re.compile(r"Q\d+")
LARGE = 200_000
LEVELS = {
    level: re.compile(rf"\b(?:{words.replace(' ', '|')})\b")
    for level, words in {
        "country": "state country nation republic monarchy principality territory dependency collectivity empire "
        "overseas special",
        "city": "city town comm?une municipality capital seat village borough place suburb settlement metropolis "
        "district urban",
        "state": "state province region prefecture territory canton land oblast constituent country community county "
        "department governorate voivodeship emirate republic subject krai part",
    }.items()
}
GONE = re.compile(r"^(?:\w+ )?(?:historical|former|defunct)\b|^ancient (?!city)|\d{4}(?: and | to |[-–])\d{4}")


def mentions_in(triples: Path) -> Counter[str]:
    """How many of DBpedia's triples name each page."""
    with gzip.open(triples, "rt", encoding="utf-8") as lines:
        return Counter(unquote(page) for line in lines for page in RESOURCE.findall(line))


def read_entry(row: dict, cited: Counter[str]) -> Entry:
    """A row of Wikidata's. An alias with a comma in it cannot be told from two where they were joined by commas."""
    classes = [label for label in row["types"] if not UNLABELLED.fullmatch(label)]
    kind = type_of([*classes[:1], row["description"], *classes[1:]])
    if not classes and not kind and fields_of(content_words(row["description"])) and row["name"][:1].isupper():
        kind = "PERSON"
    joined = row.get("aliases_joined", "").split(", ")
    aliases = row["aliases"] + (joined if kind != "GPE" else [a for a in joined if not gazetteer.places(a)])
    aliases = [alias for alias in aliases if alias[:1].isupper()]
    fame = (
        0.4 * bool(row.get("wikipedia") or int(row["id"][1:]) < FIRST_ITEMS)
        + 0.05 * min(len(aliases), 4)
        + 0.4 * max(0, 1 - math.log10(int(row["id"][1:])) / 7)
    )
    page = unquote((row.get("wikipedia") or "").partition("/wiki/")[2]) or row["name"].replace(" ", "_")
    # Without its address, only a longer name is likely to be the page's own entity's.
    renown = min(math.log1p(cited[page]) / 5, 1) if row.get("wikipedia") or "_" in page else 0
    description = (
        row["description"] if row["description"] and kind != "GPE" else ", ".join([row["description"], *classes[:1]])
    )
    return Entry([row["id"]], row["name"], aliases, kind, description, min(fame * 1.2, 1) * 0.75 + renown * 0.25)


def place_of(entry: Entry, name: str) -> gazetteer.Place | None:
    """The one place of the gazetteer that has this name of an entry and its level, and lies where it is said to."""
    said, own = entry.description.lower(), name_key(name)
    regions = {region for region in read_description(entry.description).regions if name_key(region[-1]) != own}
    levels = {kind: found.start() for kind, words in LEVELS.items() if (found := words.search(said))}
    if "sovereign" in said:  # A city-state is a country first.
        levels = {"country": 0}
    places = [place for place in gazetteer.places(name) if place.kind in levels]
    inside = [p for p in places if p.country and lies_in(tuple(filter(None, (p.country, p.state))), regions)]
    # A description that names no country leaves only the name to go by.
    famous = [p for p in places if p.kind == "country" or (not regions and p.population > LARGE)]
    found = inside or famous * (entry.popularity >= WELL_KNOWN or any(p.kind == "country" for p in famous))
    if not found or (GONE.search(said.partition(",")[0]) and found[0].geonames_id):
        return None
    level = min(sorted({place.kind for place in found}), key=levels.__getitem__)
    if level == "state" and min(levels, key=levels.__getitem__) == "city":
        return None
    best, *others = sorted((place for place in found if place.kind == level), key=lambda place: -place.population)
    is_clear = not others or (entry.popularity >= WELL_KNOWN and best.population > 10 * others[0].population)
    return best if is_clear else None


def places_of(entries: list[Entry]) -> dict[str, gazetteer.Place]:
    """By entry, its place. Of several entries that claim one, a clearly better known has it; a title beats an alias."""
    claims = defaultdict(list)
    for entry in (entry for entry in entries if entry.type in ("GPE", None)):
        names = [entry.name, *(alias for alias in entry.aliases if len(alias) > 3)]
        if claim := next(((place, name) for name in names if (place := place_of(entry, name))), None):
            claims[claim[0]].append((entry.popularity + 0.3 * (claim[1] == entry.name), entry.links[0]))
    ranked = {place: sorted(rivals, reverse=True) for place, rivals in claims.items()}
    return {r[0][1]: place for place, r in ranked.items() if len(r) == 1 or r[0][0] > r[1][0] + 0.05}


def page_of(row: dict) -> str:
    """The end of its DBpedia IRI; "=" where that is its name."""
    title = unquote((row.get("wikipedia") or "").partition("/wiki/")[2])
    page = re.sub(r'["%<>?\\^`{|}# ]', lambda match: quote(match[0]), title)
    return "=" if page == row["name"].replace(" ", "_") else page


def rows_of(row: dict, entry: Entry, place: gazetteer.Place | None) -> tuple[tuple, list[tuple]]:
    """An entry's row of `entries`, and its rows of `keys`."""
    number, kind, geonames = int(row["id"][1:]), "GPE" if place else entry.type, place and place.geonames_id
    stored = dump([entry.name, kind, entry.description, round(100 * entry.popularity), page_of(row), geonames or 0])
    routes = routes_to(entry) | ({place_key(place): "title"} if place else {})
    kept = {key: route for key, route in routes.items() if route != "text" or entry.popularity >= WELL_KNOWN}
    return (number, stored), [(key, number, ROUTES.index(route)) for key, route in kept.items()]


def build(data: Path, target: Path) -> None:
    """Writes the index."""
    with gzip.open(data / "wikidata/entities.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if not UNLABELLED.fullmatch(row["name"])]
    cited = mentions_in(data / "dbpedia/triples.nt.gz")
    entries = [read_entry(row, cited) for row in rows]
    places = places_of(entries)
    made = [rows_of(row, entry, places.get(row["id"])) for row, entry in zip(rows, entries, strict=True)]
    people = (name_key(entry.name).split() for entry in entries if entry.type == "PERSON")
    parts = Counter(word for words in people if len(words) > 1 for word in {words[0], words[-1]})
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(target)) as index:
        index.executescript(TABLES)
        index.executemany("INSERT INTO entries VALUES (?, ?)", sorted(stored for stored, _ in made))
        index.executemany("INSERT INTO keys VALUES (?, ?, ?)", sorted(key for _, keys in made for key in keys))
        index.executemany("INSERT INTO name_parts VALUES (?, ?)", sorted(parts.items()))
        index.commit()
        index.execute("VACUUM")
    print(f"{len(made):,} entries; {len(places):,} are places of the gazetteer")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True)
    scratch = INDEX.with_suffix(".new")
    build(arguments.parse_args().data, scratch)
    scratch.replace(INDEX)
