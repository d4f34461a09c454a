"""Finds a document's quotations, and the verbs that introduce them."""

from bisect import bisect_right
from collections.abc import Iterator

from factwalk.parser.lexicon import words
from factwalk.parser.tokens import Tokens

SPEECH_VERBS = words("speech_verbs")
_SINGLE, _DOUBLE = ("'", "‘"), ('"', "“", "``")
_MARKS = frozenset((*_SINGLE, *_DOUBLE, "’", "”", "''"))
_NEAR = 16
"""How many tokens may lie between a quotation and its verb."""


class Quotations:
    """Each runs from its opening mark to its closing one, or to the end of its paragraph."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._all = [] if _MARKS.isdisjoint(tokens.words) else list(self._find())
        self._starts = [quotation.start for quotation in self._all]

    def around(self, index: int) -> range | None:
        """The one that holds a token."""
        at = bisect_right(self._starts, index)
        return self._all[at - 1] if at and index in self._all[at - 1] else None

    def before(self, quotation: range) -> list[range]:
        """The few that precede one, the nearest first."""
        at = bisect_right(self._starts, quotation.start) - 1
        return self._all[max(at - 3, 0) : at][::-1]

    def verb(self, quotation: range) -> int | None:
        """The verb of speech beside a quotation, and in a sentence with it."""
        tokens, last = self._tokens, quotation.stop - 1
        ended = tokens.words[last - 1] == "."
        after = range(quotation.stop, quotation.stop if ended else tokens.sentence(last - 1).stop)[:_NEAR]
        before = range(tokens.sentence(max(quotation.start - 1, 0)).start, quotation.start)[::-1][:_NEAR]
        verbs = (verb for verb in (*after, *before) if tokens.lemmas[verb] in SPEECH_VERBS)
        return next((verb for verb in verbs if tokens.tags[verb][0] == "V" and not self.around(verb)), None)

    def _find(self) -> Iterator[range]:
        tokens, closing, rest = self._tokens, "", range(0)
        for index in [index for index, word in enumerate(tokens.words) if word in _MARKS]:
            if closing and index not in rest:
                closing = ""
                yield rest
            if not closing:
                closing, rest = self._closing_marks(index), range(index, tokens.block(index).stop)
            elif tokens.words[index] in closing.split() and tokens.tags[index] != "POS":
                closing = ""
                yield range(rest.start, index + 1)
        if closing:
            yield rest

    def _closing_marks(self, index: int) -> str:
        """What would end a quotation that this token opens. A single mark opens one only before a sentence."""
        tokens = self._tokens
        if tokens.words[index] in _SINGLE:
            fresh = index == tokens.sentence(index).start or tokens.words[index - 1] in ",:"
            return "' ’" if fresh and not tokens.spaces[index] else ""
        return "\" ” ''" if tokens.words[index] in _DOUBLE else ""
