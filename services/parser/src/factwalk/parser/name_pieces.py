"""Makes whole the names that the recogniser left in pieces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from factwalk import gazetteer
from factwalk.parser.lexicon import classes, section, words
from factwalk.parser.tokens import Span, Tokens

_FUNCTION_WORDS, _LEGAL_FORMS, _STREETS = words("function_words"), words("legal_forms"), words("streets")
_TAILS = {type_: re.compile(source) for type_, source in section("patterns")["name_tails"].items()}
_NUMERAL = re.compile("[IVX]+")
_OPEN_HEADS, _KNOWN = words("open_heads"), classes("name_types")
_BRACKETS = {"(": ")", '"': '"', "'": "'", "“": "”", "‘": "’"}
_LONGEST = 12


def whole_names(tokens: Tokens, names: list[Span]) -> Iterator[Span]:
    """The names in order, each with the pieces and the words that belong to it."""
    joined: list[Span] = []
    for name in names:
        if joined and name.stop <= joined[-1].stop:
            continue
        if joined and (model := _joint_model(tokens, joined[-1], name)):
            name = _like(tokens, joined.pop().first, name.stop, model)
        joined.append(_past_nickname(tokens, name))
    return (_with_tail(tokens, _with_front(tokens, name)) for name in joined)


def _like(tokens: Tokens, first: int, stop: int, model: Span) -> Span:
    return replace(tokens.span(first, stop, "name", model.type), odds=model.odds)


def _joint_model(tokens: Tokens, one: Span, other: Span) -> Span | None:
    """Where two names are one, the piece that has the type of the whole."""
    if other.first - one.stop > 2 or other.first not in tokens.sentence(one.first) or other.stop - one.first > _LONGEST:
        return None
    joint = tokens.text(one.stop, other.first)
    if other.first < one.stop or _is_open(tokens, one, joint, other) or _is_campus(one, joint, other):
        return one
    if joint == "and":
        return one if gazetteer.places(tokens.text(one.first, other.stop)) else None
    if joint == "of":
        monarch = one.type == "PERSON" and _NUMERAL.fullmatch(tokens.words[one.stop - 1]) and other.type == "GPE"
        return one if monarch else None
    if joint == "&":
        return other if one.stop - one.first == 1 and other.type == "ORGANIZATION" and not one.text.isupper() else None
    dashed = joint in ("-", "–") and not tokens.spaces[one.stop - 1] and not tokens.spaces[one.stop]
    if dashed and other.stop - other.first > 1 and other.type in ("FACILITY", "EVENT", "ORGANIZATION"):
        return other
    if not joint and tokens.text(one.first, other.stop).lower() in _KNOWN:
        return other
    ended = tokens.lower[one.stop - 1].rstrip(".") in _LEGAL_FORMS
    return other if not joint and not ended and one.type == other.type in ("FACILITY", "WORK", "EVENT") else None


def _is_open(tokens: Tokens, one: Span, joint: str, other: Span) -> bool:
    """Whether the first piece ends in a word that calls for the second: "National Order" of the "Arrow"."""
    linked = joint in ("of", "of the", "on", "on the") and "of" not in tokens.lower[one.first : one.stop]
    return linked and tokens.lower[one.stop - 1] in _OPEN_HEADS and "PERSON" not in (one.type, other.type)


def _is_campus(one: Span, joint: str, other: Span) -> bool:
    """A state's university and one of its towns: "University of Maryland, College Park"."""
    if joint not in (",", "at") or not one.text.startswith("University of "):
        return False
    state = one.text.removeprefix("University of ")
    return any(place.kind == "city" and place.state == state for place in gazetteer.places(other.text))


def _past_nickname(tokens: Tokens, name: Span) -> Span:
    """A person's name runs on over a word in brackets or quotes, to the surname: "Francis (Frank) Jardine"."""
    end = tokens.sentence(name.first).stop
    for at in range(max(name.first + 1, name.stop - 3), min(name.stop + 1, end - 3)) if name.type == "PERSON" else ():
        opening, nickname, closing, surname = tokens.words[at : at + 4]
        words_fit = nickname.istitle() and surname[0].isupper() and tokens.pos[at + 3] == "PROPN"
        if _BRACKETS.get(opening) == closing and words_fit and tokens.spaces[at + 2] and not tokens.spaces[at]:
            return _like(tokens, name.first, at + 4, name)
    return name


def _with_front(tokens: Tokens, name: Span) -> Span:
    """A house's number, or the small words that open a title: "Under the Hill"."""
    start, before = tokens.sentence(name.first).start, name.first - 1
    if before < start:
        return name
    if tokens.lower[name.stop - 1] in _STREETS and tokens.words[before].isdigit():
        year = len(tokens.words[before]) == 4 and tokens.word(before - 1) != "at"
        return name if year else _like(tokens, before, name.stop, name)
    before -= tokens.words[before] in ("the", "a")
    opens = before > start and tokens.words[before].istitle() and tokens.lower[before] in _FUNCTION_WORDS
    return _like(tokens, before, name.stop, name) if name.type == "WORK" and opens else name


def _with_tail(tokens: Tokens, name: Span) -> Span:
    """A last word in lower case: "Brindle aerodrome"."""
    after = " ".join(tokens.words[name.stop : min(name.stop + 6, tokens.sentence(name.first).stop)])
    for type_, tail in _TAILS.items():
        if (found := tail.match(after)) and not gazetteer.demonym(name.text):
            return tokens.span(name.first, name.stop + len(found[0].split()), "name", type_)
    return name
