"""Reads `lexicon.toml`."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

from factwalk.core.kinds import EntityType

_FILE = tomllib.loads(files("factwalk.kb").joinpath("lexicon.toml").read_text("utf-8"))
_AGENT_ENDINGS = ("er", "or", "ist", "ian")


def _entries(text: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in text.split())


STOP_WORDS = _entries(_FILE["stop_words"])
GENERIC_WORDS = _entries(_FILE["generic_words"])
NATIONAL_WORDS = GENERIC_WORDS | _entries(_FILE["national_words"])
GENERATIONS = _entries(_FILE["generations"])
TOP_TITLES = _entries(_FILE["top_titles"])
LESSER_TITLES = _entries(_FILE["lesser_titles"])
NEUTRAL_ROLES = _entries(_FILE["neutral_roles"])
EXCLUSIVE_FIELDS = _entries(_FILE["exclusive_fields"])
LONE_FIELDS = _entries(_FILE["lone_fields"])
PRESENT_VERBS = _entries(_FILE["present_verbs"])
NICKNAMES = {short: names[0] for entry in _FILE["nicknames"].split() for names in [entry.split(":")] for short in names}
LEGAL_FORMS = {form: line for line, forms in enumerate(_FILE["legal_forms"]) for form in _entries(forms)}
TYPE_WORDS: dict[str, EntityType] = {word: kind for kind, words in _FILE["types"].items() for word in _entries(words)}
_FIELDS = {field: _entries(words) for field, words in _FILE["fields"].items()}
OCCUPATIONS = {
    word: frozenset(field for field, words in _FIELDS.items() if word in words)
    for word in frozenset().union(*_FIELDS.values())
}


def fields_of(words: Iterable[str]) -> frozenset[str]:
    """Every field of work that one of the words may belong to."""
    return frozenset(field for word in words for field in OCCUPATIONS.get(word, ()))


def is_occupation(noun: str) -> bool:
    """Whether a noun for a person says what they do: one that is listed, or is formed like "beekeeper"."""
    return noun in OCCUPATIONS or (noun.endswith(_AGENT_ENDINGS) and noun not in NEUTRAL_ROLES)
