"""What the ranker is told of a mention or an entity, whichever anaphor asks."""

from bisect import bisect_left, bisect_right
from functools import cached_property, partial

from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import words
from factwalk.parser.quotations import SPEECH_VERBS
from factwalk.parser.ranker import Cues
from factwalk.parser.tokens import Tokens

_KIN = words("kin") | words("couple_words")
_OPEN_CLASSES = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"))

count = partial(bisect_left, (0, 1, 2, 3, 5, 8, 13, 21, 34, 55))
"""The band that a count falls in."""
share = partial(bisect_right, (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.999))
"""The band that a chance falls in."""


def word_class(tokens: Tokens, index: int) -> str:
    """A small word itself, or the part of speech of any other."""
    word = tokens.word(index)
    return tokens.pos[index] if word and tokens.pos[index] in _OPEN_CLASSES else word


def verb_class(tokens: Tokens, index: int) -> str:
    """A lemma, with all the verbs of speech as one."""
    return "say" if tokens.lemmas[index] in SPEECH_VERBS else tokens.lemmas[index]


class Traits:
    """Each is worked out once."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._tokens = discourse, discourse.tokens
        self._mentions: dict[int, Cues] = {}
        self._entities: dict[Chain, Cues] = {}

    def mention(self, head: int) -> Cues:
        """Its form, its neighbours and its place in the tree."""
        if head not in self._mentions:
            self._mentions[head] = self._form(head) + self._function(head)
        return self._mentions[head]

    def entity(self, chain: Chain) -> Cues:
        """How much of the whole text is about it."""
        if chain not in self._entities:
            discourse, names = self._discourse, chain.names
            first = min(self._tokens.sentence_of[names[0].first], 3) if names else None
            self._entities[chain] = (
                (len(chain.name) < 3, chain.name[:1].islower(), chain.name.isupper(), bool(names)),
                (chain is discourse.topic, chain is discourse.heading, discourse.heading is None),
                (count(len(names)), len(names) == self._most_names),
                (first, " " in chain.name, bool(names) and discourse.role(names[0].head)[0] == "subject"),
                chain.name.rpartition(" ")[2].lower() if chain.type != "PERSON" else None,
            )
        return self._entities[chain]

    @cached_property
    def _most_names(self) -> int:
        return max((len(chain.names) for _, chain in self._discourse.names.values()), default=0)

    def _form(self, head: int) -> Cues:
        discourse, tokens = self._discourse, self._tokens
        name = discourse.names[head][0] if head in discourse.names else discourse.spans.get(head)
        first, stop = (name.first, name.stop) if name else (head, head + 1)
        below = {tokens.deps[child] for child in tokens.children[head]}
        determiner = tokens.child(head, "det")
        return (
            (name and name.kind, tokens.tags[head], stop - first > 1),
            word_class(tokens, first - 1),
            word_class(tokens, stop),
            ("appos" in below, "relcl" in below, "prep" in below, "conj" in below),
            (None if determiner is None else tokens.lower[determiner], "poss" in below, bool(name)),
            (tokens.is_aside(head), bool(discourse.quotations.around(head))),
            min(count(first - tokens.sentence(head).start), 7),
        )

    def _function(self, head: int) -> Cues:
        tokens, (role, top) = self._tokens, self._discourse.role(head)
        governor, path = tokens.heads[top], list(tokens.ancestors(top))
        above = tokens.heads[governor]
        kin = tokens.lemmas[top] in _KIN or tokens.lemmas[head - 1] in _KIN
        return (
            (role, tokens.deps[head]),
            (role, tokens.deps[governor], tokens.deps[above] == "ROOT"),
            (role, verb_class(tokens, governor)),
            (tokens.pos[above], tokens.deps[above], tokens.lemmas[above] in _KIN) if role == "pobj" else kin,
            (min(len(path), 6), tokens.pos[path[-1] if path else top] in ("VERB", "AUX")),
        )
