"""English words as they are usually written. `python -m lab.parsing.spellings` builds the list."""

import gzip
from functools import cache
from pathlib import Path

SPELLINGS = Path(__file__).with_name("spellings.txt.gz")


@cache
def spellings() -> dict[str, str]:
    """How English words, and pairs that differ from their words, are usually written inside a sentence."""
    return {form.lower(): form for form in gzip.decompress(SPELLINGS.read_bytes()).decode().split("\n")}


def is_one_word(before: str, after: str) -> bool:
    """Whether the hyphen that ends a line is only the typesetter's: in "engi-/neer", and not in "Toronto-/based"."""
    known = spellings()
    if after.isupper():
        return before.isupper() and (before + after).lower() in known
    return after.islower() and ((before + after).lower() in known or known.get(after) != after)
