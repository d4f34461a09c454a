"""Finds the names that a text gives as one: by "also known as", in brackets, or as its heading and first words."""

import re
from collections.abc import Iterator

from factwalk.parser.lexicon import pattern
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.short_names import PLACES, name_key
from factwalk.parser.tokens import Span, Tokens

_ALIAS_LINK, _OTHER_SCRIPT = pattern("alias_link"), pattern("other_script")
_OR, _COMMA = re.compile(r'["” ,]*or(?: as| simply| the)*[ "“]*'), re.compile(r'["” ]*,[ "“”]*')
_REACH = 25


def stated_aliases(tokens: Tokens, names: list[Span]) -> Iterator[tuple[Span, Span]]:
    """Each name with its other names."""
    for at, name in enumerate(names):
        limit = min(name.stop + _REACH, tokens.sentence(name.first).stop)
        bracket = tokens.word(name.stop) == "("
        following = [other for other in names[at + 1 : at + 8] if other.first < limit]
        if following and (bracket or _ALIAS_LINK.fullmatch(_between(tokens, name, following[0]))):
            yield from ((name, alias) for alias in _announced(tokens, name, following))
        if following and bracket:
            yield from ((name, alias) for alias in _bracketed(tokens, name, following))


def _between(tokens: Tokens, one: Span, other: Span) -> str:
    return " ".join(tokens.lower[one.stop : other.first])


def _announced(tokens: Tokens, name: Span, following: list[Span]) -> Iterator[Span]:
    """A, B and C in "X (born 1950), also known as A, B or C"."""
    for at, alias in enumerate(following):
        between = re.sub(r"^\( [^()]* \) ", "", _between(tokens, name, alias))
        if not _ALIAS_LINK.fullmatch(between):
            continue
        said_of_another = between.startswith(("is ", "was ", "are ")) and tokens.deps[name.head] not in SUBJECTS
        # In "Hugh of Lincoln, also known as Hugh of Avalon", it is not Lincoln that has another name.
        said_of_another |= name.type in PLACES and alias.type == "PERSON" and tokens.word(name.first - 1) == "of"
        if not said_of_another and (alias.type == "PERSON" or not between.endswith("born")):
            yield alias
            yield from _alternatives(tokens, following[at:])
        return


def _alternatives(tokens: Tokens, names: list[Span]) -> list[Span]:
    for at in range(1, len(names)):
        between = _between(tokens, names[at - 1], names[at])
        if _OR.fullmatch(between):
            return names[1 : at + 1]
        if not _COMMA.fullmatch(between):
            break
    return []


def _bracketed(tokens: Tokens, name: Span, following: list[Span]) -> Iterator[Span]:
    """A form in another script or language, and the acronym of any form."""
    forms, languages = [name], {other.stop for other in following if other.type == "CONCEPT" or other.value}
    for alias in following:
        if ")" in tokens.lower[name.stop : alias.first]:
            return
        before, alone = tokens.lower[alias.first - 1], tokens.word(alias.stop) in (")", ";", ",")
        translated = (before == ":" and alias.first - 1 in languages) or _OTHER_SCRIPT.match(alias.text)
        if translated or (before in "(,;" and alone and any(_abbreviates(alias, form) for form in forms)):
            forms.append(alias)
            yield alias


def _abbreviates(short: Span, name: Span) -> bool:
    letters = iter(name.text.lower())
    capitals = sum(map(str.isupper, short.text)) >= 2 and " " not in short.text
    return capitals and short.text[0] == name.text[0] and all(c in letters for c in short.text.lower() if c.isalpha())


def heading_and_opener(tokens: Tokens, names: list[Span]) -> tuple[Span, Span] | None:
    """The two names of a page headed "Joe Inman" that opens with "Joseph Cooper Inman, Jr. is"."""
    if len(names) < 2 or len(tokens.blocks) < 2 or names[0].first > (tokens.lower[0] == "the"):
        return None
    heading, body = names[0], tokens.blocks[1]
    opener = next((name for name in names if body <= name.first < body + 3), None)
    if opener is None or (heading.stop != body and tokens.word(heading.stop) != "("):
        return None
    introduced = tokens.word(opener.stop) in ("(", "is", "was") or tokens.deps[opener.head] in SUBJECTS
    ours, theirs = name_key(heading.text), name_key(opener.text)
    shared = sum(word in theirs for word in ours)
    alike = 3 * shared >= 2 * len(ours) and (heading.type in PLACES) == (opener.type in PLACES)
    # "Peter Gideon Farmhouse" heads a page about a house, however it opens.
    if opener.type == "PERSON" and ours[: len(theirs)] == theirs != ours and heading.type != "PERSON":
        return None
    people = heading.type == opener.type == "PERSON" and shared and tokens.word(opener.stop) in ("(", "is", "was")
    return (heading, opener) if introduced and (alike or people or "".join(ours) == "".join(theirs)) else None
