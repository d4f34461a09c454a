"""What a reader knows part of the way through a document: who was mentioned where, and as what."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from factwalk.parser.agreement import GENDERS, PRONOUNS, Rules, name_gender, rules, stated_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes
from factwalk.parser.nouns import SUBJECTS, describing
from factwalk.parser.tokens import Tokens

NOUN_TYPES = classes("noun_types")
_WEIGHTS = {"subject": 4.0, "inner subject": 2.5, "poss": 1.5, "dobj": 1.5, "ROOT": 2.0}
_FADING = 0.6
# These bound the work on an anaphor, however many names a text has.
_REMEMBERED, _AHEAD = 60, 30


class Discourse:
    """It is told of each mention in turn."""

    def __init__(self, tokens: Tokens, chains: list[Chain]) -> None:
        self.tokens, self.rules = tokens, Rules(tokens)
        self.names = {m.head: (m, chain) for chain in chains for m in chain.names if not m.nested and not m.value}
        self.chain_at = {head: chain for head, (_, chain) in self.names.items()}
        """By the head of each mention so far, of each name, and of the nouns that describe them."""
        self.history: dict[Chain, list[int]] = {}
        """The heads of each entity's mentions so far. The entity mentioned last comes last."""
        self.nouns: dict[Chain, set[str]] = defaultdict(set)
        self.pronouns: dict[Chain, list[str]] = defaultdict(list)
        self.topic = self._topic()
        self._roles: dict[int, tuple[str, int]] = {}
        self._genders: dict[Chain, tuple[str | None, str | None]] = {}
        self._named: dict[int, Chain | None] = {}
        self._plain: dict[int, Chain] = {}

    def _topic(self) -> Chain | None:
        """The first name of a heading, or the first that is a subject."""
        tokens = self.tokens
        for head in sorted(self.names)[:4]:
            verbless = all(tokens.tags[above][0] != "V" for above in tokens.ancestors(head))
            heading = verbless and tokens.sentence_of[head] == 0
            if heading or tokens.deps[head] in SUBJECTS:
                return self.chain_at[head]
        return None

    def note(self, head: int, chain: Chain, first: int | None = None) -> None:
        """Records a mention, and the nouns that describe it."""
        self.history[chain] = self.history.pop(chain, [])
        self.history[chain].append(head)
        self.chain_at[head] = chain
        for noun in describing(self.tokens, head if first is None else first, head):
            if noun not in self.names:
                self.chain_at[noun] = chain
                self.nouns[chain].add(self.tokens.lemmas[noun])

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

    def ahead(self, index: int) -> Iterator[int]:
        """The heads of the names that soon follow in the sentence."""
        stop = min(self.tokens.sentence(index).stop, index + _AHEAD)
        return (head for head in range(index + 1, stop) if head in self.names)

    def plain_nouns(self, index: int) -> Iterator[int]:
        """The nouns of no entity in this sentence and the one before, the nearest first."""
        tokens = self.tokens
        first = max(tokens.sentences[max(tokens.sentence_of[index] - 1, 0)].start, index - _REMEMBERED)
        for noun in range(index - 1, first - 1, -1):
            free = tokens.pos[noun] == "NOUN" and noun not in self.chain_at and noun != tokens.heads[index]
            if free and tokens.deps[noun] not in ("compound", "npadvmod", "amod", "nmod"):
                yield noun

    def plain(self, noun: int) -> Chain:
        """The entity that a plain noun would start."""
        if noun not in self._plain:
            lemma = self.tokens.lemmas[noun]
            type_ = NOUN_TYPES.get(lemma, "PERSON" if lemma in rules().exclusively_person_words else "CONCEPT")
            self._plain[noun] = chain = Chain([], type_, self.tokens.words[noun])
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

    def salience(self, chain: Chain, index: int) -> float:
        """Its latest mentions, weighted by their roles, and fading with each sentence."""
        numbers, now = self.tokens.sentence_of, self.tokens.sentence_of[index]
        heads = self.history.get(chain, ())[-6:]
        return sum(_WEIGHTS.get(self.role(head)[0], 1.0) * _FADING ** (now - numbers[head]) for head in heads)

    def contradicts(self, chain: Chain, gender: str) -> bool:
        """Whether an entity has the other gender. A given name yields to a whole text that disagrees."""
        stated, suggested = self.genders(chain)
        if stated or suggested in (None, gender) or " " not in chain.name:
            return stated not in (None, gender)
        return chain is not self.topic or self._pronoun_counts[gender] < 2 + 4 * self._pronoun_counts[suggested]

    @cached_property
    def _pronoun_counts(self) -> Counter[str | None]:
        return Counter(map(PRONOUNS.get, self.tokens.lower))

    def genders(self, chain: Chain) -> tuple[str | None, str | None]:
        """The gender that a title or noun states, and the one that its name suggests."""
        if chain not in self._genders:
            names = chain.names[:10]
            stated = next(filter(None, (stated_gender(self.tokens, name) for name in names)), None)
            fullest = max(names, key=lambda name: name.stop - name.first, default=None)
            self._genders[chain] = stated, name_gender(self.tokens, fullest) if fullest else None
        stated, suggested = self._genders[chain]
        return stated or min((GENDERS[noun] for noun in self.nouns[chain] if noun in GENDERS), default=None), suggested
