"""Gathers what an anaphor may stand for, and rules out what it cannot."""

from itertools import islice

from factwalk import gazetteer
from factwalk.parser.agreement import rules
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.ranker import Anaphor, Candidates

LEAST_FIT, LEAST_DOUBT = 0.03, 0.25
"""The chance that an entity is of the anaphor's type; and that a person's name is none, before it may be "it"."""
_ENTITIES, _NOUNS, _FOLLOWING = 7, 3, 2
_PLACE_NOUNS = classes("place_nouns")
_NAMING = ("be", "become", "remain")


def find_candidates(anaphor: Anaphor) -> Candidates:
    """The latest entities, the topic and some plain nouns, the nearest first; then names that follow."""
    discourse = anaphor.discourse
    chains = list(islice((chain for chain in discourse.recent() if _fits(anaphor, chain)), _ENTITIES))
    if (topic := discourse.topic) and topic in discourse.history and _fits(anaphor, topic):
        chains.append(topic)
    found = {chain: discourse.history[chain][-1] for chain in chains}
    found |= {discourse.plain(noun): noun for noun in _nouns(anaphor)}
    found = dict(sorted(found.items(), key=lambda candidate: -candidate[1]))
    following = (head for head in discourse.ahead(anaphor.index) if _fits(anaphor, discourse.chain_at[head]))
    for head in islice(following, _FOLLOWING):
        found.setdefault(discourse.chain_at[head], head)
    return found


def _nouns(anaphor: Anaphor) -> list[int]:
    """The nearest plain nouns, and beyond them two subjects or objects."""
    deps = anaphor.discourse.tokens.deps
    nouns = [noun for noun in anaphor.discourse.plain_nouns(anaphor.index) if _noun_fits(anaphor, noun)]
    return nouns[:_NOUNS] + [noun for noun in nouns[_NOUNS:] if deps[noun] in (*SUBJECTS, "dobj")][:2]


def _noun_fits(anaphor: Anaphor, noun: int) -> bool:
    tokens = anaphor.discourse.tokens
    plural = tokens.tags[noun] == "NNS"
    if plural or anaphor.kind == "plural":
        return plural and anaphor.kind == "plural"
    if anaphor.kind == "thing":
        return tokens.lemmas[noun] not in rules().exclusively_person_words
    return _fits(anaphor, anaphor.discourse.plain(noun))


def _fits(anaphor: Anaphor, chain: Chain) -> bool:
    discourse = anaphor.discourse
    lemma, fit = discourse.tokens.lemmas[anaphor.index], anaphor.fit(chain)
    if chain.type == "PERSON" and not anaphor.personal and (fit < LEAST_DOUBT or discourse.pronouns[chain]):
        return False
    if anaphor.kind == "nominal" and lemma in discourse.nouns[chain]:
        return True
    if fit < LEAST_FIT or anaphor.span.type == "CONCEPT" or _is_other_place(lemma, chain):
        return False
    contradicted = anaphor.sort == "personal" and discourse.contradicts(chain, anaphor.kind)
    return not contradicted and not _is_bound(anaphor, chain)


def _is_other_place(noun: str, chain: Chain) -> bool:
    """Athens is not "the country"."""
    places = gazetteer.places(chain.name) if noun in _PLACE_NOUNS else ()
    return bool(places) and all(place.kind != _PLACE_NOUNS[noun] for place in places)


def _is_bound(anaphor: Anaphor, chain: Chain) -> bool:
    """In "Tom thanked him", "he thanked Tom" and "his father was Tom", the pronoun is not Tom."""
    discourse, tokens, index = anaphor.discourse, anaphor.discourse.tokens, anaphor.index
    if tokens.deps[index] == "poss":
        return discourse.named_as(tokens.heads[index]) is chain
    if tokens.deps[index] == "nsubj" and tokens.lemmas[verb := tokens.heads[index]] not in _NAMING:
        object_ = tokens.child(verb, "dobj")
        return object_ is not None and chain in (discourse.chain_at.get(object_), discourse.named_as(object_))
    if tokens.deps[index] not in ("dobj", "dative") or anaphor.form == "reflexive":
        return False
    subject = tokens.child(tokens.heads[index], "nsubj")
    return subject is not None and discourse.chain_at.get(subject) is chain
