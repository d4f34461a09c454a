"""Finds what a sentence denies, asks, supposes or only plans. Each function reads one kind of cue at one token."""

from collections.abc import Iterator

from factwalk.extractor.frames.marks import Key, Mark, by_cue, read_cues
from factwalk.extractor.frames.scope import events_of, over_noun, over_predicate
from factwalk.extractor.syntax import NOMINAL, VERBAL, Syntax
from factwalk.extractor.words import word_lists

_CUES = word_lists("cues")
_KEYS: tuple[Key, ...] = ("denied", "questioned", "supposed", "planned")
_BRACKETS = {"(": ")", "[": "]"}


def _table(kind: str) -> dict[str, Key]:
    return {word: key for key in _KEYS for word in _CUES.get(f"{key}_{kind}", ())}


_AUXILIARIES, _ADVERBS, _ADJECTIVES = _table("auxiliaries"), _table("adverbs"), _table("adjectives")
_GOVERNORS, _BEFORE_TO, _CLAUSES = _table("governors"), _table("before_to"), _table("clauses")


def modality_marks(syntax: Syntax) -> list[Mark]:
    """The marks of all that is not asserted."""
    return read_cues(syntax, _READERS)


def _negation(syntax: Syntax, word: int) -> Iterator[Mark]:
    head, following = syntax.heads[word], syntax.lemma(word + 1 + (syntax.lemma(word + 1) == "the"))
    says_when = any(syntax.lemmas[child] in _CUES["not_until"] for child in syntax.children[head])
    if (
        not following
        or following in _CUES["not_negating"]
        or says_when
        or word in syntax.in_names
        or syntax.lemma(word - 1) == "or"
    ):
        return
    after_auxiliary = word > 0 and syntax.pos[word - 1] == "AUX"
    if after_auxiliary or "VERB" in syntax.pos[word + 1 : word + 2] or (head > word and syntax.pos[head] in VERBAL):
        predicate = head if syntax.lemmas[word] != "nor" else _next_verb(syntax, word)
        yield over_predicate(syntax, predicate, "denied", _corrections(syntax, word))
    else:
        yield _denied_phrase(syntax, word + 1)


def _next_verb(syntax: Syntax, word: int) -> int:
    return next((token for token in range(word, len(syntax.pos)) if syntax.pos[token] == "VERB"), word)


def _denied_phrase(syntax: Syntax, first: int) -> Mark:
    """ "not [in Madrid]", "rather than [Boeing]"."""
    phrase = syntax.phrase_head(first)
    if syntax.pos[phrase] in VERBAL:
        return over_predicate(syntax, phrase, "denied")
    items = syntax.subtree(phrase, "conj") if syntax.deps[phrase] != "conj" else [phrase]
    return Mark("denied", edges=items, unless=_corrections(syntax, first))


def _corrections(syntax: Syntax, word: int) -> list[int]:
    """What "but" puts in the place of a denied phrase."""
    after = [token + 1 for token in range(word, len(syntax.pos) - 1) if syntax.lemmas[token] in _CUES["corrections"]]
    firsts = [token + (syntax.pos[token] == "ADV" and token + 1 < len(syntax.pos)) for token in after[:1]]
    return [syntax.phrase_head(token) for token in firsts]


def _instead(syntax: Syntax, word: int) -> Iterator[Mark]:
    if f"{syntax.lemmas[word]}_{syntax.lemma(word + 1)}" in _CUES["instead"] and syntax.lemma(word + 2):
        yield _denied_phrase(syntax, word + 2)


def _no_one(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "has no stake in Y", "neither X nor Z works for Y", "neither born nor raised in Y"."""
    noun = word if syntax.deps[word].startswith("nsubj") else syntax.heads[word]
    if syntax.deps[word] not in ("det", "preconj", "nsubj", "nsubjpass") or syntax.lemmas[noun] in ("doubt", "longer"):
        return
    if syntax.lemma(word + 1) == "." or syntax.lemma(word + 1).isdigit():  # "a No. 1 hit"
        return
    argument = syntax.deps[noun] in ("nsubj", "nsubjpass", "dobj", "attr")
    yield over_predicate(syntax, noun, "denied")
    if argument:
        clauses = syntax.dependents(noun, "acl")
        yield from (over_predicate(syntax, verb, "denied") for verb in (syntax.heads[noun], *clauses))


def _without(syntax: Syntax, word: int) -> Iterator[Mark]:
    return (over_predicate(syntax, verb, "denied") for verb in syntax.dependents(word, "pcomp"))


def _auxiliary(syntax: Syntax, word: int) -> Iterator[Mark]:
    if syntax.tags[word] != "MD":
        return
    verb, key = syntax.heads[word] if syntax.deps[word] == "aux" else word, _AUXILIARIES[syntax.lemmas[word]]
    if syntax.lemmas[word] == "would":
        reported = any(syntax.lemmas[above] in _CUES["reporting"] for above in syntax.ancestors(syntax.heads[verb]))
        hindsight = any(syntax.lemmas[child] in _CUES["hindsight"] for child in syntax.children[verb])
        hindsight |= syntax.lemmas[verb] == "become" and syntax.deps[verb] in ("relcl", "pcomp")
        if not reported and (hindsight or syntax.lemmas[verb : verb + 2] == ["go", "on"]):
            return
        key = "planned" if reported else key
    yield over_predicate(syntax, verb, key)


def _condition(syntax: Syntax, word: int) -> Iterator[Mark]:
    """Both the condition and what hangs on it."""
    verb = syntax.heads[word]
    if syntax.deps[word] == "mark":
        asked = syntax.lemmas[word] == "whether" or syntax.lemmas[syntax.heads[verb]] in _CUES["questioned_clauses"]
        yield over_predicate(syntax, verb, "questioned" if asked else "supposed")
        if not asked and syntax.deps[verb] == "advcl" and syntax.lemma(word - 1) not in ("even", "as"):
            yield over_predicate(syntax, syntax.heads[verb], "supposed")


def _inverted_condition(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "Had X married Y, ...", "Were X to join Y, ..."."""
    verb = syntax.heads[word] if syntax.deps[word] in ("aux", "auxpass") else word
    if word == 0 and syntax.tags[word] == "VBD" and "?" not in syntax.lemmas and "would" in syntax.lemmas:
        yield from _inverted(syntax, verb, "supposed")


def _question(syntax: Syntax, word: int) -> Iterator[Mark]:
    """The main clause of the sentence, or of the quotation or the brackets that the question mark stands in."""
    if syntax.lemma(word - 1) in _BRACKETS:
        yield from _doubt(syntax, word - 1)
        return
    in_title = any(mention.first <= word <= mention.stop and mention.type == "WORK" for mention in syntax.mentions)
    if (in_title or syntax.lemma(word + 1) == "(") and not syntax.tags[0].startswith("W") and syntax.pos[0] != "AUX":
        return
    inside = range(_opening(syntax, word) + 1, word)
    for token in inside:
        if syntax.heads[token] not in inside or syntax.heads[token] == token:
            yield from _inverted(syntax, token, "questioned")


def _doubt(syntax: Syntax, bracket: int) -> Iterator[Mark]:
    """ "1952[?]" and "Bergen (?)" doubt that one thing. In "(? - 1910)" the mark only stands for what is not known."""
    if syntax.lemma(bracket + 2) == _BRACKETS[syntax.lemmas[bracket]]:
        yield Mark("questioned", ends=[n for n, mention in enumerate(syntax.mentions) if mention.stop == bracket])


def _opening(syntax: Syntax, word: int) -> int:
    """The bracket that is still open at a word, or the start of a quotation that closes after it; or -1."""
    quotes = ('"', "“") if syntax.lemma(word + 1) in ('"', "”") else ()
    for token in reversed(range(word)):
        closing = _BRACKETS.get(syntax.lemmas[token])
        if syntax.lemmas[token] in quotes or (closing and closing not in syntax.lemmas[token:word]):
            return token
    return -1


def _inverted(syntax: Syntax, verb: int, key: Key) -> Iterator[Mark]:
    """A clause whose auxiliary comes first. The parser often reads the rest as one noun: "Was [X born in Y]?"."""
    yield over_predicate(syntax, verb, key)
    for noun in syntax.dependents(verb, "nsubj", "attr", "dobj") if syntax.lemmas[verb] in ("be", "have") else ():
        for rest in syntax.dependents(noun, "acl", "appos"):
            if not {",", "("} & set(syntax.lemmas[noun:rest]):
                yield over_predicate(syntax, rest, key)


def _adverb(syntax: Syntax, word: int) -> Iterator[Mark]:
    head, key = syntax.heads[word], _ADVERBS[syntax.lemmas[word]]
    if syntax.lemmas[head] in _CUES["reporting"] or syntax.pos[head] in VERBAL:
        yield over_predicate(syntax, head, key)
    elif key == "supposed" and syntax.pos[head] in (*NOMINAL, "ADP"):
        yield Mark(key, edges=[head])


def _adjective(syntax: Syntax, word: int) -> Iterator[Mark]:
    key = _ADJECTIVES.get(syntax.sentence.words[word].lower())
    if key and syntax.lemmas[word] in ("elect", "designate"):
        if word > 1 and (syntax.lemma(word - 1) == "-" or syntax.pos[word - 1 : word + 1] == ["NOUN", "NOUN"]):
            yield Mark(key, tokens=range(word - 1 - (syntax.lemma(word - 1) == "-"), word + 1))
    elif key and syntax.deps[word] == "amod":
        yield over_noun(syntax, word, key)


def _governor(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "plans to buy Y", "in talks about buying Y", "is considering a merger with Y"."""
    if not (key := _GOVERNORS.get(syntax.verb_word(word))):
        return
    below = syntax.dependents(word, "xcomp", "ccomp", "acl", "relcl", "advcl", "oprd")
    verbs = [verb for verb in below if verb > word and (_is_infinitive(syntax, verb) or syntax.deps[verb] == "xcomp")]
    prepositions = [child for child in syntax.dependents(word, "prep") if syntax.lemmas[child] not in _CUES["timing"]]
    verbs += [verb for preposition in prepositions for verb in syntax.dependents(preposition, "pcomp")]
    yield from (over_predicate(syntax, verb, key) for verb in verbs + events_of(syntax, word))


def _is_infinitive(syntax: Syntax, verb: int) -> bool:
    return any(syntax.tags[child] == "TO" for child in syntax.children[verb])


def _infinitive(syntax: Syntax, word: int) -> Iterator[Mark]:
    """By the word before "to", wherever the parser hung the verb; and the headline's "X to buy Y"."""
    verb = syntax.heads[word]
    if syntax.deps[word] != "aux" or word == 0:
        return
    key = _BEFORE_TO.get(syntax.sentence.words[word - 1].lower())
    if syntax.heads[verb] != word - 1:
        key = key or _GOVERNORS.get(syntax.lemmas[word - 1])
    if key and word - 1 not in syntax.in_names:
        yield over_predicate(syntax, verb, key)
    elif syntax.pos[word - 1] == "PROPN" and not any(tag in ("VBD", "VBZ", "VBP", "MD") for tag in syntax.tags):
        yield over_predicate(syntax, verb, "planned")


def _clause(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "denied that", "it is false that", "dismissed reports that", "it is not true that"."""
    hosts = [word, *syntax.dependents(word, "dobj")]
    if syntax.deps[word] in ("acomp", "attr") and syntax.lemma(word + 1) in ("that", "whether", "if"):
        hosts.append(syntax.heads[word])
    for host in hosts:
        for verb in syntax.dependents(host, "ccomp", "acl", "relcl"):
            marked = syntax.child(verb, "mark") is not None
            if marked or (syntax.deps[verb] == "ccomp" and syntax.pos[host] == "VERB"):
                yield over_predicate(syntax, verb, _CLAUSES[syntax.lemmas[word]])


def _hearsay(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "reports that X has joined Y", wherever the parser hung the clause; not "said in a report that"."""
    if syntax.pos[word] != "NOUN" or syntax.lemma(word + 1) != "that" or syntax.deps[word + 1] != "mark":
        return
    head = syntax.heads[word]
    if syntax.lemmas[head] not in _CUES["vouching"] or syntax.child(head, "neg") is not None:
        yield over_predicate(syntax, syntax.heads[word + 1], "supposed")


def _absolving(syntax: Syntax, verb: int) -> Iterator[Mark]:
    """ "was acquitted of fraud"."""
    if syntax.pos[verb] == "VERB":
        yield Mark("denied", edges=syntax.objects_of(verb, "of"))


_READERS = by_cue(
    [
        (_CUES["negations"], _negation),
        (_CUES["instead"], _instead),
        (_CUES["no_one"], _no_one),
        ({"without"}, _without),
        (_AUXILIARIES, _auxiliary),
        (_CUES["conditions"], _condition),
        ({"have", "be"}, _inverted_condition),
        ({"?"}, _question),
        (_ADVERBS, _adverb),
        ({*_ADJECTIVES, *_GOVERNORS}, _adjective),
        (_GOVERNORS, _governor),
        ({"to"}, _infinitive),
        (_CLAUSES, _clause),
        (_CUES["hearsay"], _hearsay),
        (_CUES["absolving"], _absolving),
    ]
)
