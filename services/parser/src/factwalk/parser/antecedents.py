"""The antecedents that rules find: of a relative pronoun, and of a couple's "they"."""

from factwalk.parser.agreement import rules
from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import words
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.short_names import PLACES

_COUPLE_WORDS = words("couple_words")


def relative_antecedent(discourse: Discourse, index: int) -> Chain | None:
    """What its clause hangs from. Where that cannot be meant, as with "who" and a place, what stands just before."""
    tokens, chain_at = discourse.tokens, discourse.chain_at
    verb = next((above for above in tokens.ancestors(index) if tokens.pos[above] in ("VERB", "AUX")), index)
    word, before = tokens.lower[index], index - 1 - (tokens.word(index - 1) == ",")
    heads = [tokens.heads[verb]] if tokens.deps[verb] == "relcl" else []
    if before in tokens.sentence(index) and word != "that" and tokens.deps[verb] != "ccomp":
        heads += [before] if not heads or heads[0] in chain_at or word in ("who", "where") else []
    if heads and (outer := _outer_antecedent(discourse, word, heads[0], before == index - 1)):
        return outer
    for head in heads:
        chain = chain_at.get(head)
        if chain and (word == "whose" or (chain.type == "PERSON") == (word in ("who", "whom"))):
            return chain
        if chain and word == "who" and chain.type == "ORGANIZATION" and heads == [head, head]:
            return chain
    return None


def _outer_antecedent(discourse: Discourse, word: str, head: int, bare: bool) -> Chain | None:
    """Past a place, what lies there: "a firm based in Cary that", "Lund University in Sweden, where"."""
    tokens, near = discourse.tokens, discourse.chain_at.get(head)
    personal = word in ("who", "whom")
    if personal and (
        near.type == "PERSON" if near else tokens.lemmas[head] in rules().person_words or tokens.tags[head] == "NNS"
    ):
        return None
    if not personal and (near is None or near.type not in PLACES or (word == "which" and not bare)):
        return None
    for above in tokens.ancestors(head):
        chain = discourse.chain_at.get(above)
        if chain and chain.type not in PLACES and (chain.type == "PERSON") in (personal, word == "whose" or personal):
            return chain
        if tokens.pos[above] in ("VERB", "AUX") and tokens.deps[above] != "acl":
            break
    return None


def couple_member(discourse: Discourse, index: int) -> Chain | None:
    """The one of a couple whom the text is about. What "they" did, or whoever is "their" child, holds of each."""
    tokens = discourse.tokens
    if tokens.deps[index] not in (*SUBJECTS, "poss"):
        return None
    for before in range(index - 1, tokens.sentences[max(tokens.sentence_of[index] - 1, 0)].start - 1, -1):
        if tokens.lemmas[before] in _COUPLE_WORDS:
            return _partner(discourse, before)
        if tokens.lower[before] in ("they", "their") and tokens.deps[before] in (*SUBJECTS, "poss"):
            earlier = discourse.chain_at.get(before)
            return earlier if earlier and earlier.type == "PERSON" else None
        if tokens.tags[before] in ("NNS", "NNPS") and tokens.lemmas[before] != "year" and before not in discourse.names:
            return None
    return None


def _partner(discourse: Discourse, word: int) -> Chain | None:
    """Who married, or whose wife or husband it is."""
    tokens = discourse.tokens
    while (holder := tokens.child(word, "poss", *SUBJECTS)) is None and tokens.deps[word] in ("conj", "acomp"):
        word = tokens.heads[word]
    chain = None if holder is None else discourse.chain_at.get(holder)
    return chain if chain and chain.type == "PERSON" and chain.names else None
