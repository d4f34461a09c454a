"""Says in whose voice a token stands: a quotation's speaker, an interview's, a post's author, or the writer."""

from bisect import bisect_right
from functools import cached_property
from typing import Literal, NamedTuple

from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.nouns import SUBJECTS

_LONGEST_LABEL = 6


class Turn(NamedTuple):
    """A stretch of one voice."""

    kind: Literal["text", "post", "labelled", "after a label", "said", "same paragraph", "after a quotation", "quoted"]
    """How its speaker was found."""
    extent: range | None = None
    speaker: Chain | None = None
    certainty: float = 1.0
    """That of the speaker's mention."""


class Turns:
    """The turns of one document."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._tokens = discourse, discourse.tokens

    def at(self, index: int) -> Turn:
        """The innermost one that holds a token."""
        if quotation := self._discourse.quotations.around(index):
            return self._quoted(quotation)
        if (turn := self._labelled(index)) and (turn.kind == "labelled" or not self._tokens.post(index)):
            return turn
        if post := self._tokens.post(index):
            name = range(*self._tokens.covering(post.author.start, post.author.end)) if post.author else ()
            author = next((self._discourse.names[head][1] for head in name if head in self._discourse.names), None)
            return Turn("post", range(*self._tokens.covering(post.start, post.end)), author)
        return Turn("text")

    def _quoted(self, quotation: range) -> Turn:
        """A quotation with no verb of its own may go on from one before it."""
        discourse, block = self._discourse, self._tokens.block(quotation.start)
        for each in (quotation, *discourse.quotations.before(quotation)):
            if (verb := discourse.quotations.verb(each)) is not None:
                sayer = self._sayer(verb, each)
                speaker, certainty = discourse.chain_at.get(sayer), discourse.certainty(sayer)
                if each is quotation:
                    return Turn("said", quotation, speaker, certainty)
                return Turn(
                    "same paragraph" if each.start in block else "after a quotation", quotation, speaker, certainty
                )
        return Turn("quoted", quotation)

    def _sayer(self, verb: int, quotation: range) -> int:
        """The verb's subject, or the name after it: "said head teacher Ida Berg"."""
        tokens, discourse = self._tokens, self._discourse
        subject = tokens.child(verb, *SUBJECTS)
        if subject is None and tokens.deps[verb] in ("conj", "advcl", "xcomp") and verb < quotation.start:
            subject = tokens.child(tokens.heads[verb], *SUBJECTS)
        if subject is not None and subject not in quotation and (subject < verb or subject in discourse.chain_at):
            return subject
        following = discourse.ahead(verb) if verb >= quotation.stop else []
        return next((head for head in following if discourse.chain_at[head].type == "PERSON"), verb)

    def _labelled(self, index: int) -> Turn | None:
        """What follows "Ida Berg:" at the start of a paragraph, and in an interview the paragraphs after that."""
        at = bisect_right(self._labels, index, key=lambda label: label[0])
        if not at:
            return None
        colon, speaker = self._labels[at - 1]
        extent = range(colon, self._labels[at][0] if at < len(self._labels) else len(self._tokens.words))
        if colon in self._tokens.block(index):
            return Turn("labelled", extent, speaker)
        return Turn("after a label", extent, speaker) if len(self._labels) > 2 and speaker else None

    @cached_property
    def _labels(self) -> list[tuple[int, Chain | None]]:
        """Each colon that follows a name or initials at the start of a paragraph, and whom they stand for."""
        tokens, found = self._tokens, []
        for start in tokens.blocks:
            opening = tokens.words[start : min(start + _LONGEST_LABEL, tokens.block(start).stop)]
            if ":" in opening[1:]:
                colon = start + opening.index(":", 1)
                word, name = tokens.words[colon - 1], self._discourse.names.get(colon - 1)
                if colon == start + 1 and word.isupper() and len(word) < 4:
                    found.append((colon, self._initials.get(word)))
                elif name:
                    found.append((colon, name[1]))
        return found

    @cached_property
    def _initials(self) -> dict[str, Chain]:
        people = (chain for _, chain in reversed(self._discourse.names.values()) if chain.type == "PERSON")
        return {"".join(word[0] for word in chain.name.split()): chain for chain in people if " " in chain.name}
