"""The antecedents that rules find: of a relative pronoun, of a couple's "they", and of a "he" that only goes on."""

from typing import NamedTuple

from factwalk.parser.agreement import rules
from factwalk.parser.candidates import Anaphor, Candidates
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import words
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.short_names import PLACES

_COUPLE_WORDS = words("couple_words")
_PERSONAL = ("who", "whom")
# How often each rule is right.
_ATTACHED, _ADJACENT, _OUTER, _CONTESTED, _COUPLE, _CONTINUED = 0.96, 0.9, 0.85, 0.7, 0.9, 0.998
_SURE, _RIVAL = 0.95, 0.3


class Link(NamedTuple):
    """The head of an antecedent, and how often the rule that found it is right."""

    head: int
    rate: float


def relative_antecedent(discourse: Discourse, index: int) -> Link | None:
    """What its clause hangs from. Where that cannot be meant, as with "who" and a place, what stands just before."""
    tokens, chain_at = discourse.tokens, discourse.chain_at
    verb = next((above for above in tokens.ancestors(index) if tokens.pos[above] in ("VERB", "AUX")), index)
    word, before = tokens.lower[index], index - 1 - (tokens.deps[index] == "pobj" and tokens.heads[index] == index - 1)
    bare = tokens.word(before) != ","
    before -= not bare
    links = [Link(tokens.heads[verb], _ATTACHED)] if tokens.deps[verb] == "relcl" else []
    if before in tokens.sentence(index) and word != "that" and tokens.deps[verb] != "ccomp":
        links += [Link(before, _ADJACENT)] if not links or links[0].head in chain_at or word in ("who", "where") else []
    if links and (outer := _outer_antecedent(discourse, word, links[0].head, bare)) is not None:
        return Link(outer, _OUTER)
    if word == "that" and links and links[0].head in discourse.names and links[0].head == before:
        return None
    if len(links) > 1 and word in _PERSONAL and not bare and _are_two_people(discourse, links[0].head, before):
        return Link(before, _CONTESTED)
    for link in links:
        chain = chain_at.get(link.head)
        if chain and (word == "whose" or (chain.type == "PERSON") == (word in _PERSONAL)):
            return link
        if chain and word == "who" and chain.type == "ORGANIZATION" and [each.head for each in links] == [before] * 2:
            return Link(before, _CONTESTED)
    return None


def _are_two_people(discourse: Discourse, *heads: int) -> bool:
    one, other = map(discourse.chain_at.get, heads)
    return one is not other and all(chain and chain.type == "PERSON" for chain in (one, other))


def _outer_antecedent(discourse: Discourse, word: str, head: int, bare: bool) -> int | None:
    """Past a place, what lies there: "a firm based in Cary that", "Lund University in Sweden, where"."""
    tokens, near = discourse.tokens, discourse.chain_at.get(head)
    personal = word in _PERSONAL
    if personal and (
        near.type == "PERSON" if near else tokens.lemmas[head] in rules().person_words or tokens.tags[head] == "NNS"
    ):
        return None
    # A name needs no "that" to say which one it is.
    skipped = head in discourse.names if word == "that" else near and near.type in PLACES and (word != "which" or bare)
    if not personal and not skipped:
        return None
    for above in tokens.ancestors(head):
        chain = discourse.chain_at.get(above)
        if chain and chain.type not in PLACES and (chain.type == "PERSON") in (personal, word == "whose" or personal):
            return above
        if tokens.pos[above] in ("VERB", "AUX") and tokens.deps[above] != "acl":
            break
    town = discourse.chain_at.get(tokens.heads[head]) if word == "where" and tokens.deps[head] == "appos" else None
    return tokens.heads[head] if town and town.type in PLACES else None


def continued(anaphor: Anaphor, candidates: Candidates) -> Link | None:
    """The last "he", if that was sure and close, and nobody else has come up since its sentence began."""
    tokens, (last, meant) = anaphor.discourse.tokens, anaphor.discourse.latest.get(anaphor.kind, (None, None))
    if anaphor.sort != "personal" or last is None or meant not in candidates or last.certainty < _SURE:
        return None
    start = tokens.sentence(last.head).start
    rivalled = any(
        head >= start and chain is not meant and anaphor.fit(chain) > _RIVAL for chain, head in candidates.items()
    )
    far = tokens.sentence_of[anaphor.index] - tokens.sentence_of[last.head] > 1
    return None if rivalled or far or anaphor.form == "object" else Link(last.head, _CONTINUED)


def couple_member(discourse: Discourse, index: int) -> Link | None:
    """The one of a couple whom the text is about. What "they" did, or whoever is "their" child, holds of each."""
    tokens = discourse.tokens
    if tokens.deps[index] not in (*SUBJECTS, "poss"):
        return None
    for before in range(index - 1, tokens.sentences[max(tokens.sentence_of[index] - 1, 0)].start - 1, -1):
        if tokens.lemmas[before] in _COUPLE_WORDS:
            return _person(discourse, _partner(discourse, before), _COUPLE)
        if tokens.lower[before] in ("they", "their") and tokens.deps[before] in (*SUBJECTS, "poss"):
            return _person(discourse, before, _ATTACHED)
        if tokens.tags[before] in ("NNS", "NNPS") and tokens.lemmas[before] != "year" and before not in discourse.names:
            return None
    return None


def _partner(discourse: Discourse, word: int) -> int | None:
    """Who married, or whose wife or husband it is."""
    tokens = discourse.tokens
    while (holder := tokens.child(word, "poss", *SUBJECTS)) is None and tokens.deps[word] in ("conj", "acomp"):
        word = tokens.heads[word]
    return holder


def _person(discourse: Discourse, head: int | None, rate: float) -> Link | None:
    if head is None or (chain := discourse.chain_at.get(head)) is None:
        return None
    return Link(head, rate) if chain.type == "PERSON" and chain.names else None
