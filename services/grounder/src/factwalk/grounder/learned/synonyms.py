"""The names under which custom schemas ask for trained relations."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from factwalk.grounder.learned.glosses import name_words


def plain(name: str) -> str:
    """A name without its prefix, case or separators."""
    return " ".join(name_words(name))


@cache
def synonyms() -> dict[str, list[tuple[str, bool]]]:
    """For each plain name, the trained relations that it covers, and whether it reads each backwards."""
    found = defaultdict(list)
    for line in Path(__file__).with_name("synonyms.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            relation, forwards, backwards = line.split("\t")
            for reverse, names in enumerate((f"{relation},{forwards}", backwards)):
                for name in filter(None, names.split(",")):
                    found[plain(name)].append((relation, bool(reverse)))
    return dict(found)
