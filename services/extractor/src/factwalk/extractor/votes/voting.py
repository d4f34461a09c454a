"""Runs all the extractors on a sentence."""

from itertools import chain

from factwalk.core.candidates import Candidates, Vote
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.alignment import Alignment
from factwalk.extractor.votes.gapping import fill_gaps
from factwalk.extractor.votes.links import Links
from factwalk.extractor.votes.matchers import TokenPatterns, TreePatterns
from factwalk.extractor.votes.paths import PathPatterns
from factwalk.extractor.votes.rules import read_rules
from factwalk.extractor.words import data_file


class Voters:
    """The shipped rules, compiled."""

    def __init__(self) -> None:
        self._paths = PathPatterns(
            chain(
                read_rules("paths.txt", "pattern"),
                read_rules("bootstrapped.txt", "bootstrap"),
                read_rules("implicit.txt", "implicit"),
            )
        )
        self._tokens = TokenPatterns(
            chain(read_rules("tokens.txt", "pattern"), read_rules("implicit_tokens.txt", "implicit"))
        )
        self._trees = TreePatterns(read_rules("trees.txt", "pattern"))
        self._alignment = Alignment(data_file("alignment.npz").read_bytes())

    def votes(self, syntax: Syntax, candidates: Candidates) -> list[Vote]:
        """Each method's votes on the sentence's pairs, each once."""
        votes = [*self._paths.votes(Links(syntax)), *self._tokens.votes(syntax), *self._trees.votes(syntax)]
        votes += self._alignment.votes(syntax.sentence, candidates)
        if not votes:
            return []
        pairs = set(map(frozenset, candidates.pairs.tolist()))
        distinct = {(v.subject, v.object, v.relation, v.method): v for v in fill_gaps(syntax, votes)}
        return [distinct[key] for key in sorted(distinct) if frozenset(key[:2]) in pairs]
