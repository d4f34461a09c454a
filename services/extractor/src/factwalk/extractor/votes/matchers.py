"""OpenKN 4.1: token and tree patterns on spaCy's matchers.

Only a sentence that holds a pattern's words and types gets a `Doc`, and that holds nothing but types and the
pattern's own words, so the vocabulary never grows.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from factwalk.core.candidates import Vote
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.rules import End, Rule, choices, read_end
from factwalk.extractor.votes.triggers import Triggers

OTHER = "_"
MOST_MENTIONS = 20
"""For a tree pattern the matcher tries every combination of fitting tokens, which a list of names would make cubic."""
Spec = dict[str, Any]


class _Pattern:
    """One rule, compiled."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.ends: dict[int, End] = {}
        """By place in the pattern."""
        self.needs: list[frozenset[str]] = []
        """A sentence must hold one word or type of each."""
        self.symbols: set[str] = set()

    def spec(self, text: str, place: int, needed: bool = True) -> Spec:
        """What a token must be."""
        if end := read_end(text, self.rule):
            self.ends[place] = end
        symbols = (end.types & end.traits or end.types) if end else choices(text)
        self.symbols |= symbols
        self.needs += [symbols] * needed
        return {"ORTH": min(symbols) if len(symbols) == 1 else {"IN": sorted(symbols)}}

    def vote(self, syntax: Syntax, mentions: dict[int, int]) -> Iterator[Vote]:
        """The vote of a match, given the mention at each end's place."""
        if all(end.admits(syntax, syntax.mentions[mentions[place]]) for place, end in self.ends.items()):
            by_role = {end.role: mentions[place] for place, end in self.ends.items()}
            yield self.rule.vote(by_role["S"], by_role["O"])


class _TokenPattern(_Pattern):
    def __init__(self, rule: Rule, vocab: Vocab) -> None:
        super().__init__(rule)
        # Checked after the match: the matcher's own {,n} takes time that is quadratic in n.
        self.bounds: dict[int, int] = {}
        self.matcher: Any = Matcher(vocab)  # spaCy's stubs leave out the alignments.
        self.matcher.add(rule.relation, [[self._part(part, place) for place, part in enumerate(rule.pattern.split())]])

    def _part(self, part: str, place: int) -> Spec:
        if gap := re.fullmatch(r"~(\d+)!(.+)", part):
            self.bounds[place] = int(gap[1])
            self.symbols |= choices(gap[2])
            return {"ORTH": {"NOT_IN": sorted(choices(gap[2]))}, "OP": "*"}
        return self.spec(part[:-1], place, needed=False) | {"OP": "?"} if part.endswith("?") else self.spec(part, place)


class _TreePattern(_Pattern):
    def __init__(self, rule: Rule, vocab: Vocab) -> None:
        super().__init__(rule)
        nodes: list[Spec] = []
        above: list[str] = []
        for place, (labels, text, closed) in enumerate(re.findall(r"(?:\((\S+) )?([^\s()]+)(\)*)", rule.pattern)):
            spec = self.spec(text, place) | ({"DEP": {"IN": labels.split("|")}} if above else {})
            link = {"LEFT_ID": above[-1], "REL_OP": ">"} if above else {}
            nodes.append({"RIGHT_ID": str(place), "RIGHT_ATTRS": spec, **link})
            above = [*above, str(place)][: len(above) + 1 - len(closed)]
        self.matcher = DependencyMatcher(vocab)
        self.matcher.add(rule.relation, [nodes])


def _words(syntax: Syntax, patterns: Iterable[_Pattern]) -> list[str]:
    """The lemmas, with OTHER for each that the patterns do not know."""
    known = set[str]().union(*(pattern.symbols for pattern in patterns))
    return [lemma if lemma in known else OTHER for lemma in syntax.lemmas]


class TokenPatterns:
    """Patterns such as `S ( ~6!) O - DATE`. A name, pronoun or literal is one token, written as its type.

    `~6!a|b` is up to six tokens that are neither a nor b, and `word?` may be missing.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._vocab = Vocab()
        patterns = (_TokenPattern(rule, self._vocab) for rule in rules)
        self._triggers = Triggers((pattern, pattern.needs) for pattern in patterns)

    def votes(self, syntax: Syntax, present: set[str]) -> Iterator[Vote]:
        """A vote for each match."""
        if not (triggered := list(self._triggers.possible(present))):
            return
        symbols, mentions = self._collapsed(syntax, _words(syntax, triggered))
        doc = Doc(self._vocab, words=symbols)
        for pattern in triggered:
            for _, start, _, places in pattern.matcher(doc, with_alignments=True):
                if all(places.count(place) <= most for place, most in pattern.bounds.items()):
                    yield from pattern.vote(syntax, {end: mentions[start + places.index(end)] for end in pattern.ends})

    def _collapsed(self, syntax: Syntax, words: list[str]) -> tuple[list[str], dict[int, int]]:
        """The sentence's symbols, and the mention behind each that is a type."""
        symbols: list[str] = []
        mentions, reached = {}, 0
        for index, mention in enumerate(syntax.mentions):
            if mention.first >= reached and mention.kind in ("name", "pronoun", "literal"):
                symbols += [*words[reached : mention.first], mention.type]
                mentions[len(symbols) - 1], reached = index, mention.stop
        return symbols + words[reached:], mentions


class TreePatterns:
    """Patterns that branch, such as `merge (nsubj S (conj O))`: a word, then each dependent with its spaCy label."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._vocab = Vocab()
        patterns = (_TreePattern(rule, self._vocab) for rule in rules)
        self._triggers = Triggers((pattern, pattern.needs) for pattern in patterns)

    def votes(self, syntax: Syntax, present: set[str]) -> Iterator[Vote]:
        """A vote for each match."""
        if len(syntax.mentions) > MOST_MENTIONS or not (triggered := list(self._triggers.possible(present))):
            return
        symbols = _words(syntax, triggered)
        for token, index in syntax.headed.items():
            if syntax.mentions[index].kind != "term":
                symbols[token] = syntax.mentions[index].type
        doc = Doc(self._vocab, words=symbols, heads=syntax.heads, deps=syntax.deps)
        for pattern in triggered:
            for _, tokens in pattern.matcher(doc):
                yield from pattern.vote(syntax, {place: syntax.headed[tokens[place]] for place in pattern.ends})
