"""Made-up documents, the same ones every time."""

import json
from collections.abc import Iterable
from random import Random

_SYLLABLES = [
    start + vowel
    for start in ["b", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "br", "st"]
    for vowel in "aeiou"
]
CITIES = [
    "Oslo",
    "Porto",
    "Halifax",
    "Lyon",
    "Turin",
    "Gdansk",
    "Leeds",
    "Denver",
    "Osaka",
    "Perth",
    "Ghent",
    "Bergen",
]
_SENTENCES = (
    "{person} was born in {city} in {year}.",
    "{person} works for {firm} Group.",
    "{firm} Group is headquartered in {city}.",
    "{person} founded {firm} Group in {year}.",
    "{person} married {other} in {year}.",
)

Record = dict[str, str]


def document(number: int, sentences: int, names: int | None = None) -> Record:
    """With `names`, all documents draw on that many people and firms, and so meet. Without, every name is new."""
    random = Random(number)
    return {"id": f"made-{number}", "text": " ".join(_sentence(random, names) for _ in range(sentences))}


def json_lines(records: Iterable[Record]) -> bytes:
    """A body for /jobs."""
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def made_up(random: Random, words: int) -> str:
    """A name of so many words."""
    return " ".join("".join(random.choices(_SYLLABLES, k=4)).title() for _ in range(words))


def _sentence(random: Random, names: int | None) -> str:
    def name(words: int) -> str:
        return made_up(Random(f"{words} {random.randrange(names)}") if names else random, words)

    slots = {"person": name(2), "other": name(2), "firm": name(1), "city": random.choice(CITIES)}
    return random.choice(_SENTENCES).format(**slots, year=random.randrange(1900, 2020))
