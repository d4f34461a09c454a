"""Resolves pronouns and nominals, from the first to the last."""

from collections.abc import Callable

from factwalk.core.kinds import EntityType
from factwalk.parser.agreement import PRONOUNS, SUBJECT_FORMS
from factwalk.parser.antecedents import Link, continued, couple_member, relative_antecedent
from factwalk.parser.candidates import LEAST_FIT, Anaphor, find_candidates
from factwalk.parser.chains import Chain
from factwalk.parser.cues import Traits
from factwalk.parser.discourse import Discourse
from factwalk.parser.nouns import SUBJECTS, kind_nouns
from factwalk.parser.pairs import Pairing
from factwalk.parser.ranker import Question, rank
from factwalk.parser.speakers import Speakers
from factwalk.parser.tokens import Floats, Span, Tokens
from factwalk.parser.turns import Turn

_TYPES: dict[str, EntityType] = {"male": "PERSON", "female": "PERSON", "speaker": "PERSON"}
_LEAST_CHANCE, _LEAST_PERSONAL_CHANCE = 0.5, 0.3
"""Below these an anaphor is left unresolved. "He" and "she" nearly always stand for someone, so their bar is lower."""
_ATTRIBUTED = 0.97
"""How often "I" is the one to whom the text gives the words."""
_REACH = 3
"""Unresolved pronouns share an entity while no more sentences than this lie between them."""

Rank = Callable[[Question], Floats]


def resolve(tokens: Tokens, chains: list[Chain], nouns: list[Span], ranker: Rank = rank) -> list[Chain]:
    """The names' chains with their pronouns and nominals, and then the chains that have no name."""
    reader = _Reader(Discourse(tokens, chains), ranker)
    names, nominals = reader.discourse.names, {noun.head: noun for noun in nouns if noun.kind == "nominal"}
    taken = {index for chain in chains for name in chain.names for index in range(name.first, name.stop)}
    pronouns = {index for index, word in enumerate(tokens.lower) if word in PRONOUNS} - taken
    for index in sorted({*names, *nominals, *pronouns}) if nominals or pronouns else ():
        if index in names:
            reader.name(index)
        elif index in nominals:
            reader.nominal(nominals[index])
        elif _is_pronoun(tokens, index):
            kind = PRONOUNS[tokens.lower[index]]
            reader.pronoun(tokens.span(index, index + 1, "pronoun", _TYPES.get(kind, "ORGANIZATION")), kind)
    reader.voices()
    reader.discourse.rules.clear()
    for span in (span for chain in reader.nameless if chain.nameless for span in chain.mentions):
        span.certainty = 1.0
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
    def __init__(self, discourse: Discourse, ranker: Rank) -> None:
        self.discourse, self._tokens, self._rank = discourse, discourse.tokens, ranker
        self.nameless: list[Chain] = []
        self._traits = Traits(discourse)
        self._first_person: list[Span] = []
        self._unresolved: dict[str, Chain] = {}
        self._possessions: dict[tuple[Chain, str], Chain] = {}

    def _add(self, span: Span, chain: Chain) -> None:
        if not chain.mentions:
            self.nameless.append(chain)
        chain.mentions.append(span)

    def name(self, head: int) -> None:
        name, chain = self.discourse.names[head]
        self.discourse.note(name, chain)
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
            self._first_person.append(span)
            return
        if possessor is not None:
            chain, span.certainty = self._possession(span), self.discourse.certainty(possessor)
        else:
            found = self._antecedent(span, "nominal")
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
        if kind in ("speaker", "speakers"):
            self._first_person.append(span)
        elif kind == "relative":
            self._follow(span, relative_antecedent(self.discourse, span.head))
        elif _is_empty(self._tokens, span.head):
            return
        elif kind == "plural" and (partner := couple_member(self.discourse, span.head)):
            self._follow(span, partner)
        elif chain := self._antecedent(span, kind):
            if chain.mentions or span.type == "PERSON":
                self._join(span, chain, kind)
            else:
                self.discourse.note(span, chain)
        elif span.type == "PERSON" or (kind == "thing" and self._is_full(span.head)):
            self._add(span, self._stranger(span, kind))

    def _follow(self, span: Span, link: Link | None) -> None:
        """Takes a rule's word. The link is no surer than the mention that it leads to."""
        if link and (chain := self.discourse.chain_at[link.head]).mentions:
            span.certainty = link.rate * self.discourse.certainty(link.head)
            self._add(span, chain)
            self.discourse.chain_at[span.head], self.discourse.spans[span.head] = chain, span

    def _is_full(self, index: int) -> bool:
        tokens = self._tokens
        return tokens.deps[index] in (*SUBJECTS, "poss") and self.discourse.rules.refers(index)

    def _stranger(self, span: Span, kind: str) -> Chain:
        chain, numbers = self._unresolved.get(kind), self._tokens.sentence_of
        if chain is None or numbers[span.head] - numbers[chain.mentions[-1].head] > _REACH:
            chain = self._unresolved[kind] = Chain([], span.type, SUBJECT_FORMS[kind])
        return chain

    def _join(self, span: Span, chain: Chain, kind: str) -> None:
        self._add(span, chain)
        self.discourse.note(span, chain)
        self.discourse.pronouns[chain].append(kind)
        _retype(chain, span)

    def _antecedent(self, span: Span, kind: str) -> Chain | None:
        anaphor, chain = Anaphor(self.discourse, span, kind), None
        candidates = find_candidates(anaphor)
        if last := continued(anaphor, candidates):
            chain, span.certainty = self.discourse.chain_at[last.head], last.rate * self.discourse.certainty(last.head)
        elif candidates:
            least = _LEAST_PERSONAL_CHANCE if anaphor.sort == "personal" else _LEAST_CHANCE
            chain, span.certainty = self._answer(Pairing(anaphor, self._traits).question(candidates), least)
        self.discourse.latest[kind] = span, chain
        return chain

    def _answer(self, question: Question, least: float) -> tuple[Chain | None, float]:
        """The likeliest candidate and its chance, unless none is likely enough."""
        chances = self._rank(question).tolist()[:-1]
        best = max(chances)
        return ([*question.candidates][chances.index(best)], best) if best >= least else (None, 1.0)

    def voices(self) -> None:
        """Resolves "I" and "we" last, as a quotation's speaker may come after it, and be a pronoun."""
        speakers = Speakers(self.discourse, self._traits)
        answers: dict[tuple[int, range | None, EntityType], tuple[Chain | None, float]] = {}
        unknown: dict[tuple[range | None, EntityType], Chain] = {}
        for span in self._first_person:
            turn = speakers.turns.at(span.head)
            key = self._tokens.sentence_of[span.head], turn.extent, span.type
            if key not in answers:
                answers[key] = self._voice(speakers, span, turn)
            chain, span.certainty = answers[key]
            writer = Chain([], span.type, "I" if span.type == "PERSON" else "we")
            self._add(span, chain or unknown.setdefault((turn.extent, span.type), writer))
        for (*_, type_), (chain, chance) in answers.items():
            if chain and chance > 0.7 and chain.chance(chain.type) < 0.9 and chain.type != "FACILITY":
                chain.type = type_

    def _voice(self, speakers: Speakers, span: Span, turn: Turn) -> tuple[Chain | None, float]:
        if turn.kind == "post":
            return turn.speaker if span.type == "PERSON" else None, 1.0
        if turn.kind in ("said", "labelled") and turn.speaker and turn.speaker.type == span.type == "PERSON":
            return turn.speaker if turn.speaker.mentions else None, _ATTRIBUTED * turn.certainty
        question = speakers.question(span, turn)
        return self._answer(question, _LEAST_CHANCE) if question.candidates else (None, 1.0)
