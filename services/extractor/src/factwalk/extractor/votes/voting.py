"""Runs all the extractors."""

from collections.abc import Sequence
from itertools import chain

from factwalk.core.candidates import Candidates, Vote
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.alignment import Alignment
from factwalk.extractor.votes.gapping import fill_gaps
from factwalk.extractor.votes.matchers import TokenPatterns, TreePatterns
from factwalk.extractor.votes.paths import PathPatterns
from factwalk.extractor.votes.rules import read_rules
from factwalk.extractor.votes.triggers import symbols_of
from factwalk.extractor.words import data_file


class Voters:
    """The shipped rules, compiled."""

    def __init__(self) -> None:
        paths = chain(
            read_rules("paths.txt", "pattern"),
            read_rules("bootstrapped.txt", "bootstrap"),
            read_rules("implicit.txt", "implicit"),
        )
        tokens = chain(read_rules("tokens.txt", "pattern"), read_rules("implicit_tokens.txt", "implicit"))
        self._patterns = PathPatterns(paths), TokenPatterns(tokens), TreePatterns(read_rules("trees.txt", "pattern"))
        self._alignment = Alignment(data_file("alignment.npz").read_bytes())

    def votes(self, trees: Sequence[Syntax], batch: Sequence[Candidates]) -> list[list[Vote]]:
        """For each sentence, each method's votes on its pairs, each once."""
        aligned = self._alignment.votes([syntax.sentence for syntax in trees], batch)
        return [self._votes(*each) for each in zip(trees, batch, aligned, strict=True)]

    def _votes(self, syntax: Syntax, candidates: Candidates, votes: list[Vote]) -> list[Vote]:
        symbols = symbols_of(syntax.sentence)
        for patterns in self._patterns:
            votes += patterns.votes(syntax, symbols)
        if not votes:
            return []
        pairs = set(zip(*candidates.pairs.T.tolist(), strict=True))
        distinct = {(v.subject, v.object, v.relation, v.method): v for v in fill_gaps(syntax, votes)}
        return [distinct[key] for key in sorted(distinct) if key[:2] in pairs or key[1::-1] in pairs]
