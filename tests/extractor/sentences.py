"""Sentences for tests that load no model."""

from itertools import accumulate

from hypothesis import strategies as st

from factwalk.core.parse import Mention, Sentence

POS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "AUX": "AUX", "IN": "ADP", "CD": "NUM", "PRP": "PRON", "WP": "PRON"}
POS |= {"JJ": "ADJ", "DT": "DET", "CC": "CCONJ", ",": "PUNCT", "VBN": "VERB", "VBD": "VERB", "MD": "AUX"}


def build(tokens, *mentions):
    """From `word/tag/dep/head` tokens and (first, stop, kind, type, entity?) mentions."""
    words, tags, deps, heads = map(list, zip(*(token.split("/") for token in tokens.split()), strict=True))
    heads = list(map(int, heads))
    starts = [0, *accumulate(len(word) + 1 for word in words)][:-1]
    return Sentence(
        text=" ".join(words),
        words=words,
        starts=starts,
        ends=[start + len(word) for start, word in zip(starts, words, strict=True)],
        lemmas=[word.lower() for word in words],
        pos=[POS[tag] for tag in tags],
        tags=tags,
        deps=deps,
        heads=heads,
        mentions=[_mention(words, heads, *mention) for mention in sorted(mentions, key=lambda m: (m[0], -m[1]))],
    )


def _mention(words, heads, first, stop, kind, type_, entity=None):
    head = max(token for token in range(first, stop) if not first <= heads[token] < stop or heads[token] == token)
    name = " ".join(words[first:stop])
    entity = None if kind == "literal" else entity or f"e{first}-{stop}"
    return Mention(
        first=first,
        stop=stop,
        head=head,
        kind=kind,
        type=type_,
        entity=entity,
        name=name,
        value=name if kind == "literal" else None,
    )


WORDS = """not will if ? former until from to since in of said born married son left , ( ) - and 1990 ceo be plan
no use longer move without according rather than would deny elect but succeed work""".split()  # noqa: SIM905
DEPS = """nsubj nsubjpass dobj prep pobj conj appos relcl acl advcl aux neg amod compound attr xcomp ccomp poss mark
det advmod pcomp""".split()  # noqa: SIM905
KINDS = [("name", "PERSON"), ("name", "ORGANIZATION"), ("pronoun", "PERSON"), ("term", "CONCEPT"), ("literal", "DATE")]


@st.composite
def any_sentence(draw):
    """Any tree with any labels and mentions: a parser's mistakes can give all of them."""
    random = draw(st.randoms(use_true_random=True))
    size = random.randint(1, 30)
    order = random.sample(range(size), size)
    heads = {token: random.choice(order[max(0, place - 4) : place] or [token]) for place, token in enumerate(order)}
    deps = ["ROOT" if heads[token] == token else random.choice(DEPS) for token in range(size)]
    tokens = [f"{random.choice(WORDS)}/{random.choice(list(POS))}/{dep}/{heads[n]}" for n, dep in enumerate(deps)]
    spans = {(first, min(size, first + random.choice((1, 1, 3)))) for first in random.choices(order, k=size // 2)}
    chains = [None, None, None, "a"]
    return build(" ".join(tokens), *((*span, *random.choice(KINDS), random.choice(chains)) for span in sorted(spans)))
