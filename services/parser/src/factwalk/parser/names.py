"""Tightens the recogniser's names, and adds what it leaves: nested places, demonyms and quoted titles."""

from collections.abc import Iterator

from factwalk import gazetteer
from factwalk.core.kinds import EntityType
from factwalk.parser.lexicon import classes, words
from factwalk.parser.tokens import Span, Tokens

_HONORIFICS, _TITLES, _DEGREES = words("honorifics"), words("titles"), words("degrees")
_FUNCTION_WORDS, _LEGAL_FORMS, _PARTICLES = words("function_words"), words("legal_forms"), words("particles")
_LANGUAGE_NOUNS, _GENERATIONS = words("language_nouns"), words("generations")
_NOUN_TYPES, _NAME_TYPES = classes("noun_types"), classes("name_types")
_QUOTES = {'"': '"', "“": "”", "‘": "’", "``": "''"}
_LONGEST_TITLE = 12


def find_names(tokens: Tokens, literals: list[Span]) -> list[Span]:
    """A document's names in order, each before those nested in it."""
    taken = bytearray(len(tokens.words) + 1)
    for literal in literals:
        taken[literal.first : literal.stop] = b"\2" * (literal.stop - literal.first)
    found = []
    for source in (_quoted_titles, _recognised, _demonyms, _proper_runs):
        for first, stop, type_ in source(tokens, taken):
            if first < stop and 1 not in taken[first:stop] and 0 in taken[first:stop]:
                taken[first:stop] = b"\1" * (stop - first)
                name = _typed(tokens, tokens.span(first, stop, "name", type_))
                found += [name, *_nested(tokens, name)]
    return sorted(found, key=lambda name: (name.first, -name.stop))


Found = Iterator[tuple[int, int, EntityType]]


def _quoted_titles(tokens: Tokens, taken: bytearray) -> Found:
    """Quoted words in title case, unless they lie inside a name, as a nickname does."""
    inside = {index for first, stop, _ in tokens.names for index in range(first, stop)}
    types = {(first, stop): type_ for first, stop, type_ in tokens.names}
    for index, word in enumerate(tokens.words):
        if word not in _QUOTES or index in inside or not tokens.word(index + 1)[:1].isalnum():
            continue
        ahead = tokens.words[index + 1 : min(index + _LONGEST_TITLE, tokens.sentence(index).stop)]
        if _QUOTES[word] in ahead:
            title = ahead[: ahead.index(_QUOTES[word])]
            title = title[:-1] if title[-1] in ",." else title
            capitals = all(not part.islower() or part in _FUNCTION_WORDS or not part.isalpha() for part in title)
            if capitals and title[0][0].isupper() and title[-1] not in _FUNCTION_WORDS:
                yield index + 1, index + 1 + len(title), types.get((index + 1, index + 1 + len(title)), "WORK")


def _recognised(tokens: Tokens, taken: bytearray) -> Found:
    for first, stop, type_ in tokens.names:
        first, stop = _tighten(tokens, first, stop, type_)
        if stop - first == 1 and _is_no_name(tokens.lower[first]):
            continue
        commas = [i for i in range(first, stop) if tokens.words[i] == ","] if type_ == "GPE" else []
        for start, end in zip([first - 1, *commas], [*commas, stop], strict=True):
            yield start + 1, end, type_


def _is_no_name(word: str) -> bool:
    word = word.rstrip(".")
    return word in _TITLES or word in _HONORIFICS or word in _DEGREES or (word in _FUNCTION_WORDS and word != "us")


def _tighten(tokens: Tokens, first: int, stop: int, type_: EntityType) -> tuple[int, int]:
    """Without an article, honorific, job title, possessive or stray punctuation."""
    lower, sentence = tokens.lower, tokens.sentence(first)
    stop = min(stop, sentence.stop)
    while first < stop and not any(map(str.isalnum, lower[first])):
        first += 1
    if first < stop and lower[first] == "the" and (tokens.words[first] == "the" or type_ != "WORK"):
        first += 1
    while type_ == "PERSON" and first < stop - 1 and _is_title(lower[first], stop - first):
        first += 1
    while first < stop and _is_trailing(tokens, first, stop - 1, type_):
        stop -= 1
    if type_ in ("ORGANIZATION", "PERSON") and first < stop:
        endings = _LEGAL_FORMS - {"company", "corporation"} if type_ == "ORGANIZATION" else {"jr", "sr"}
        ending = stop + (tokens.word(stop) == ",")
        if ending < sentence.stop and lower[ending].rstrip(".") in endings and not tokens.words[ending].islower():
            stop = ending + 1
    return first, stop


def _is_title(word: str, length: int) -> bool:
    return word == "." or word.rstrip(".") in _HONORIFICS or (word in _TITLES and length > 1)


def _is_trailing(tokens: Tokens, first: int, last: int, type_: EntityType) -> bool:
    word = tokens.lower[last]
    if word in ("'s", "’s"):
        return type_ != "WORK" and (tokens.deps[tokens.heads[last]] == "poss" or type_ == "PERSON")
    if word == ")":
        return "(" not in tokens.lower[first:last]
    return (not any(map(str.isalnum, word)) and word not in ("!", "+")) or tokens.words[last] in _FUNCTION_WORDS


def _demonyms(tokens: Tokens, taken: bytearray) -> Found:
    for index, word in enumerate(tokens.words):
        if word[0].isupper() and not taken[index] and tokens.tags[index] != "NNP":
            if gazetteer.demonym(word) or tokens.lower[index] in _NAME_TYPES:
                yield index, index + 1, "CONCEPT"


def _proper_runs(tokens: Tokens, taken: bytearray) -> Found:
    """Runs of proper nouns that the recogniser passed over."""
    for sentence in tokens.sentences:
        first = None
        for index in [*sentence, None]:
            proper = index is not None and tokens.pos[index] == "PROPN" and not taken[index]
            if index is not None and proper and tokens.words[index][0].isupper():
                first = index if first is None else first
            elif first is not None:
                stop = sentence.stop if index is None else index
                if not _is_no_name(tokens.lower[stop - 1]):
                    yield *_tighten(tokens, first, stop, "PERSON"), "ORGANIZATION"
                first = None


def _typed(tokens: Tokens, name: Span) -> Span:
    """Demonyms, religions and parties are known by their words."""
    if name.stop - name.first > 3 or (name.type == "PERSON" and tokens.pos[name.head] == "PROPN"):
        return name
    if (known := _NAME_TYPES.get(name.text.lower())) is not None:
        name.type = known
    elif place := gazetteer.demonym(name.text):
        name.type, name.value = ("CONCEPT", None) if _is_language(tokens, name) else ("GPE", place.name)
    return name


def _is_language(tokens: Tokens, name: Span) -> bool:
    after = tokens.word(name.stop + (tokens.word(name.stop) == "-"))
    if after in _LANGUAGE_NOUNS or after == ":":
        return True
    index = name.head
    while tokens.deps[index] == "conj":
        index = tokens.heads[index]
    if tokens.deps[index] in ("amod", "compound", "nmod") or name.text.endswith("s") or tokens.child(index, "det"):
        return False
    verb = tokens.heads[index]
    about_language = any(tokens.lemmas[child] == "language" for child in tokens.children[verb])
    return about_language or tokens.lower[verb] in ("in", "into") or tokens.lemmas[verb] in ("speak", "teach", "learn")


def _nested(tokens: Tokens, name: Span) -> Iterator[Span]:
    """The place in "University of Leeds" or "Toronto Symphony Orchestra"."""
    if name.type not in ("ORGANIZATION", "FACILITY") or name.stop - name.first < 2:
        return
    tails = [
        (i + 1, name.stop) for i in range(name.first + 1, name.stop - 1) if tokens.lower[i] in ("of", "at", "in", ",")
    ]
    fronts = [(name.first, stop) for stop in range(min(name.first + 3, name.stop - 1), name.first, -1)]
    for spans, least in ((tails, 0), (fronts, 200_000)):
        for first, stop in spans:
            first += tokens.lower[first] == "the" and stop - first > 1
            places = gazetteer.places(tokens.text(first, stop))
            if places and places[0].population >= least and len(tokens.words[first]) > 2:
                place = tokens.span(first, stop, "name", "GPE")
                place.nested = True
                yield place
                break
