"""What a reader knows part of the way through a document: who was mentioned where, and as what."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import exp, log

from factwalk.core.kinds import EntityType
from factwalk.parser.agreement import GENDERS, PRONOUNS, Rules, name_gender, rules, stated_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes
from factwalk.parser.nouns import SUBJECTS, describing
from factwalk.parser.quotations import Quotations
from factwalk.parser.tokens import Span, Tokens

_NOUN_TYPES: dict[str, EntityType] = classes("noun_types")
_WEIGHTS = {"subject": 4.0, "inner subject": 2.5, "poss": 1.5, "dobj": 1.5, "ROOT": 2.0}
_MODIFIERS = ("compound", "npadvmod", "amod", "nmod")
_FADING = 0.5
"""Salience shrinks by e to this power with each sentence."""
# These bound the work on an anaphor, however many names a text has.
_REMEMBERED, _AHEAD = 40, 30


def noun_type(lemma: str) -> EntityType:
    """What a common noun says of the thing that it describes."""
    return _NOUN_TYPES.get(lemma) or ("PERSON" if lemma in rules().exclusively_person_words else "CONCEPT")


class Discourse:
    """It is told of each mention in turn."""

    def __init__(self, tokens: Tokens, chains: list[Chain]) -> None:
        self.tokens, self.rules = tokens, Rules(tokens)
        self.names = {m.head: (m, chain) for chain in chains for m in chain.names if not m.nested and not m.value}
        self.name_heads = sorted(self.names)
        self.chain_at = {head: chain for head, (_, chain) in self.names.items()}
        """By the head of each mention so far, of each name, and of the nouns that describe them."""
        self.history: dict[Chain, list[int]] = {}
        """The heads of each entity's mentions so far. The entity mentioned last comes last."""
        self.nouns: dict[Chain, set[str]] = defaultdict(set)
        self.pronouns: dict[Chain, list[str]] = defaultdict(list)
        self.spans: dict[int, Span] = {}
        """The mentions so far, by their heads."""
        self.weights: dict[tuple[Chain, int], float] = {}
        """The weightiest role that an entity has in a sentence."""
        self.prominence: dict[Chain, float] = {}
        """The logarithm of salience, less what all have lost by fading."""
        self.latest: dict[str, tuple[Span, Chain | None]] = {}
        """The last anaphor of each kind, and what it stood for."""
        self.topic = self._topic()
        self._roles: dict[int, tuple[str, int]] = {}
        self._genders: dict[Chain, tuple[str | None, str | None]] = {}
        self._named: dict[int, Chain | None] = {}
        self._plain: dict[int, Chain] = {}

    def _topic(self) -> Chain | None:
        """The first name of a heading, or the first that is a subject."""
        tokens = self.tokens
        for head in self.name_heads[:4]:
            verbless = all(tokens.tags[above][0] != "V" for above in tokens.ancestors(head))
            heading = verbless and tokens.sentence_of[head] == 0
            if heading or tokens.deps[head] in SUBJECTS:
                return self.chain_at[head]
        return None

    @cached_property
    def heading(self) -> Chain | None:
        """The first name of a first line that is no sentence."""
        tokens, first = self.tokens, min(self.names, default=None)
        if first is None or len(tokens.blocks) < 2 or not first < tokens.blocks[1] < 20:
            return None
        return None if tokens.words[tokens.blocks[1] - 1] == "." else self.chain_at[first]

    @cached_property
    def quotations(self) -> Quotations:
        """The text's quotations."""
        return Quotations(self.tokens)

    def note(self, span: Span, chain: Chain) -> None:
        """Records a mention, and the nouns that describe it."""
        head, sentence = span.head, self.tokens.sentence_of[span.head]
        self.history[chain] = self.history.pop(chain, [])
        self.history[chain].append(head)
        self.chain_at[head], self.spans[head] = chain, span
        weight = _WEIGHTS.get(self.role(head)[0], 1.0) * span.certainty
        self.weights[chain, sentence] = max(weight, self.weights.get((chain, sentence), 0))
        self.prominence[chain] = log(self.salience(chain, sentence) + weight) + _FADING * sentence
        for noun in describing(self.tokens, span.first, head):
            if noun not in self.names:
                self.chain_at[noun], self.spans[noun] = chain, span
                self.nouns[chain].add(self.tokens.lemmas[noun])

    def certainty(self, head: int) -> float:
        """The chance that the mention at a token is the entity that we took it for."""
        return self.spans[head].certainty if head in self.spans else 1.0

    def named_as(self, noun: int) -> Chain | None:
        """The entity that a noun describes, though its name may be yet to come."""
        if noun not in self._named:
            names = (self.names[head] for head in self.ahead(noun))
            chains = (chain for name, chain in names if noun in describing(self.tokens, name.first, name.head))
            self._named[noun] = self.chain_at.get(noun) or next(chains, None)
        return self._named[noun]

    def recent(self) -> Iterator[Chain]:
        """The entities mentioned lately, the latest first."""
        return islice(reversed(self.history), _REMEMBERED)

    def ahead(self, index: int) -> list[int]:
        """The heads of the names that soon follow in the sentence."""
        stop = min(self.tokens.sentence(index).stop, index + _AHEAD)
        return self.name_heads[bisect_right(self.name_heads, index) : bisect_left(self.name_heads, stop)]

    def plain_nouns(self, index: int) -> list[int]:
        """The nouns of no entity in this sentence and the one before, the nearest first."""
        tokens = self.tokens
        first = max(tokens.sentences[max(tokens.sentence_of[index] - 1, 0)].start, index - _REMEMBERED)
        nouns = self._common_nouns[bisect_left(self._common_nouns, first) : bisect_left(self._common_nouns, index)]
        return [noun for noun in reversed(nouns) if noun not in self.chain_at and noun != tokens.heads[index]]

    @cached_property
    def _common_nouns(self) -> list[int]:
        deps = self.tokens.deps
        return [index for index, pos in enumerate(self.tokens.pos) if pos == "NOUN" and deps[index] not in _MODIFIERS]

    def plain(self, noun: int) -> Chain:
        """The entity that a plain noun would start."""
        if noun not in self._plain:
            lemma = self.tokens.lemmas[noun]
            self._plain[noun] = chain = Chain([], noun_type(lemma), self.tokens.words[noun])
            self.nouns[chain].add(lemma)
        return self._plain[noun]

    def role(self, head: int) -> tuple[str, int]:
        """A mention's part in its clause, and the token that holds that part, which may head a list."""
        if head not in self._roles:
            tokens, top = self.tokens, head
            while tokens.deps[top] in ("appos", "conj") and tokens.pos[tokens.heads[top]] in ("NOUN", "PROPN", "PRON"):
                top = tokens.heads[top]
            role = tokens.deps[top]
            if role in SUBJECTS:
                verb = tokens.heads[top]
                main = tokens.deps[verb] == "ROOT" or tokens.deps[verb] == "conj" or tokens.heads[verb] > verb
                role = "subject" if main and tokens.deps[verb] not in ("advcl", "relcl") else "inner subject"
            self._roles[head] = role, top
        return self._roles[head]

    def salience(self, chain: Chain, sentence: int) -> float:
        """Its mentions so far, weighted by their roles and certainty, and fading with each sentence."""
        return exp(self.prominence[chain] - _FADING * sentence) if chain in self.prominence else 0.0

    def contradicts(self, chain: Chain, gender: str) -> bool:
        """Whether an entity has the other gender. A given name yields to a whole text that disagrees."""
        stated, suggested = self.genders(chain)
        if stated or suggested in (None, gender) or " " not in chain.name:
            return stated not in (None, gender)
        return chain is not self.topic or self.pronoun_counts[gender] < 2 + 4 * self.pronoun_counts[suggested]

    @cached_property
    def pronoun_counts(self) -> Counter[str | None]:
        """How many pronouns of each class the whole text has."""
        return Counter(map(PRONOUNS.get, self.tokens.lower))

    def genders(self, chain: Chain) -> tuple[str | None, str | None]:
        """The gender that a title or noun states, and the one that its name suggests."""
        if chain not in self._genders:
            names = chain.names[:10]
            stated = next(filter(None, (stated_gender(self.tokens, name) for name in names)), None)
            fullest = max(names, key=lambda name: name.stop - name.first, default=None)
            self._genders[chain] = stated, name_gender(self.tokens, fullest) if fullest else None
        stated, suggested = self._genders[chain]
        if not stated and (nouns := GENDERS.keys() & self.nouns[chain]):
            return GENDERS[min(nouns)], suggested
        return stated, suggested
