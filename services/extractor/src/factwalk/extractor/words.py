"""The word lists and rules in `data/`."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


def data_file(name: str) -> Traversable:
    """A file in `data/`."""
    return files("factwalk.extractor").joinpath("data", name)


@cache
def word_lists(name: str) -> dict[str, frozenset[str]]:
    """A TOML file's lists of words. `@other` in a list stands for a list further up."""
    lists: dict[str, frozenset[str]] = {}
    for key, text in tomllib.loads(data_file(f"{name}.toml").read_text("utf-8")).items():
        lists[key] = expand(text.split(), lists)
    return lists


def expand(words: list[str], lists: dict[str, frozenset[str]]) -> frozenset[str]:
    """The words, with each `@name` replaced by that list."""
    return frozenset().union(*(lists[word[1:]] if word.startswith("@") else {word} for word in words))
