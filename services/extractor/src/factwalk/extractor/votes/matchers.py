"""OpenKN 4.1: token and tree patterns on spaCy's matchers.

As in that paper, an inverted index leads from a trigger word to its patterns, so few sentences need a `Doc` at all.
A `Doc` holds only types and the rules' own words, so the vocabulary never grows.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from factwalk.core.candidates import Vote
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.rules import End, Rule, choices, read_end

OTHER = "_"
Spec = dict[str, Any]


class _Compiled(NamedTuple):
    rule: Rule
    matcher: Any
    ends: dict[int, End]
    """By place in the pattern."""
    needs: list[frozenset[str]]
    """A sentence must hold one word or type of each."""


class _Patterns:
    """Rules under their trigger words."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._vocab = Vocab()
        self._known: set[str] = set()
        self._triggers: dict[str, list[_Compiled]] = {}
        for rule in rules:
            compiled = self._compile(rule)
            words = [need for need in compiled.needs if not any(word.isupper() for word in need)]
            for trigger in max(words, key=lambda need: (min(map(len, need)), "," not in need)):
                self._triggers.setdefault(trigger, []).append(compiled)

    def _compile(self, rule: Rule) -> _Compiled:
        raise NotImplementedError

    def _spec(self, text: str, rule: Rule) -> tuple[Spec, frozenset[str]]:
        end = read_end(text, rule)
        symbols = (end.types & end.traits or end.types) if end else choices(text)
        self._known |= symbols
        return {"ORTH": min(symbols) if len(symbols) == 1 else {"IN": sorted(symbols)}}, symbols

    def _triggered(self, syntax: Syntax) -> list[_Compiled]:
        triggers = sorted(self._triggers.keys() & syntax.lemmas)
        present = {*syntax.lemmas, *(mention.type for mention in syntax.mentions)} if triggers else set()
        found = {id(compiled): compiled for trigger in triggers for compiled in self._triggers[trigger]}
        return [compiled for compiled in found.values() if not any(map(present.isdisjoint, compiled.needs))]

    def _symbols(self, syntax: Syntax) -> list[str]:
        return [lemma if lemma in self._known else OTHER for lemma in syntax.lemmas]


def _vote(syntax: Syntax, compiled: _Compiled, mentions: dict[int, int]) -> Iterator[Vote]:
    """The vote of a match, given the mention at each end's place."""
    if all(end.admits(syntax, syntax.mentions[mentions[place]]) for place, end in compiled.ends.items()):
        by_role = {end.role: mentions[place] for place, end in compiled.ends.items()}
        rule = compiled.rule
        yield Vote(subject=by_role["S"], object=by_role["O"], relation=rule.relation, method=rule.method)


class TokenPatterns(_Patterns):
    """Patterns such as `S ( ~6 O - DATE`. A name, pronoun or literal is one token, written as its type.

    `~6` is up to six tokens of any kind, `~6!a|b` the same without those words, and `word?` may be missing.
    """

    def _compile(self, rule: Rule) -> _Compiled:
        specs: list[Spec] = []
        compiled = _Compiled(rule, Matcher(self._vocab), {}, [])
        for part in rule.pattern.split():
            if gap := re.fullmatch(r"~(\d+)(?:!(.+))?", part):
                barred = {"ORTH": {"NOT_IN": sorted(self._spec(gap[2], rule)[1])}} if gap[2] else {}
                specs.append({**barred, "OP": f"{{,{gap[1]}}}"})
                continue
            spec, symbols = self._spec(part.removesuffix("?"), rule)
            if end := read_end(part, rule):
                compiled.ends[len(specs)] = end
            if not part.endswith("?"):
                compiled.needs.append(symbols)
            specs.append(spec | {"OP": "?"} if part.endswith("?") else spec)
        compiled.matcher.add(rule.relation, [specs])
        return compiled

    def votes(self, syntax: Syntax) -> Iterator[Vote]:
        """A vote for each match."""
        if not (triggered := self._triggered(syntax)):
            return
        symbols, mentions = self._collapsed(syntax)
        doc = Doc(self._vocab, words=symbols)
        for compiled in triggered:
            for _, start, _, places in compiled.matcher(doc, with_alignments=True):
                yield from _vote(syntax, compiled, {end: mentions[start + places.index(end)] for end in compiled.ends})

    def _collapsed(self, syntax: Syntax) -> tuple[list[str], dict[int, int]]:
        """The sentence's symbols, and the mention behind each that is a type."""
        words, symbols, mentions, reached = self._symbols(syntax), [], {}, 0
        for index, mention in enumerate(syntax.mentions):
            if mention.first >= reached and mention.kind in ("name", "pronoun", "literal"):
                symbols += [*words[reached : mention.first], mention.type]
                mentions[len(symbols) - 1], reached = index, mention.stop
        return symbols + words[reached:], mentions


class TreePatterns(_Patterns):
    """Patterns that branch, such as `merge (nsubj S (conj O))`: a word, then each dependent with its spaCy label."""

    def _compile(self, rule: Rule) -> _Compiled:
        nodes: list[Spec] = []
        compiled = _Compiled(rule, DependencyMatcher(self._vocab), {}, [])
        open_nodes: list[str] = []
        for labels, text, closed in re.findall(r"(?:\((\S+) )?([^\s()]+)(\)*)", rule.pattern):
            spec, symbols = self._spec(text, rule)
            if end := read_end(text, rule):
                compiled.ends[len(nodes)] = end
            compiled.needs.append(symbols)
            node: Spec = {"RIGHT_ID": str(len(nodes)), "RIGHT_ATTRS": spec}
            if open_nodes:
                node |= {"LEFT_ID": open_nodes[-1], "REL_OP": ">"}
                spec["DEP"] = {"IN": labels.split("|")}
            nodes.append(node)
            open_nodes = [*open_nodes, node["RIGHT_ID"]][: len(open_nodes) + 1 - len(closed)]
        compiled.matcher.add(rule.relation, [nodes])
        return compiled

    def votes(self, syntax: Syntax) -> Iterator[Vote]:
        """A vote for each match."""
        triggered = self._triggered(syntax)
        # The matcher tries every combination of tokens that fit a node, which a list of names would make cubic.
        if not triggered or len(syntax.mentions) > MOST_MENTIONS:
            return
        symbols = self._symbols(syntax)
        for token, index in syntax.headed.items():
            if syntax.mentions[index].kind != "term":
                symbols[token] = syntax.mentions[index].type
        doc = Doc(self._vocab, words=symbols, heads=syntax.heads, deps=syntax.deps)
        for compiled in triggered:
            for _, tokens in compiled.matcher(doc):
                yield from _vote(syntax, compiled, {place: syntax.headed[tokens[place]] for place in compiled.ends})


MOST_MENTIONS = 20
