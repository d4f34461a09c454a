"""Takes the recogniser's names, and adds what it leaves: known names, nested places, demonyms and quoted titles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, takewhile

import numpy as np

from factwalk import gazetteer
from factwalk.core.document import KnownName
from factwalk.core.spellings import spellings
from factwalk.parser.agreement import rules
from factwalk.parser.lexicon import classes, pattern, words
from factwalk.parser.name_bounds import is_no_name, opens_question, split_name, tighten
from factwalk.parser.name_pieces import whole_names
from factwalk.parser.tokens import NAME_TYPES, Floats, Span, Tokens

_FUNCTION_WORDS, _LANGUAGE_NOUNS = words("function_words"), words("language_nouns")
_NAME_TYPES, _NOUN_TYPES = classes("name_types"), classes("noun_types")
_LOCATING, _OTHER_SCRIPT = words("locating"), pattern("other_script")
_PLACE_BONUS = np.array(
    [20 if type_ in ("GPE", "LOCATION") else 5 if type_ == "FACILITY" else 1 for type_ in NAME_TYPES], np.float32
)
_PERSON_BONUS = np.array([10 if type_ == "PERSON" else 1 for type_ in NAME_TYPES], np.float32)
# With a question's first word before it, a name looks like a title.
_NO_TITLE = np.array([1e-4 if type_ == "WORK" else 1 for type_ in NAME_TYPES], np.float32)
_QUOTES = {'"': '"', "“": "”", "‘": "’", "``": "''"}
_LONGEST_TITLE = 12


def find_names(tokens: Tokens, literals: list[Span], known: Iterable[KnownName] = ()) -> list[Span]:
    """A document's names in order, each before those nested in it."""
    taken = bytearray(len(tokens.words) + 1)
    for literal in literals:
        taken[literal.first : literal.stop] = b"\2" * (literal.stop - literal.first)
    found = []
    recognised = list(whole_names(tokens, list(_recognised(tokens))))
    missed = _longer(recognised, chain(_known(tokens, known), _echoes(tokens, recognised)))
    for name in chain(
        missed, _quoted_titles(tokens), _in_other_scripts(tokens, recognised), recognised, _demonyms(tokens, taken)
    ):
        part = slice(name.first, name.stop)
        if 1 not in taken[part] and 0 in taken[part]:
            taken[part] = b"\1" * (name.stop - name.first)
            found += [_typed(tokens, name), *_nested(tokens, name)]
    return sorted(found, key=lambda name: (name.first, -name.stop))


def _quoted_titles(tokens: Tokens) -> Iterator[Span]:
    """Quoted words in title case, unless they lie inside a name, as a nickname does, or are one already."""
    inside = {index for first, stop, _ in tokens.names for index in range(first, stop)}
    recognised = {(first, stop) for first, stop, _ in tokens.names}
    for index, word in enumerate(tokens.words):
        if word not in _QUOTES or index in inside or not tokens.word(index + 1)[:1].isalnum():
            continue
        ahead = tokens.words[index + 1 : min(index + _LONGEST_TITLE, tokens.sentence(index).stop)]
        if _QUOTES[word] in ahead:
            title = ahead[: ahead.index(_QUOTES[word])]
            title = title[:-1] if title[-1] in ",." else title
            if _is_title_case(title) and (index + 1, index + 1 + len(title)) not in recognised:
                yield tokens.span(index + 1, index + 1 + len(title), "name", "WORK")


def _is_title_case(title: list[str]) -> bool:
    capitals = all(not part.islower() or part in _FUNCTION_WORDS or not part.isalpha() for part in title)
    return capitals and title[0][0].isupper() and title[-1] not in _FUNCTION_WORDS


def _in_other_scripts(tokens: Tokens, names: list[Span]) -> Iterator[Span]:
    """A name's form in another script, in the brackets after it. It has no capitals for the network to go by."""
    for name in names:
        end = min(name.stop + 2 * _LONGEST_TITLE, tokens.sentence(name.first).stop)
        if "(" not in tokens.words[name.stop : min(name.stop + 3, end)]:
            continue
        aside = takewhile(lambda index: tokens.words[index] != ")", range(name.stop, end))
        for foreign, (first, *rest) in groupby(aside, lambda index: bool(_OTHER_SCRIPT.match(tokens.words[index]))):
            if foreign and tokens.words[first - 1] in ("(", ":"):
                yield replace(tokens.span(first, first + len(rest) + 1, "name", name.type), odds=name.odds)


def _recognised(tokens: Tokens) -> Iterator[Span]:
    for first, stop, odds in tokens.names:
        odds = _weighted(odds, _PLACE_BONUS) if _is_located(tokens, first, stop) else odds
        odds = _weighted(odds, _PERSON_BONUS) if _looks_personal(tokens, first, stop) else odds
        odds = _weighted(odds, _NO_TITLE) if opens_question(tokens, first) else odds
        type_ = NAME_TYPES[odds.argmax()]
        first, stop = tighten(tokens, first, stop, type_)
        if first < stop and not is_no_name(tokens, first, stop):
            for start, end in split_name(tokens, first, stop, type_):
                name = tokens.span(start, end, "name", type_)
                name.odds = odds
                yield name


def _is_located(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether it follows "born in" or the like, or is a known place after "in" or "from"."""
    before = tokens.word(first - 1)
    if before == "in" and tokens.lemmas[tokens.heads[first - 1]] in _LOCATING:
        return True
    return before in ("in", "from", "near") and bool(gazetteer.places(tokens.text(first, stop)))


def _looks_personal(tokens: Tokens, first: int, stop: int) -> bool:
    """A given name, and one or two more words of which the last is no ordinary one."""
    given, last = tokens.words[first], tokens.lower[stop - 1]
    if not 2 <= stop - first <= 3 or not (given in rules().male_names or given in rules().female_names):
        return False
    return all(map(str.istitle, tokens.words[first:stop])) and not spellings().get(last, "").islower()


def _weighted(odds: Floats, weights: Floats) -> Floats:
    raised: Floats = odds * weights
    return raised / np.float32(raised.sum())


def _known(tokens: Tokens, known: Iterable[KnownName]) -> Iterator[Span]:
    for name in known:
        first, stop = tokens.covering(name.start, name.end)
        if first < stop <= tokens.sentence(first).stop and name.type in NAME_TYPES:
            yield tokens.span(first, stop, "name", name.type)


def _echoes(tokens: Tokens, names: list[Span]) -> Iterator[Span]:
    """The other places where the words of a name stand, as in a heading. One ordinary word is too weak a sign."""
    usual, by_words, lengths = spellings(), {}, defaultdict(set)
    for name in names:
        if name.stop - name.first > 1 or not usual.get(name.text.lower(), name.text).islower():
            by_words[tuple(tokens.words[name.first : name.stop])] = name
            lengths[tokens.words[name.first]].add(name.stop - name.first)
    starts = {name.first: name.stop for name in names}
    for first, word in enumerate(tokens.words):
        for length in sorted(lengths[word], reverse=True) if word in lengths else ():
            model, stop = by_words.get(tuple(tokens.words[first : first + length])), first + length
            if model and starts.get(first, 0) < stop <= tokens.sentence(first).stop:
                yield replace(tokens.span(first, stop, "name", model.type), odds=model.odds)


def _longer(names: list[Span], others: Iterable[Span]) -> Iterator[Span]:
    """Those that cut through no name: each holds any name that it touches, and more."""
    name_at = {index: name for name in names for index in range(name.first, name.stop)}
    for other in others:
        ends = [name_at[index] for index in (other.first, other.stop - 1) if index in name_at]
        if all(other.first <= end.first and end.stop <= other.stop and end.text != other.text for end in ends):
            yield other


def _demonyms(tokens: Tokens, taken: bytearray) -> Iterator[Span]:
    for index, word in enumerate(tokens.words):
        if word[0].isupper() and not taken[index] and (gazetteer.demonym(word) or tokens.lower[index] in _NAME_TYPES):
            yield tokens.span(index, index + 1, "name", "CONCEPT")


def _typed(tokens: Tokens, name: Span) -> Span:
    """Demonyms, religions and parties are known by their words."""
    if name.stop - name.first > 3 or (name.type == "PERSON" and tokens.pos[name.head] == "PROPN"):
        return name
    if (known := _NAME_TYPES.get(name.text.lower())) is not None:
        name.type, name.odds = known, None
    elif place := gazetteer.demonym(name.text):
        name.type, name.value = ("CONCEPT", None) if _is_language(tokens, name) else ("GPE", place.name)
        name.odds = None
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


def _is_ordinary(tokens: Tokens, first: int, stop: int) -> bool:
    """Some places bear the name of a common noun, such as "Centre"."""
    return stop - first == 1 and tokens.lower[first] in _NOUN_TYPES


def _nested(tokens: Tokens, name: Span) -> Iterator[Span]:
    """The place in "University of Leeds" or "Toronto Symphony Orchestra"."""
    if name.type not in ("ORGANIZATION", "FACILITY", "PERSON") or name.stop - name.first < 2:
        return
    tails = [
        (i + 1, name.stop) for i in range(name.first + 1, name.stop - 1) if tokens.lower[i] in ("of", "at", "in", ",")
    ]
    fronts = [(name.first, stop) for stop in range(min(name.first + 3, name.stop - 1), name.first, -1)]
    for spans, least in ((tails, 0), ([] if name.type == "PERSON" else fronts, 200_000)):
        for first, stop in spans:
            first += tokens.lower[first] == "the" and stop - first > 1
            places = gazetteer.places(tokens.text(first, stop))
            if (
                places
                and places[0].population >= least
                and len(tokens.words[first]) > 2
                and not _is_ordinary(tokens, first, stop)
            ):
                place = tokens.span(first, stop, "name", "GPE")
                place.nested = True
                yield place
                break
