"""The built-in reference KB: well-known entities of Wikidata, in a read-only SQLite file that is never loaded whole."""

import os
import sqlite3
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from factwalk.gazetteer import Place
from factwalk.kb.names import name_key
from factwalk.kb.reference import Entry, Route

INDEX = Path(__file__).with_name("known_entities.sqlite")
WIKIDATA = "http://www.wikidata.org/entity/"
DBPEDIA = "http://dbpedia.org/resource/"
GEONAMES = "https://sws.geonames.org/"
ROUTES: tuple[Route, ...] = ("title", "alias", "acronym", "text")
_CANDIDATES = "SELECT id, route, entry FROM keys JOIN entries USING (id) WHERE key = ?"


@cache
def _connection(process: int) -> sqlite3.Connection:
    """A connection must not cross a fork. The file is mapped, so that a look-up makes no system call."""
    connection = sqlite3.connect(f"{INDEX.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False)
    connection.execute(f"PRAGMA mmap_size = {INDEX.stat().st_size}")
    return connection


def _query(sql: str, key: str) -> list[Any]:
    return _connection(os.getpid()).execute(sql, (key,)).fetchall()


@lru_cache(maxsize=1 << 13)
def candidates(key: str) -> list[tuple[Entry, Route]]:
    """The entries that a key leads to."""
    return [(_entry(number, *from_json(stored)), ROUTES[route]) for number, route, stored in _query(_CANDIDATES, key)]


def _entry(number: int, name: str, kind: Any, description: str, popularity: int, page: str, geonames: int) -> Entry:
    links = [f"{GEONAMES}{geonames}/"] if geonames else []
    links.append(f"{WIKIDATA}Q{number}")
    if page:
        links.append(DBPEDIA + (name.replace(" ", "_") if page == "=" else page))
    return Entry(links, name, (), kind, description, popularity / 100)


def place_key(place: Place) -> str:
    """The key under which the index has a place of the gazetteer."""
    return "@" + str(place.geonames_id or name_key(f"{place.name} {place.country or ''}"))


@lru_cache(maxsize=1 << 13)
def bearers(word: str) -> int:
    """How many people of the index have this first name or surname."""
    return sum(count for (count,) in _query("SELECT people FROM name_parts WHERE word = ?", word))


def is_common_name(word: str) -> bool:
    """Whether a name alone, such as "Smith" or "Maria", could be anyone's."""
    return bearers(word) > 0
