"""Looks names up in a table derived from GeoNames: countries, their states, and towns of 5,000 people or more."""

import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple, cast

TABLE = Path(__file__).with_name("places.tsv.gz")
COUNTRIES = Path(__file__).with_name("demonyms.tsv")

Kind = Literal["city", "state", "country"]


class Place(NamedTuple):
    """A state is any country's first-level division: a province, a region, or England."""

    name: str
    kind: Kind
    geonames_id: int | None
    """States outside the United States have none."""
    population: int
    """For a state, the sum over its listed towns."""
    state: str | None
    country: str | None
    """The names of what contains it."""


def key(name: str) -> str:
    """A name without case, accents, full stops, hyphens or a leading article."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.replace("’", "'"))
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = " ".join(name.casefold().replace(".", "").replace("-", " ").split())
    return plain.removeprefix("the ").replace("saint ", "st ")


@lru_cache(maxsize=1 << 14)
def places(name: str) -> tuple[Place, ...]:
    """Every place of that name or alias, the likeliest first."""
    rows, prefix = _rows(), key(name) + "\t"
    onward = map(rows.__getitem__, range(bisect_left(rows, prefix), len(rows)))
    found = (row.split("\t") for row in takewhile(lambda row: row.startswith(prefix), onward))
    return tuple(
        Place(title, cast(Kind, kind), int(number) if number else None, int(people), state or None, country or None)
        for _, _, title, kind, number, people, state, country in found
    )


def find(name: str, within: Iterable[str] = ()) -> Place | None:
    """The likeliest place of that name. One that lies in a place named in `within` comes first."""
    return next(iter(inside(name, within) or places(name)), None)


def inside(name: str, within: Iterable[str]) -> list[Place]:
    """The places of that name that lie in a state named in `within`, and then those in such a country."""
    around = {place.name for other in within for place in places(other) if place.kind != "city"}
    held = [place for place in places(name) if place.state in around or place.country in around]
    return sorted(held, key=lambda place: (place.state not in around, place.country not in around))


def containers(place: Place) -> tuple[Place, ...]:
    """The state and the country that a place lies in, the nearest first."""
    states = (p for p in places(place.state or "") if p.kind == "state" and p.country == place.country)
    countries = (p for p in places(place.country or "") if p.kind == "country")
    return tuple(found for found in (next(states, None), next(countries, None)) if found)


def demonym(word: str) -> Place | None:
    """The country of "Kenyan" or "Spaniards". For "Scottish" it is Scotland, which is a state."""
    names, word = _demonyms(), key(word)
    name = names.get(word) or names.get(word.removesuffix("s"))
    return places(name)[0] if name else None


@cache
def _rows() -> list[str]:
    """Sorted lines that begin with a key: far quicker to load than a dictionary of places."""
    return gzip.decompress(TABLE.read_bytes()).decode().split("\n")


@cache
def _demonyms() -> dict[str, str]:
    rows = (line.split("\t") for line in COUNTRIES.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {key(word): place for place, words in rows for word in words.split(",")}
