"""Finds the common noun phrases that may be an end of a fact: terms, and definite nominals."""

from collections.abc import Iterator
from dataclasses import replace

from factwalk import gazetteer
from factwalk.parser.lexicon import classes, words
from factwalk.parser.tokens import Span, Tokens

_INCIDENTAL, _EMPTY, _CLASSIFIED = words("incidental"), words("empty_nouns"), words("classified_nouns")
_TITLES, _DEGREES, _HONORIFICS = words("titles"), words("degrees"), words("honorifics")
_NOUN_TYPES, _GENDERS = classes("noun_types"), classes("genders")
SUBJECTS = ("nsubj", "nsubjpass")
_SELECTING, _FIXED_TERMS = words("selecting"), words("fixed_terms")
_COMPLETED, _NATIONAL, _FIELDS = words("completed_nouns"), words("national_nouns"), words("fields")
_MODIFIERS = ("compound", "amod", "nmod")
_LONGEST_TERM = 5


def find_nouns(tokens: Tokens, others: list[Span]) -> list[Span]:
    """The terms and nominals among the tokens that no name or literal holds."""
    taken = bytearray(len(tokens.words) + 1)
    for span in others:
        taken[span.first : span.stop] = b"\1" * (span.stop - span.first)
    names = [span for span in others if span.kind == "name" and not span.value and not span.nested]
    named: dict[int, str] = {index: name.type for name in names for index in range(name.first, name.stop)}
    kinds = {noun for name in names if name.type != "PERSON" for noun in kind_nouns(tokens, name)} - _EMPTY
    found = {(term.first, term.stop): term for term in _fixed_terms(tokens, taken)}
    for head, pos in enumerate(tokens.pos):
        if pos in ("NOUN", "PROPN") and not taken[head] and _heads_phrase(tokens, head, taken):
            for span in _mentions(tokens, _first_modifier(tokens, head, taken), head, named):
                whole = _completed(tokens, span, taken) if span.kind == "term" else span
                found.setdefault((whole.first, whole.stop), whole)
            if tokens.lemmas[head] in kinds and tokens.word(head - 1) in ("the", "this") and _is_bare(tokens, head):
                found.setdefault((head, head + 1), tokens.span(head, head + 1, "nominal", "CONCEPT"))
    return list(found.values())


def _fixed_terms(tokens: Tokens, taken: bytearray) -> Iterator[Span]:
    for index, word in enumerate(tokens.lower):
        if word == "and" and index and " ".join(tokens.lower[index - 1 : index + 2]) in _FIXED_TERMS:
            part = slice(index - 1, index + 2)
            if not any(taken[part]) and tokens.sentence_of[index - 1] == tokens.sentence_of[index + 1]:
                taken[part] = b"\1\1\1"
                yield tokens.span(index - 1, index + 2, "term", "CONCEPT")


def _completed(tokens: Tokens, term: Span, taken: bytearray) -> Span:
    """With the words that say which one it is: "Swiss franc", "Bachelor of Arts", "Minister for Trade and Industry"."""
    first, stop, lemma = term.first, term.stop, tokens.lemmas[term.head]
    if lemma in _NATIONAL and first > tokens.sentence(first).start and gazetteer.demonym(tokens.words[first - 1]):
        first -= 1
    elif owner := _owning_word(tokens, first, taken):
        first = owner
    elif lemma in _COMPLETED and (tokens.word(stop) == "of" or (tokens.word(stop), lemma) == ("for", "minister")):
        stop = _portfolio_end(tokens, stop + 1, taken) or stop
        taken[term.stop : stop] = b"\1" * (stop - term.stop)
    return replace(term, first=first, stop=stop, text=tokens.text(first, stop))


def _owning_word(tokens: Tokens, first: int, taken: bytearray) -> int | None:
    """Where "Master's Degree" or "Workers' Compensation" begins, given its last part."""
    owner = first - 2
    if owner < tokens.sentence(first).start or tokens.tags[first - 1] != "POS" or taken[owner]:
        return None
    capitals = _is_capitalised(tokens, owner) and _is_capitalised(tokens, first)
    return owner if capitals and tokens.word(owner - 1) not in ("the", "this") else None


def _portfolio_end(tokens: Tokens, first: int, taken: bytearray) -> int | None:
    """Where the subject or department after a title's "of" ends. It has capitals or is listed, and is no name."""
    stop = None
    for index in range(first, min(first + _LONGEST_TERM + 1, tokens.sentence(first - 1).stop)):
        word = tokens.lower[index]
        if word in ("and", "&") and index == stop:
            continue
        fits = word.isalpha() and (tokens.words[index][0].isupper() or word in _FIELDS)
        if taken[index] or word in _TITLES or not fits or tokens.pos[index] not in ("NOUN", "PROPN", "ADJ"):
            return None if tokens.pos[index] == "NOUN" and index == stop and word not in _TITLES else stop
        stop = index + 1
    return stop


def described(tokens: Tokens, noun: int) -> int | None:
    """The token that a predicate or appositive noun describes: "Ann" for "poet" in "Ann is a painter and poet"."""
    while tokens.deps[noun] == "conj" and tokens.pos[tokens.heads[noun]] in ("NOUN", "PROPN"):
        noun = tokens.heads[noun]
    if tokens.deps[noun] == "appos":
        return tokens.heads[noun]
    if tokens.deps[noun] != "attr":
        return None
    verb = tokens.heads[noun]
    while (subject := tokens.child(verb, *SUBJECTS)) is None and tokens.deps[verb] == "conj":
        verb = tokens.heads[verb]
    return subject


def kind_nouns(tokens: Tokens, name: Span) -> list[str]:
    """What a named thing may later be called: "press" for Aldine Press, "tug" for "Miseford is a tug"."""
    nouns = [tokens.lemmas[noun] for noun in describing(tokens, name.first, name.head)]
    return nouns + [tokens.lower[name.head]] * (name.stop - name.first > 1)


def _is_bare(tokens: Tokens, noun: int) -> bool:
    return (
        tokens.tags[noun] == "NN"
        and tokens.deps[noun] in (*SUBJECTS, "poss")
        and tokens.child(noun, "prep", "relcl", "acl", "appos") is None
    )


def describing(tokens: Tokens, first: int, head: int) -> list[int]:
    """The nouns that say what a mention is: "poet" in "the poet Ann", "Ann, a poet" and "Ann is a poet"."""
    above, dep = tokens.heads[head], tokens.deps[head]
    found = [child for child in tokens.children[head] if tokens.deps[child] == "appos"]
    if first and tokens.heads[first - 1] == head and tokens.deps[first - 1] in _MODIFIERS:
        found.append(first - 1)
    if dep == "appos":
        found.append(above)
    elif dep in (*SUBJECTS, "attr") and tokens.child(above, "neg") is None:
        other = tokens.child(above, *(SUBJECTS if dep == "attr" else ("attr",)))
        found += [] if other is None else [other, *(c for c in tokens.children[other] if tokens.deps[c] == "conj")]
    return [noun for noun in found if tokens.tags[noun] == "NN" or tokens.lower[noun] in _TITLES]


def _heads_phrase(tokens: Tokens, index: int, taken: bytearray) -> bool:
    """A modifier heads a phrase only before a name ("coach Ann Lee") or in a list ("singer and actor Ann Lee")."""
    word = tokens.lower[index]
    if len(word) < 2 or not word[0].isalpha() or word.rstrip(".") in _HONORIFICS:
        return False
    if tokens.word(index + 2) and _owning_word(tokens, index + 2, taken) == index:
        return False
    if tokens.word(index + 1) == "-" and not tokens.spaces[index]:
        return _ends_title(tokens, index)
    return tokens.deps[index] not in _MODIFIERS or bool(taken[index + 1]) or tokens.word(index + 1) in (",", "and", "/")


def _ends_title(tokens: Tokens, index: int) -> bool:
    """Whether the hyphen after a word parts two titles, as in "writer-director" but not "Vice-Chairman"."""
    word, after = tokens.lower[index], tokens.word(index + 2)
    return word in _TITLES and word not in ("vice", "chief", "assistant") and after not in ("in", "general")


def _first_modifier(tokens: Tokens, head: int, taken: bytearray) -> int:
    """Where the noun's defining modifiers begin."""
    first, limit = head, max(tokens.sentence(head).start, head - _LONGEST_TERM)
    while first > limit:
        hyphen = tokens.lower[first - 1] == "-" and not tokens.spaces[first - 1] and first - 1 > limit
        before = first - 1 - hyphen
        listed = hyphen and _ends_title(tokens, before)
        if taken[before] or tokens.lower[before] in _INCIDENTAL or listed:
            return first + (hyphen and first < head)
        modifies = tokens.deps[before] in _MODIFIERS and tokens.heads[before] > before
        paired = _is_capitalised(tokens, before) and tokens.tags[before] in ("JJ", "VBG", "VBN")
        defines = paired or (modifies and tokens.tags[before] in ("NN", "NNS", "NNP", "JJ", "VBG"))
        if not (hyphen or defines) or tokens.lower[before] == "-":
            break
        first = before
    return first


def _is_capitalised(tokens: Tokens, index: int) -> bool:
    """A capital inside a sentence, on a word that is no name, marks what the writer takes for a term."""
    return tokens.words[index][0].isupper() and index > tokens.sentence(index).start


def _mentions(tokens: Tokens, first: int, head: int, named: dict[int, str]) -> Iterator[Span]:
    lemma = tokens.lemmas[head]
    introduces = head + 1 in named or any(tokens.deps[i] == "appos" and i in named for i in tokens.children[head])
    if not introduces and _is_nominal(tokens, head, named):
        yield Span(first, head + 1, head, "nominal", _NOUN_TYPES[lemma], tokens.text(first, head + 1))
    elif _is_term(tokens, first, head) or (introduces and tokens.word(first - 1) == "the" and lemma not in _GENDERS):
        yield Span(first, head + 1, head, "term", "CONCEPT", tokens.text(first, head + 1))
        if lemma in _CLASSIFIED and first < head and tokens.lower[head - 1] != "-":
            yield tokens.span(first, head, "term", "CONCEPT")


def _is_nominal(tokens: Tokens, head: int, named: dict[int, str]) -> bool:
    """Whether it is "the company" or "her father", with nothing beside it that says which one."""
    type_, determiner = _NOUN_TYPES.get(tokens.lemmas[head]), tokens.child(head, "det", "poss")
    if not type_ or determiner is None or tokens.tags[head] not in ("NN", "NNP") or named.get(head - 1, "GPE") != "GPE":
        return False
    if described(tokens, head) is not None or tokens.word(head + 1) == "of" or tokens.lower[tokens.heads[head]] == "as":
        return False
    if any(tokens.lower[i] in _SELECTING or tokens.tags[i] == "JJS" for i in tokens.children[head]):
        return False
    verb = tokens.heads[head]
    other = tokens.child(verb, "attr", "oprd") if tokens.deps[head] in SUBJECTS else None
    if any(index is not None and tokens.pos[index] == "PROPN" for index in (tokens.child(head, "appos"), other)):
        return False
    if tokens.deps[determiner] == "poss":
        own = tokens.lower[determiner] == "our" and type_ == "ORGANIZATION"
        return own or (type_ == "PERSON" and tokens.deps[head] in (*SUBJECTS, "poss"))
    return tokens.lower[determiner] in ("the", "this")


def _is_term(tokens: Tokens, first: int, head: int) -> bool:
    lemma, dep = tokens.lemmas[head], tokens.deps[head]
    subject = lemma in ("history", "work", "series") and (first < head or _is_capitalised(tokens, head))
    if lemma in _EMPTY and not subject:
        return False
    if _is_capitalised(tokens, first) or lemma in _NATIONAL:
        return True
    if lemma in _TITLES or lemma.rstrip(".") in _DEGREES or described(tokens, head) is not None:
        return True
    determiner = tokens.child(head, "det", "poss", "nummod")
    if dep in SUBJECTS:
        return determiner is None or tokens.child(head, "appos") is not None
    if determiner is None or tokens.lower[determiner] in ("a", "an"):
        return dep != "npadvmod"
    governor = tokens.lemmas[tokens.heads[head]]
    return first < head or governor in ("play", "as") or lemma in _NOUN_TYPES or dep in _MODIFIERS
