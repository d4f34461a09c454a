"""Says where a name begins and ends."""

from itertools import pairwise

from factwalk import gazetteer
from factwalk.core.kinds import EntityType
from factwalk.parser.lexicon import words
from factwalk.parser.tokens import Tokens

_HONORIFICS, _TITLES, _DEGREES = words("honorifics"), words("titles") | words("ranks"), words("degrees")
_FUNCTION_WORDS, _LEGAL_FORMS = words("function_words"), words("legal_forms")
_ALSO_NAMES, _GIVEN_NAMES = words("also_names"), words("given_names")
_AUXILIARIES = words("auxiliaries")
_NO_NAMES = _TITLES | _HONORIFICS | _DEGREES - {"ma", "md"} | _FUNCTION_WORDS | words("fields")
_ENDINGS = {"ORGANIZATION": _LEGAL_FORMS - {"company", "corporation"}, "PERSON": frozenset({"jr", "sr"})}


def is_no_name(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether it is an initial, or only titles, degrees and small words. "US", "King" and "Will" may be names."""
    if stop - first == 1 and (tokens.words[first] in ("US", "WHO") or tokens.lower[first] in _ALSO_NAMES):
        return tokens.pos[first] != "PROPN"
    if stop - first == 1 and len(tokens.words[first]) == 2 and tokens.words[first].endswith("."):
        return True
    return all(word.rstrip(".") in _NO_NAMES for word in tokens.lower[first:stop])


def tighten(tokens: Tokens, first: int, stop: int, type_: EntityType) -> tuple[int, int]:
    """Without an article, honorific, job title, possessive or stray punctuation, and with its "Inc." or "Jr."."""
    sentence = tokens.sentence(first)
    stop = min(stop, sentence.stop)
    while first < stop and _is_leading(tokens, first, stop, type_):
        first += 1
    while first < stop and _is_trailing(tokens, first, stop - 1, type_):
        stop -= 1
    ending = stop + (tokens.word(stop) == ",")
    if first < stop and ending < sentence.stop and tokens.lower[ending].rstrip(".") in _ENDINGS.get(type_, ()):
        stop = stop if tokens.words[ending].islower() else ending + 1
    return first, stop


def opens_question(tokens: Tokens, index: int) -> bool:
    """The "Does" of "Does Ida work here?", but not the "Will" of "Will Berg works here?"."""
    sentence, word = tokens.sentence(index), tokens.lower[index]
    if word not in _AUXILIARIES or "?" not in tokens.words[index : sentence.stop][-2:]:
        return False
    if any(map(str.isalnum, tokens.words[sentence.start : index])):
        return False
    return word not in _ALSO_NAMES or not {"VBZ", "VBD"} & set(tokens.tags[index : sentence.stop])


def _is_leading(tokens: Tokens, first: int, stop: int, type_: EntityType) -> bool:
    word, length = tokens.lower[first], stop - first
    if not any(map(str.isalnum, word)) or (word == "the" and type_ != "WORK"):
        return True
    if (tokens.words[first] in _FUNCTION_WORDS and tokens.spaces[first]) or opens_question(tokens, first):
        return True
    title = word.rstrip(".") in _HONORIFICS or (word in _TITLES and not (word in _GIVEN_NAMES and length == 2))
    return type_ == "PERSON" and length > 1 and title


def _is_trailing(tokens: Tokens, first: int, last: int, type_: EntityType) -> bool:
    word = tokens.words[last]
    if word in ("'s", "’s"):
        return type_ != "WORK" and (tokens.deps[tokens.heads[last]] == "poss" or type_ == "PERSON")
    if word[0].isdigit() and word[-2:] in ("st", "nd", "rd", "th"):
        return tokens.pos[last + 1 : last + 2] == ["NOUN"]
    if word == ")":
        acronym = last - first > 2 and tokens.words[last - 2] == "(" and tokens.words[last - 1].isupper()
        return acronym or "(" not in tokens.lower[first:last]
    if type_ == "PERSON" and last - first > 1 and _is_honour(word) and not tokens.words[last - 1].isupper():
        return len(word) > 2 and tokens.words[first].istitle() and len(word) < 5
    return (not any(map(str.isalnum, word)) and word not in ("!", "+")) or word in _FUNCTION_WORDS


def _is_honour(word: str) -> bool:
    """Letters such as FRS, but no numeral of a monarch."""
    return word.isalpha() and word.isupper() and bool(word.strip("IVX"))


def split_name(tokens: Tokens, first: int, stop: int, type_: EntityType) -> list[tuple[int, int]]:
    """The names in "Tucson, Arizona", "Tucson Arizona", "Adam and Nicole" or "Crystal Instruments (CI"."""
    inner = tokens.words[first:stop]
    if "(" in inner[1:-1] and ")" not in inner:
        cut = first + inner.index("(", 1)
        return [(first, cut), (cut + 1, stop)]
    if ")" in inner[1:-1] and "(" not in inner:
        cut = first + inner.index(")", 1)
        return [(first, cut), (cut + 1, stop)]
    for cut in range(first + 1, stop - 2):
        if tokens.words[cut] == "-" and tokens.words[cut + 1] in ("based", "born", "owned"):
            return [(first, cut), (cut + 2, stop)]
    if stop - first == 1 or type_ not in ("GPE", "PERSON"):
        return [(first, stop)]
    joints = (",", "or") if type_ == "GPE" else () if "of" in tokens.lower[first:stop] else ("and", "&", "or")
    cuts = [index for index in range(first, stop) if tokens.words[index] in joints]
    if type_ == "GPE" and not cuts and not gazetteer.places(tokens.text(first, stop)):
        for cut in range(first + 1, stop):
            outer = {place.name for place in gazetteer.places(tokens.text(cut, stop)) if place.kind != "city"}
            if any({place.state, place.country} & outer for place in gazetteer.places(tokens.text(first, cut))):
                return [(first, cut), (cut, stop)]
    return [(before + 1, end) for before, end in pairwise([first - 1, *cuts, stop]) if before + 1 < end]
