"""The forms under which names are compared."""

import re
from functools import lru_cache

from factwalk.gazetteer import demonym
from factwalk.gazetteer.lookup import key as place_key
from factwalk.kb.lexicon import GENERATIONS, LEGAL_FORMS, STOP_WORDS

LONGEST_KEY = 200
_WORD = re.compile(r"[^\W_]+[+#]*")
_ACRONYM = re.compile(r"(?:[A-Z][.&]?){2,8}")
_US, _JR = re.compile(r"^(?:[Tt]he )?U\.?S\.? "), re.compile(r",? Jr\.?$")
_CONTENT_WORD = re.compile(r"[^\W_]{3,}")


@lru_cache(maxsize=1 << 13)
def name_key(name: str) -> str:
    """A name without case, accents, punctuation or a leading article."""
    plain = place_key(name[: 2 * LONGEST_KEY].replace("&", " and ")).replace("'", "")
    return " ".join(_WORD.findall(plain))[:LONGEST_KEY]


@lru_cache(maxsize=1 << 13)
def split_name(name: str, person: bool) -> tuple[str, str]:
    """The part of a name that its variants share, and the part that may be left out.

    That is a person's first and last name with their middle names, or another name with its legal form.
    """
    words = name_key(name).split()
    if person:
        last = -2 if len(words) > 2 and words[-1] in GENERATIONS else -1
        return " ".join(words[:1] + words[1:][last:]), " ".join(words[1:last])
    if len(words) > 2 and words[:2] == ["university", "of"] and "university" not in words[2:]:
        return " ".join([*words[2:], "university"]), ""
    for length in (2, 1):
        if len(words) > length and (form := " ".join(words[-length:])) in LEGAL_FORMS:
            return " ".join(words[:-length]), form
    return " ".join(words), ""


def variants(name: str) -> list[str]:
    """Looser forms of a name: the [British] Labour Party, Macquarie University[, Sydney], the U.S. Navy spelled out."""
    first, _, rest = name.partition(" ")
    stateless = rest if " " in rest and demonym(first) else ""
    forms = name.partition(",")[0], stateless, _US.sub("United States ", name), _JR.sub("", name)
    return [form for form in forms if " " in form and form != name]


def is_acronym(name: str) -> bool:
    """Whether a name is written like "NASA" or "U.K."."""
    return bool(_ACRONYM.fullmatch(name.removeprefix("the ").removeprefix("The ")))


def initials(name: str) -> str:
    """The key of the acronym that a name would have."""
    return "".join(word[0] for word in name_key(name).split() if word not in ("of", "and", "for", "the", "in", "at"))


def content_words(text: str) -> frozenset[str]:
    """The words of a text that may tell entities apart."""
    return frozenset(_CONTENT_WORD.findall(text.lower())) - STOP_WORDS
