"""OpenKN 4.2: grows dependency-path patterns from a few seeds, with the training labels as the reviewer.

    python -m lab.rules.bootstrap --data FOLDER

As in ICE, all paths of the corpus are listed once. Each round then offers for review the paths that are most like
the accepted ones and least like the rejected ones, and the reviewer's answers steer the next round.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from factwalk.core.trained import trained_relations
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.links import Links
from factwalk.extractor.votes.paths import paths_from
from factwalk.extractor.votes.rules import is_demonym
from factwalk.extractor.words import data_file
from lab.rules.review import SOURCES, Reviewed, arguments, load
from lab.training.targets import implied

LONGEST = 3
ROUNDS, OFFERED = 8, 25
LEAST_RIGHT, LEAST_PRECISION = 3, 0.75
"""For a path to be accepted: right in so many sentences, and in this share, counting one mistake to start with."""


@dataclass
class Occurrences:
    """Where a path leads from one mention to another."""

    places: list[tuple[Reviewed, int, int]] = field(default_factory=list)
    names: set[tuple[str, str]] = field(default_factory=set)


def list_paths(corpus: Iterable[Reviewed]) -> dict[str, Occurrences]:
    """Each path that occurs often enough ever to be accepted."""
    paths: dict[str, Occurrences] = defaultdict(Occurrences)
    for reviewed in corpus:
        links, mentions = Links(Syntax(reviewed.sentence)), reviewed.sentence.mentions
        for token, first in links.syntax.headed.items():
            if mentions[first].kind not in ("term", "literal") and not is_demonym(mentions[first]):
                for path, last in set(paths_from(links, token, LONGEST)):
                    if mentions[first].entity != mentions[last].entity:
                        found = paths[path + ":demonym" * is_demonym(mentions[last])]
                        found.places.append((reviewed, first, last))
                        found.names.add((mentions[first].name, mentions[last].name))
    return {path: found for path, found in paths.items() if len(found.places) >= LEAST_RIGHT}


def fitting(relation: str, found: Occurrences) -> list[tuple[Reviewed, int, int]]:
    """The places whose types the relation allows."""
    known = trained_relations()[relation]
    return [
        (reviewed, first, last)
        for reviewed, first, last in found.places
        if reviewed.sentence.mentions[first].type in known.subject
        and reviewed.sentence.mentions[last].type in known.object
    ]


def review(relation: str, found: Occurrences) -> tuple[int, int]:
    """In how many sentences the labels find the path right, and in how many wrong."""
    verdicts = {(id(sentence), sentence.verdict(s, relation, o)) for sentence, s, o in fitting(relation, found)}
    return sum(verdict is True for _, verdict in verdicts), sum(verdict is False for _, verdict in verdicts)


@cache
def _parts(path: str) -> frozenset[str]:
    return frozenset(path.split()[1:-1])


def likeness(path: str, others: set[str], paths: dict[str, Occurrences]) -> float:
    """How like the nearest of the others a path is: by its words and steps, and by the pairs of names it joins."""
    names = paths[path].names
    return max(
        (
            len(_parts(path) & _parts(other)) / len(_parts(path) | _parts(other))
            + (len(names & paths[other].names) / len(names) if other in paths else 0)
            for other in others
        ),
        default=0,
    )


def grow(relation: str, seeds: set[str], paths: dict[str, Occurrences]) -> dict[str, tuple[int, int]]:
    """The accepted paths, each with its review. Seeds are reviewed like any other."""
    waiting = {path for path, found in paths.items() if len(fitting(relation, found)) >= LEAST_RIGHT}
    liked, disliked = {path: likeness(path, seeds, paths) for path in waiting}, dict.fromkeys(waiting, 0.0)
    accepted = {}
    for _ in range(ROUNDS):
        offered = sorted(waiting, key=lambda path: (disliked[path] / 2 - liked[path], path))[:OFFERED]
        reviews = {path: review(relation, paths[path]) for path in offered}
        good = {
            p
            for p, (right, wrong) in reviews.items()
            if right >= max(LEAST_RIGHT, LEAST_PRECISION * (right + wrong + 1))
        }
        bad = {path for path, (right, wrong) in reviews.items() if wrong > right}
        accepted |= {path: reviews[path] for path in good}
        waiting -= set(offered)
        for path in waiting:
            liked[path] = max(liked[path], likeness(path, good, paths))
            disliked[path] = max(disliked[path], likeness(path, bad, paths))
    return accepted


def read_seeds() -> dict[str, set[str]]:
    """By relation."""
    seeds = defaultdict(set)
    for line in Path(__file__).with_name("seeds.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            relation, path = line.split(maxsplit=1)
            seeds[relation].add(path)
    return seeds


def main() -> None:
    """Writes the extractor's bootstrapped.txt. A path goes to the most specific relation that accepted it."""
    parser = arguments(__doc__, SOURCES)
    parser.add_argument("--output", type=Path, default=data_file("bootstrapped.txt"))
    options = parser.parse_args()
    paths = list_paths(load(options, held_out=False))
    grown = {relation: grow(relation, seeds, paths) for relation, seeds in read_seeds().items()}
    lines = [
        f"{relation:<20} {path:<60} # {right} right, {wrong} wrong"
        for relation, accepted in grown.items()
        for path, (right, wrong) in sorted(accepted.items())
        if not any(path in grown[other] and (relation, False) in implied(other)[1:] for other in grown)
    ]
    options.output.write_text("\n".join(["# Written by `python -m lab.rules.bootstrap`.", "", *lines, ""]), "utf-8")
    print(f"{len(lines)} patterns, of {len(paths)} paths")


if __name__ == "__main__":
    main()
