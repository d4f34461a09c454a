"""The word lists and patterns in data/."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def section(file: str) -> dict[str, Any]:
    """The content of data/<file>.toml."""
    return tomllib.loads((DATA / f"{file}.toml").read_text("utf-8"))


def words(name: str) -> frozenset[str]:
    """A list of words.toml."""
    return frozenset(_entries(section("words")[name]))


def classes(name: str) -> dict[str, Any]:
    """A table of words.toml, turned round: the class of each word."""
    return {word: label for label, entries in section("words")[name].items() for word in _entries(entries)}


def pattern(name: str) -> re.Pattern[str]:
    """A regular expression of patterns.toml."""
    return re.compile(section("patterns")[name])


def _entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]
