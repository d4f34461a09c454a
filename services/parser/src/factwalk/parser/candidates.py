"""Gathers what an anaphor may stand for, and rules out what it cannot."""

from itertools import islice

from factwalk import gazetteer
from factwalk.core.kinds import EntityType
from factwalk.parser.agreement import rules
from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse, noun_type
from factwalk.parser.lexicon import classes
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.tokens import Span

LEAST_FIT, LEAST_DOUBT = 0.03, 0.15
"""The chance that an entity is of the anaphor's type; and that a person's name is none, before it may be "it"."""
_LATEST, _PROMINENT, _NOUNS, _FOLLOWING = 4, 2, 2, 3
_PLACE_NOUNS = classes("place_nouns")
_NAMING = ("be", "become", "remain")
_PLACES: tuple[EntityType, ...] = ("GPE", "LOCATION")
# The types of name that a nominal of each type may stand for: a hospital is also a body, a newspaper also a firm.
_KINDRED: dict[EntityType, tuple[EntityType, ...]] = {
    "GPE": _PLACES,
    "LOCATION": _PLACES,
    "FACILITY": ("FACILITY", "ORGANIZATION", "LOCATION"),
    "ORGANIZATION": ("ORGANIZATION", "FACILITY"),
    "WORK": ("WORK", "PRODUCT", "ORGANIZATION"),
    "PRODUCT": ("WORK", "PRODUCT"),
}

Candidates = dict[Chain, int]
"""Each with the head of its nearest mention."""


class Anaphor:
    """A third-person pronoun, whose kind is its class in words.toml, or a nominal."""

    def __init__(self, discourse: Discourse, span: Span, kind: str) -> None:
        self.discourse, self.span, self.kind, self.index = discourse, span, kind, span.head
        tokens = discourse.tokens
        self.personal, self.lemma, dep = span.type == "PERSON", tokens.lemmas[span.head], tokens.deps[span.head]
        self.sort = "personal" if kind in ("male", "female") else kind
        self.form = "subject" if dep in SUBJECTS else "poss" if dep == "poss" else "object"
        if kind != "nominal" and "sel" in tokens.lower[span.head]:
            self.form = "reflexive"

    def fit(self, chain: Chain) -> float:
        """The chance that an entity is of a type that the anaphor can stand for."""
        if self.personal:
            return chain.chance("PERSON")
        if self.kind != "nominal":
            return 1 - chain.chance("PERSON")
        return sum(map(chain.chance, _KINDRED.get(self.span.type, (self.span.type,))))


def find_candidates(anaphor: Anaphor) -> Candidates:
    """The latest and most prominent entities, the topic and some plain nouns, the nearest first; then later names."""
    discourse, bound = anaphor.discourse, _bound(anaphor)
    recent = discourse.recent()
    chains = list(islice((chain for chain in recent if chain not in bound and _fits(anaphor, chain)), _LATEST))
    rest = sorted(recent, key=discourse.prominence.__getitem__, reverse=True)
    chains += islice((chain for chain in rest if chain not in bound and _fits(anaphor, chain)), _PROMINENT)
    topics = (chain for chain in (discourse.topic, discourse.heading) if chain and chain in discourse.history)
    chains += [chain for chain in topics if chain not in bound and _fits(anaphor, chain)]
    found = {chain: discourse.history[chain][-1] for chain in chains}
    found |= {discourse.plain(noun): noun for noun in _nouns(anaphor)}
    found = dict(sorted(found.items(), key=lambda candidate: -candidate[1]))
    following = ((discourse.chain_at[head], head) for head in discourse.ahead(anaphor.index))
    for chain, head in islice(
        (each for each in following if _fits(anaphor, each[0])), _FOLLOWING if anaphor.personal else 1
    ):
        if chain not in bound:
            found.setdefault(chain, head)
    return found


def _nouns(anaphor: Anaphor) -> list[int]:
    """The nearest plain nouns, and beyond them two subjects or objects."""
    deps = anaphor.discourse.tokens.deps
    nouns = [noun for noun in anaphor.discourse.plain_nouns(anaphor.index) if _noun_fits(anaphor, noun)]
    nearest = 0 if anaphor.personal else _NOUNS
    return nouns[:nearest] + [noun for noun in nouns[nearest:] if deps[noun] in (*SUBJECTS, "dobj")][:2]


def _noun_fits(anaphor: Anaphor, noun: int) -> bool:
    tokens = anaphor.discourse.tokens
    plural, lemma = tokens.tags[noun] == "NNS", tokens.lemmas[noun]
    if plural or anaphor.kind == "plural":
        return plural and anaphor.kind == "plural"
    if anaphor.kind == "thing":
        return lemma not in rules().exclusively_person_words
    return (noun_type(lemma) != "CONCEPT" or lemma == anaphor.lemma) and _fits(anaphor, anaphor.discourse.plain(noun))


def _fits(anaphor: Anaphor, chain: Chain) -> bool:
    return _may_be(anaphor, chain) and _agrees(anaphor, chain)


def _may_be(anaphor: Anaphor, chain: Chain) -> bool:
    """Whether its type allows it."""
    discourse, fit = anaphor.discourse, anaphor.fit(chain)
    if chain.type == "PERSON" and not anaphor.personal and (fit < LEAST_DOUBT or discourse.pronouns[chain]):
        return False
    if anaphor.kind == "nominal" and anaphor.lemma in discourse.nouns[chain]:
        return True
    return fit >= LEAST_FIT and anaphor.span.type != "CONCEPT"


def _agrees(anaphor: Anaphor, chain: Chain) -> bool:
    """Ida is not "he", and Athens is not "the country"."""
    if anaphor.sort == "personal":
        return not anaphor.discourse.contradicts(chain, anaphor.kind)
    if anaphor.lemma not in _PLACE_NOUNS or anaphor.lemma in anaphor.discourse.nouns[chain]:
        return True
    places = gazetteer.places(chain.name)
    return not places or any(place.kind == _PLACE_NOUNS[anaphor.lemma] for place in places)


def _bound(anaphor: Anaphor) -> tuple[Chain | None, ...]:
    """In "Tom thanked him" and "he thanked Tom", the pronoun is not Tom."""
    discourse, tokens, index = anaphor.discourse, anaphor.discourse.tokens, anaphor.index
    if tokens.deps[index] == "nsubj" and tokens.lemmas[verb := tokens.heads[index]] not in _NAMING:
        object_ = tokens.child(verb, "dobj")
        return () if object_ is None else (discourse.chain_at.get(object_), discourse.named_as(object_))
    if tokens.deps[index] not in ("dobj", "dative") or anaphor.form == "reflexive":
        return ()
    subject = tokens.child(tokens.heads[index], "nsubj")
    return () if subject is None else (discourse.chain_at.get(subject),)
