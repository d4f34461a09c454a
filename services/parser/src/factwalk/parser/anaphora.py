"""Resolves pronouns and nominals, from the first to the last."""

from collections.abc import Callable

from factwalk.core.kinds import EntityType
from factwalk.parser.agreement import PRONOUNS, SUBJECT_FORMS
from factwalk.parser.antecedents import couple_member, relative_antecedent
from factwalk.parser.candidates import LEAST_FIT, find_candidates
from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.networks import load_weights
from factwalk.parser.nouns import SUBJECTS, kind_nouns
from factwalk.parser.ranker import WEIGHTS, Anaphor, Candidates, chances
from factwalk.parser.speakers import Speakers
from factwalk.parser.tokens import Span, Tokens

_TYPES: dict[str, EntityType] = {"male": "PERSON", "female": "PERSON", "speaker": "PERSON"}
_LEAST_CHANCES = {"personal": 0.3, "thing": 0.45, "plural": 0.5, "nominal": 0.5}
"""Below these an anaphor is left unresolved. The ranker is too modest about people, so their bar is lower."""
_REACH = 3
"""Unresolved pronouns share an entity while no more sentences than this lie between them."""

Choose = Callable[[Anaphor, Candidates], Chain | None]


def likeliest(anaphor: Anaphor, candidates: Candidates) -> Chain | None:
    """The trained ranker's choice."""
    odds = chances(load_weights(WEIGHTS), anaphor.rows(candidates))
    anaphor.span.certainty = float(odds.max())
    return [*candidates, None][int(odds.argmax())] if odds.max() >= _LEAST_CHANCES[anaphor.sort] else None


def resolve(tokens: Tokens, chains: list[Chain], nouns: list[Span], choose: Choose = likeliest) -> list[Chain]:
    """The names' chains with their pronouns and nominals, and then the chains that have no name."""
    reader = _Reader(Discourse(tokens, chains), choose)
    nominals = {noun.head: noun for noun in nouns if noun.kind == "nominal"}
    taken = {index for chain in chains for name in chain.names for index in range(name.first, name.stop)}
    first_person = []
    for index, word in enumerate(tokens.lower):
        if index in reader.discourse.names:
            reader.name(index)
        elif index in nominals:
            reader.nominal(nominals[index])
        elif (kind := PRONOUNS.get(word)) and index not in taken and _is_pronoun(tokens, index):
            span = tokens.span(index, index + 1, "pronoun", _TYPES.get(kind, "ORGANIZATION"))
            if kind in ("speaker", "speakers"):
                first_person.append(span)
            else:
                reader.pronoun(span, kind)
    # A quotation's speaker may come after it, and be a pronoun.
    for span in first_person:
        span.certainty = 0.85
        reader.add(span, reader.speakers.find(span))
    reader.discourse.rules.clear()
    return chains + reader.nameless


def _is_pronoun(tokens: Tokens, index: int) -> bool:
    hyphened = tokens.word(index + 1) == "-" and not tokens.spaces[index]
    return tokens.tags[index].startswith(("PRP", "W")) and not hyphened


def _is_empty(tokens: Tokens, index: int) -> bool:
    """The "it" of "it was decided that" or "it is clear that"."""
    verb, dep = tokens.heads[index], tokens.deps[index]
    if tokens.lower[index] != "it" or dep not in SUBJECTS or (tokens.child(verb, "ccomp") or 0) <= verb:
        return False
    return tokens.lemmas[verb] in ("be", "seem") or dep == "nsubjpass"


def _retype(chain: Chain, anaphor: Span) -> None:
    """ "She", "it" or "the company" settles the type of a doubtful name."""
    doubtful = chain.chance(chain.type) < 0.9 and chain.chance(anaphor.type) > LEAST_FIT
    if chain.type == "PERSON" != anaphor.type and chain.names:
        chain.type = max((type_ for type_ in chain.odds if type_ != "PERSON"), key=chain.chance)
    elif doubtful and (anaphor.type == "PERSON" or (anaphor.kind == "nominal" and anaphor.type != "CONCEPT")):
        chain.type = anaphor.type


class _Reader:
    def __init__(self, discourse: Discourse, choose: Choose) -> None:
        self.discourse, self._tokens, self._choose = discourse, discourse.tokens, choose
        self.speakers = Speakers(discourse)
        self.nameless: list[Chain] = []
        self._unresolved: dict[str, Chain] = {}
        self._possessions: dict[tuple[Chain, str], Chain] = {}

    def add(self, span: Span, chain: Chain) -> None:
        if not chain.mentions:
            self.nameless.append(chain)
        if chain.nameless:
            span.certainty = 1.0
        chain.mentions.append(span)

    def name(self, head: int) -> None:
        name, chain = self.discourse.names[head]
        self.discourse.note(head, chain, name.first)
        if chain.type != "PERSON":
            self.discourse.nouns[chain].update(kind_nouns(self._tokens, name))
        for noun in (name.first - 1, self._tokens.heads[head]):
            if self.discourse.chain_at.get(noun) is chain and (owner := self._owner(noun, head)):
                self._possessions[owner, self._tokens.lower[noun]] = chain

    def _owner(self, *nouns: int) -> Chain | None:
        owners = (self._tokens.child(noun, "poss") for noun in nouns)
        return next((self.discourse.chain_at.get(owner) for owner in owners if owner is not None), None)

    def nominal(self, span: Span) -> None:
        possessor = self._tokens.child(span.head, "poss")
        if possessor is not None and self._tokens.lower[possessor] == "our":
            chain = self.speakers.find(span)
        elif possessor is not None:
            chain = self._possession(span)
        else:
            found = self._antecedent(Anaphor(self.discourse, span, "nominal"))
            if span.type == "CONCEPT" and not (found and found.names):
                return
            chain = found if found and found.mentions else Chain([], span.type, span.text)
        self.discourse.nouns[chain].add(self._tokens.lemmas[span.head])
        self._join(span, chain, "nominal")

    def _possession(self, span: Span) -> Chain:
        """Ida's "her father" is one man wherever it stands."""
        owner = self._owner(span.head)
        if owner is None or not owner.names:
            return Chain([], span.type, span.text)
        own = Chain([], span.type, f"{owner.name}'s {span.text}", owner=owner)
        return self._possessions.setdefault((owner, span.text.lower()), own)

    def pronoun(self, span: Span, kind: str) -> None:
        if kind == "relative":
            chain = relative_antecedent(self.discourse, span.head)
            if chain and chain.mentions:
                span.certainty = 0.93
                self.add(span, chain)
                self.discourse.chain_at[span.head] = chain
        elif _is_empty(self._tokens, span.head):
            return
        elif kind == "plural" and (partner := couple_member(self.discourse, span.head)):
            span.certainty = 0.9
            self.add(span, partner)
            self.discourse.chain_at[span.head] = partner
        elif chain := self._antecedent(Anaphor(self.discourse, span, kind)):
            if chain.mentions or span.type == "PERSON":
                self._join(span, chain, kind)
            else:
                self.discourse.note(span.head, chain)
        elif span.type == "PERSON" or (kind == "thing" and self._is_full(span.head)):
            self.add(span, self._stranger(span, kind))

    def _is_full(self, index: int) -> bool:
        tokens = self._tokens
        return tokens.deps[index] in (*SUBJECTS, "poss") and self.discourse.rules.refers(index)

    def _stranger(self, span: Span, kind: str) -> Chain:
        chain, numbers = self._unresolved.get(kind), self._tokens.sentence_of
        if chain is None or numbers[span.head] - numbers[chain.mentions[-1].head] > _REACH:
            chain = self._unresolved[kind] = Chain([], span.type, SUBJECT_FORMS[kind])
        return chain

    def _join(self, span: Span, chain: Chain, kind: str) -> None:
        self.add(span, chain)
        self.discourse.note(span.head, chain)
        self.discourse.pronouns[chain].append(kind)
        _retype(chain, span)

    def _antecedent(self, anaphor: Anaphor) -> Chain | None:
        candidates = find_candidates(anaphor)
        return self._choose(anaphor, candidates) if candidates else None
