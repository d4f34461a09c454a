"""Dependency-path patterns, such as `S <obj bear >in O` or `O = founder >of S`.

A pattern walks from one end to the other by the steps of `links`, and names the word after each step but the last.
`*` is any word. All patterns share one trie, so a sentence costs the same however many there are.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from factwalk.core.candidates import Vote
from factwalk.core.errors import BadSchemaError
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.links import SAME, UNSPOKEN, Links, lemma_in
from factwalk.extractor.votes.rules import End, Rule, choices, read_end
from factwalk.extractor.votes.triggers import Needs, Triggers

ANY = "*"
_WORD = re.compile(r"[\w.]+")


@dataclass(slots=True)
class _Node:
    onward: dict[str, dict[str, "_Node"]] = field(default_factory=dict)
    """By step and word."""
    endings: dict[str, list[tuple[Rule, End, End]]] = field(default_factory=dict)
    """By last step."""


class PathPatterns:
    """Any number of path rules, ready to match."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Node()
        self._triggers = Triggers((rule, self._add(rule)) for rule in rules)

    def _add(self, rule: Rule) -> Needs:
        """Adds a rule to the trie, and returns what a sentence needs to match it."""
        parts = rule.pattern.split()
        start, end = (read_end(part, rule) for part in (parts[0], parts[-1])) if parts else (None, None)
        if not start or not end or start.role == end.role or len(parts) % 2 == 0:
            raise BadSchemaError(f"The pattern {rule.pattern!r} must lead from S to O, or back, by steps and words.")
        steps, words = [_labels(step, rule) for step in parts[1::2]], [choices(text) for text in parts[2:-1:2]]
        nodes = [self._root]
        for labels, each in zip(steps, words, strict=False):
            branches = [node.onward.setdefault(label, {}) for node in nodes for label in labels]
            nodes = [branch.setdefault(word, _Node()) for branch in branches for word in each]
        for node, label in product(nodes, steps[-1]):
            node.endings.setdefault(label, []).append((rule, start, end))
        prepositions = [{label[1:] for label in labels} for labels in steps]
        lemmas = [set(map(lemma_in, each)) for each in words if ANY not in each]
        return [*start.needs, *end.needs, *lemmas, *(need for need in prepositions if need.isdisjoint(UNSPOKEN))]

    def votes(self, syntax: Syntax, present: set[str]) -> Iterator[Vote]:
        """A vote for each match, given the sentence's `symbols_of`."""
        if not any(self._triggers.possible(present)):
            return
        links = Links(syntax)
        for token, first in syntax.headed.items():
            for last, endings in self._walk(links, self._root, (token,)) if links.steps[token] else ():
                for rule, start, end in endings:
                    if start.admits(syntax, syntax.mentions[first]) and end.admits(syntax, syntax.mentions[last]):
                        yield rule.vote(first, last) if start.role == "S" else rule.vote(last, first)

    def _walk(self, links: Links, node: _Node, trail: tuple[int, ...]) -> list[tuple[int, list[tuple[Rule, End, End]]]]:
        found, headed = [], links.syntax.headed
        for step, token in links.steps[trail[-1]]:
            if token in trail:
                continue
            if step in node.endings and token in headed:
                found.append((headed[token], node.endings[step]))
            if words := node.onward.get(step):
                for onward in (words.get(links.word(token)), words.get(ANY)):
                    found += self._walk(links, onward, (*trail, token)) if onward else ()
        return found


def _labels(step: str, rule: Rule) -> list[str]:
    """`>in|at` as `>in` and `>at`."""
    if step != SAME and (step[0] not in "<>" or len(step) == 1):
        raise BadSchemaError(f"In the pattern {rule.pattern!r}, {step!r} is no step: write >label, <label or =.")
    return [step] if step == SAME else [step[0] + label for label in step[1:].split("|")]


def paths_from(links: Links, first: int, longest: int) -> Iterator[tuple[str, int]]:
    """Each pattern of at most so many steps that leads from a token, as S, to a mention, as O; and that mention."""

    def extend(trail: tuple[int, ...], text: str, last: str) -> Iterator[tuple[str, int]]:
        for step, token in links.steps[trail[-1]]:
            # Up and down by one label only reaches a neighbour in a list.
            if token in trail or (last[1:] == step[1:] and last[0] != ">" and step[0] != "<"):
                continue
            if token in links.syntax.headed:
                yield f"{text} {step} O", links.syntax.headed[token]
            writable = _WORD.fullmatch(step[1:] + links.word(token))
            if len(trail) < longest and writable and links.syntax.kind(token) in (None, "term", "nominal"):
                yield from extend((*trail, token), f"{text} {step} {links.word(token)}", step)

    return extend((first,), "S", ">")
