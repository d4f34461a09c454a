"""Finds `from`, `until` and `at`. A date is no qualifier of a pair that has it as an end."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from factwalk.core.parse import Mention
from factwalk.extractor.frames.former import host_of, is_over, other_times, over_origins, over_state
from factwalk.extractor.frames.marks import Key, Mark
from factwalk.extractor.frames.scope import ends_something
from factwalk.extractor.syntax import NOMINAL, Syntax
from factwalk.extractor.words import word_lists

_CUES = word_lists("cues")
_DECADE = re.compile(r"\d0 ?['’]?s\b")
_KEYS: dict[str, Key] = {
    **dict.fromkeys(_CUES["from_words"], "from_"),
    **dict.fromkeys(_CUES["until_words"], "until"),
    **dict.fromkeys(_CUES["at_words"], "at"),
}


class _When(NamedTuple):
    """A date, or the two of a range."""

    lead: int
    """The preposition or bracket before it."""
    host: int | None
    dates: list[tuple[Key, Mention]]


def date_marks(syntax: Syntax, unreal: Container[int]) -> list[Mark]:
    """The marks of the sentence's dates. The date of a departure that is `unreal` says nothing."""
    dates = [mention for mention in syntax.mentions if mention.type == "DATE" and _is_exact(syntax, mention)]
    if not dates:
        return []
    whens = list(_whens(syntax, dates))
    slots = [(when.host, when.dates[0][0]) for when in whens]
    marks: list[Mark] = []
    for when, slot in zip(whens, slots, strict=True):
        if scope := _scope(syntax, when, slots.count(slot) > 1, unreal):
            unless = [*scope.unless, *(date.head for _, date in when.dates)]
            scope = scope._replace(unless=unless, unless_ends=_other_items(syntax, when, whens))
            marks += _dated(syntax, when, scope)
            if len(when.dates) == 2 and (when.host not in scope.tokens or is_over(syntax, scope.tokens[0])):
                marks.append(scope)
    return marks


def _is_exact(syntax: Syntax, date: Mention) -> bool:
    """The year in "the early 2000's" stands for a decade."""
    return bool(date.value) and not _DECADE.search(" ".join(syntax.sentence.words[date.first : date.stop + 1]))


def _dated(syntax: Syntax, when: _When, scope: Mark) -> Iterator[Mark]:
    """A mark for each date."""
    if scope.tokens:
        scope = scope._replace(unless=[*scope.unless, *_other_clauses(syntax, scope.tokens[0])])
    for given, date in when.dates:
        mark = scope._replace(key=_key(syntax, when, given), value=date.value or "")
        if (given, mark.key) == ("at", "from_") and when.host is not None:
            yield from _of_move(syntax, when.host, mark)
        else:
            yield mark


def _other_clauses(syntax: Syntax, verb: int) -> list[int]:
    """What lies below a verb and has a time of its own: "after studying at Y", "a house that stands in Y"."""
    describing = [word for word in syntax.subtree(verb)[1:] if syntax.deps[word] in ("relcl", "acl")]
    return other_times(syntax, verb) + [word for word in describing if syntax.lemmas[word] not in _CUES["naming"]]


def _of_move(syntax: Syntax, verb: int, start: Mark) -> Iterator[Mark]:
    """To move from A to B in 2009 is to be in A until 2009, and in B from then."""
    origins = over_origins(syntax, verb)
    yield start._replace(unless=[*start.unless, *origins.edges])
    yield start._replace(tokens=(), ends=(), edges=origins.unless)
    if syntax.lemmas[verb] in _CUES["moving"]:
        yield start._replace(
            key="until", tokens=(), ends=(), edges=origins.edges, unless=[*start.unless, *origins.unless]
        )


def _scope(syntax: Syntax, when: _When, shared: bool, unreal: Container[int]) -> Mark | None:
    """What the dates qualify, as a mark of `former`. Dates in brackets never reach a verb outside them."""
    bracket = _open_bracket(syntax, when.lead)
    if (shared or bracket == when.lead) and (neighbour := _neighbour(syntax, when.lead)):
        return neighbour
    if when.host is None or (bracket is not None and not bracket < when.host < when.lead):
        return None
    # The date in "is a producer and the founder of Y in 2007" is not when he is a producer.
    stray = syntax.lemmas[when.host] == "be" and when.dates[0][0] == "at" and when.lead > when.host + 1
    if stray or syntax.lemmas[when.host] == "bear":
        return None
    return None if when.host in unreal and ends_something(syntax, when.host) else over_state(syntax, when.host)


def _other_items(syntax: Syntax, when: _When, whens: list[_When]) -> list[int]:
    """In "won A in 1990, B in 1995 and C", a date that follows an item of a list is not that of the others."""
    if when.host is None or when.lead < when.host:
        return []
    items = [(n, m.head) for n, m in enumerate(syntax.mentions) if m.head > when.host and m.kind in ("name", "term")]
    if not (before := [head for _, head in items if head < when.lead]):
        return []
    start = max((other.lead for other in whens if when.host < other.lead < max(before)), default=when.host)
    start = max(start, _last_role(syntax, when.host, when.lead))
    later = range(when.dates[-1][1].stop, len(syntax.lemmas))
    stop = next((token for token in later if syntax.lemmas[token] in (",", ";", "and")), later.stop)
    return [index for index, head in items if not start < head < stop]


def _last_role(syntax: Syntax, host: int, lead: int) -> int:
    """Where the dated role begins in "an economist and head of Y since 2014", but not in "president and CEO of Y"."""
    for joiner in range(lead - 1, host, -1):
        if syntax.lemmas[joiner] in ("and", ";") and joiner not in syntax.in_names:
            before, after = range(host + 1, joiner), range(joiner + 1, lead)
            complete = any(word in syntax.in_names or syntax.lemmas[word] in ("a", "an") for word in before)
            noun = next((word for word in after if syntax.pos[word] in NOMINAL), None)
            is_role = noun is not None and noun not in syntax.in_names and "ADP" in syntax.pos[noun:lead]
            if complete and is_role and syntax.lemmas[lead - 1] != ",":
                return joiner
    return host


def _open_bracket(syntax: Syntax, token: int) -> int | None:
    if "(" not in syntax.lemmas:
        return None
    last = next((before for before in range(token, -1, -1) if syntax.lemmas[before] in ("(", ")")), None)
    return last if last is not None and syntax.lemmas[last] == "(" else None


def _whens(syntax: Syntax, dates: list[Mention]) -> Iterator[_When]:
    while dates:
        date = dates.pop(0)
        lead = date.first - 1
        while lead > 0 and syntax.lemmas[lead] in _CUES["date_fillers"]:
            lead -= 1
        word, joiner = syntax.sentence.words[lead].lower() if lead >= 0 else "", syntax.lemma(date.stop)
        ranges = joiner in _CUES["range_words"] or (word, joiner) == ("between", "and")
        host = host_of(syntax, date.head)
        if ranges and dates and dates[0].first - date.stop <= 2:
            last = dates.pop(0)
            if not _is_occasion(syntax, word, date, last):
                yield _When(lead, host, [("from_", date), ("until", last)])
        elif ranges and word == "(":
            yield _When(lead, host, [("from_", date)])
        elif _KEYS.get(word) == "at" and (outer := _outer_word(syntax, lead)):
            yield from [_When(lead, host, [(_KEYS[outer], date)])] if outer in _KEYS else ()
        elif word in _KEYS:
            yield _When(lead, host, [(_KEYS[word], date)])
        elif word != "(" and syntax.deps[date.head] == "npadvmod":
            yield _When(date.first, host, [("at", date)])


def _is_occasion(syntax: Syntax, word: str, first: Mention, last: Mention) -> bool:
    """ "in 1922-23" and "the 2000-01 Cup" name a season, within a period that may be longer."""
    years = [(date.value or "")[:4] for date in (first, last)]
    brief = all(year.isdigit() for year in years) and int(years[1]) - int(years[0]) <= 1
    return brief and (_KEYS.get(word) == "at" or syntax.lemma(first.first - 1) == "the")


def _outer_word(syntax: Syntax, lead: int) -> str | None:
    """The word that gives an event's date its sense: "until his death in 1947", "after the merger in 2001"."""
    for token in range(lead - 1, max(lead - 7, -1), -1):
        if syntax.lemmas[token] in ("until", "till", "since", "after", "before"):
            return syntax.lemmas[token]
        if syntax.pos[token] in ("VERB", "AUX", "PUNCT", "CCONJ"):
            break
    return None


def _key(syntax: Syntax, when: _When, key: Key) -> Key:
    """To join in 1994 is to be there from 1994, and to leave in 2003 is to be there until 2003."""
    if when.host is None or len(when.dates) == 2 or syntax.pos[when.host] != "VERB":
        return key
    if key == "at" or (key == "until" and syntax.child(when.host, "neg") is not None):
        word = syntax.verb_word(when.host)
        return "until" if word in _CUES["ending"] else "from_" if word in _CUES["starting"] else "at"
    return key


def _neighbour(syntax: Syntax, lead: int) -> Mark | None:
    """In "played for A (1994-97) and B (1997-2003)" each date goes with the mention before it.

    After a person or a sentence's subject, dates in brackets are its lifetime, and qualify nothing.
    """
    for mention in syntax.mentions:
        if mention.stop == lead and mention.kind in ("name", "term"):
            lives = mention.type == "PERSON" or syntax.deps[mention.head] in ("nsubj", "nsubjpass")
            return None if lives and syntax.lemmas[lead] == "(" else Mark("former", edges=[mention.head])
    return None
