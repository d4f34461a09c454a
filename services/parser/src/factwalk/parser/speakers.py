"""Says who "I" and "we" are: a quotation's speaker, an interview's, a post's author, or the writer."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from factwalk.core.kinds import EntityType
from factwalk.core.layout import Post
from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import section, words
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.tokens import Span

_SPEECH_VERBS = words("speech_verbs")
_INTRODUCTIONS = {type_: re.compile(source) for type_, source in section("patterns")["introductions"].items()}
_NEAR = 12
"""How many tokens may lie between a quotation and its verb."""


class Speakers:
    """The voices of one document."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._tokens = discourse, discourse.tokens
        self._voices: dict[tuple[range | None, EntityType], Chain] = {}

    def find(self, span: Span) -> Chain:
        """The entity of a first-person mention. Where the text does not say who speaks, it has no name."""
        turn = self._quotation(span.head) or self._turn(span.head)
        post = None if turn else self._tokens.post(span.head)
        turn = range(*self._tokens.covering(post.start, post.end)) if post else turn
        if (turn, span.type) not in self._voices:
            voice = self._author(post) if post else self._writer(span.type) if turn is None else self._speaker(turn)
            known = voice is not None and voice.type == span.type
            self._voices[turn, span.type] = (
                voice if voice and known else Chain([], span.type, "I" if span.type == "PERSON" else "we")
            )
        return self._voices[turn, span.type]

    @cached_property
    def _quotations(self) -> list[range]:
        """From each opening mark to its closing one, or to the end of its paragraph."""
        tokens, found = self._tokens, []
        for block in map(tokens.block, tokens.blocks):
            opened, closing = None, ""
            for index in block:
                if opened is None and (closing := self._closing_marks(index)):
                    opened = index
                elif opened is not None and tokens.words[index] in closing.split() and tokens.tags[index] != "POS":
                    found.append(range(opened, index + 1))
                    opened = None
            found += [] if opened is None else [range(opened, block.stop)]
        return found

    def _closing_marks(self, index: int) -> str:
        """What would end a quotation that this token opens. A single mark opens one only before a sentence."""
        tokens = self._tokens
        if tokens.words[index] in ("'", "‘"):
            fresh = index == tokens.sentence(index).start or tokens.words[index - 1] in ",:"
            return "' ’" if fresh and not tokens.spaces[index] else ""
        return "\" ” ''" if tokens.words[index] in ('"', "“", "``") else ""

    def _quotation(self, index: int, back: int = 0) -> range | None:
        at = bisect_right(self._quotations, index, key=lambda quotation: quotation.start) - 1
        return self._quotations[at - back] if at >= back and index in self._quotations[at] else None

    def _turn(self, index: int) -> range | None:
        """What follows "Ida Berg:" at the start of a paragraph."""
        block = self._tokens.block(index)
        colon = next((at for at in block[:6] if self._tokens.words[at] == ":" and at < index), None)
        return range(colon, block.stop) if colon is not None and colon - 1 in self._discourse.names else None

    def _speaker(self, turn: range) -> Chain | None:
        tokens = self._tokens
        if tokens.words[turn.start] == ":":
            return self._discourse.chain_at[turn.start - 1]
        for quotation in (turn, self._quotation(turn.start, back=1)):
            if quotation and quotation.start in tokens.block(turn.start):
                for subject in self._sayers(quotation):
                    return self._discourse.chain_at.get(subject)
        return None

    def _sayers(self, quotation: range) -> Iterator[int]:
        """The subjects of the speech verbs beside a quotation, and in a sentence with it."""
        tokens, last = self._tokens, quotation.stop - 1
        ended = tokens.words[last - 1] == "."
        after = range(quotation.stop, quotation.stop if ended else tokens.sentence(last - 1).stop)[:_NEAR]
        before = range(tokens.sentence(max(quotation.start - 1, 0)).start, quotation.start)[::-1][:_NEAR]
        for verb in (*after, *before):
            if tokens.lemmas[verb] in _SPEECH_VERBS and not self._quotation(verb):
                subject = tokens.child(verb, *SUBJECTS)
                following = next(self._discourse.ahead(verb), None) if verb > last else None
                yield next((at for at in (subject, following) if at is not None and at not in quotation), verb)

    def _author(self, post: Post) -> Chain | None:
        name = range(*self._tokens.covering(post.author.start, post.author.end)) if post.author else ()
        return next((self._discourse.names[head][1] for head in name if head in self._discourse.names), None)

    def _writer(self, type_: EntityType) -> Chain | None:
        """One who introduces themselves, or the organisation whose own page it is."""
        tokens, discourse = self._tokens, self._discourse
        for head in sorted(discourse.names):
            name, chain = discourse.names[head]
            before = tokens.lower[max(name.first - 4, tokens.sentence(head).start) : name.first]
            around = " ".join([*before, "@", *tokens.lower[name.stop : name.stop + 2]])
            introduced = chain.chance(type_) > 0.1 and _INTRODUCTIONS[type_].search(around)
            if introduced and not self._quotation(head) and not self._turn(head):
                chain.type = type_
                return chain
        topic = discourse.topic
        return topic if topic and self._is_own_page(topic) else None

    def _is_own_page(self, topic: Chain) -> bool:
        """Whether its name is the heading, and nobody calls a person so named "he" or "she"."""
        name, block = topic.names[0], self._tokens.block(topic.names[0].first)
        alone = name.stop == block.stop and self._tokens.lower[block.start : name.first] in ([], ["about"], ["the"])
        return alone and not {"male", "female"} & set(self._discourse.pronouns[topic])
