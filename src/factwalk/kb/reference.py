"""An entry of a reference KB, and the keys that it is found under (OpenKN 5.1)."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from factwalk.core.kinds import EntityType
from factwalk.kb.lexicon import GENERIC_WORDS, STOP_WORDS, TYPE_WORDS
from factwalk.kb.names import initials, is_acronym, name_key, split_name

Route = Literal["title", "alias", "acronym", "text"]
"""How a key leads to an entry, the most direct first. By `text` it is some of the words of the entry's name."""

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_END_OF_HEAD = re.compile(r"[,;(]| (?:of|in|on|at|by|for|from|with|that|which|based|located|\w+ed by) ")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Entry(NamedTuple):
    """Someone or something that a reference KB knows."""

    links: Sequence[str]
    name: str
    aliases: Sequence[str]
    type: EntityType | None
    description: str
    popularity: float
    """From 0 to 1."""


def type_of(classes: Iterable[str]) -> EntityType | None:
    """The type that the first telling class or description gives, by its head noun: "film production company"."""
    for phrase in classes:
        head = _END_OF_HEAD.split(_CAMEL_CASE.sub(" ", phrase).lower(), maxsplit=1)[0]
        if kind := TYPE_WORDS.get(name_key(head).rpartition(" ")[2]):
            return kind
    return None


def keys_of(name: str, kind: EntityType | None) -> list[str]:
    """A name's key, and its key without middle names or a legal form."""
    return list(dict.fromkeys(filter(None, (name_key(name), split_name(name, kind == "PERSON")[0]))))


def routes_to(entry: Entry) -> dict[str, Route]:
    """Each key that leads to an entry, with its most direct route."""
    title = _QUALIFIER.sub("", entry.name) or entry.name
    words = name_key(title).split()
    found: list[tuple[str, Route]] = [(key, "title") for key in (name_key(entry.name), *keys_of(title, entry.type))]
    for alias in entry.aliases:
        found += [(key, "acronym" if is_acronym(alias) else "alias") for key in keys_of(alias, entry.type)]
    if len(words) > 2 and entry.type == "ORGANIZATION" and len(acronym := initials(title)) > 2:
        found.append((acronym, "text"))
    if len(words) > 1 and entry.type in ("PERSON", "ORGANIZATION"):
        telling = [word for word in words if word not in GENERIC_WORDS and word not in STOP_WORDS]
        found.append((words[-1] if entry.type == "PERSON" else " ".join(telling), "text"))
    return {key: route for key, route in reversed(found) if key}
