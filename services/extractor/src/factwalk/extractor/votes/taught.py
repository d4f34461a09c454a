"""A schema's own patterns (OpenKN 4.2), and the pattern of each pair for a user to accept or reject."""

from collections.abc import Sequence
from functools import lru_cache

from factwalk.core.candidates import Candidates
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.schema import LONGEST_PATTERN
from factwalk.core.stages import Task
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.links import Links
from factwalk.extractor.votes.paths import PathPatterns, paths_from
from factwalk.extractor.votes.rules import DEMONYM, Rule, is_demonym
from factwalk.extractor.votes.triggers import symbols_of

_ANY_TYPE = frozenset(ENTITY_TYPES)
_MOST_MENTIONS = 40
"""The paths through a longer list are many, and none is worth showing."""


def teach(trees: Sequence[Syntax], batch: Sequence[Candidates], task: Task) -> None:
    """Adds the votes of the taught relations' patterns and, if the task asks for them, the pairs' own patterns."""
    own = tuple((lesson.relation.name, lesson.relation.patterns) for lesson in task.lessons if lesson.relation.patterns)
    patterns = _compiled(own) if own else None
    for syntax, candidates in zip(trees, batch, strict=True):
        if patterns:
            candidates.taught = list(patterns.votes(syntax, symbols_of(syntax.sentence)))
        if task.vectors:
            candidates.patterns = shortest_patterns(syntax)


@lru_cache(32)
def _compiled(relations: tuple[tuple[str, tuple[str, ...]], ...]) -> PathPatterns:
    return PathPatterns(
        Rule(name, pattern, "bootstrap", _ANY_TYPE, _ANY_TYPE) for name, patterns in relations for pattern in patterns
    )


def shortest_patterns(syntax: Syntax) -> list[tuple[int, int, str]]:
    """The subject, the object and the shortest pattern of each two mentions that some pattern joins."""
    links, mentions = Links(syntax), syntax.mentions
    shortest: dict[tuple[int, int], str] = {}
    for token, subject in syntax.headed.items() if len(mentions) <= _MOST_MENTIONS else ():
        paths = () if is_demonym(mentions[subject]) else paths_from(links, token, LONGEST_PATTERN)
        for pattern, object_ in sorted(paths, key=lambda path: path[0].count(" ")):
            shortest.setdefault(
                (subject, object_), f"{pattern}:{DEMONYM}" if is_demonym(mentions[object_]) else pattern
            )
    return [(*ends, pattern) for ends, pattern in shortest.items()]
