"""Says whether one name is a short form of another."""

import re
from functools import lru_cache

from factwalk import gazetteer
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes, words

PLACES = ("GPE", "LOCATION")
_LEGAL_FORMS, _GENERATIONS, _FUNCTION_WORDS = words("legal_forms"), words("generations"), words("function_words")
_NOUN_TYPES = classes("noun_types")
_PREFIXES = {tuple(prefix.split()) for prefix in words("name_prefixes")}

Key = tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def name_key(text: str) -> Key:
    """A name's words, without case, accents, punctuation or a company's legal form."""
    parts = re.findall(r"[^\s,\"“”()]+", gazetteer.lookup.key(re.sub(r"\b([A-Z])\.(?=[A-Z]\.? )", r"\1 ", text)))
    while len(parts) > 1 and parts[-1] in _LEGAL_FORMS and parts[-1] != "company":
        parts.pop()
    return tuple(parts) or (text,)


def _surname(key: Key) -> str:
    return key[-2] if key[-1] in _GENERATIONS and len(key) > 1 else key[-1]


def acronyms(key: Key) -> set[str]:
    """A name's initials, with and without its small words."""
    forms = {"".join(word[0] for word in key), "".join(word[0] for word in key if word not in _FUNCTION_WORDS)}
    return {form for form in forms if len(form) > 1}


def shortens(key: Key, short: Chain, full: Key, chain: Chain) -> bool:
    """Whether the name of the chain `short` may stand for the fuller name of `chain`."""
    introduced = chain.mentions[0].first < short.mentions[0].first
    if len(key) == 1 and short.name.isupper() and key[0] in acronyms(full):
        return chain.type != "PERSON" and (len(key[0]) > 2 or (short.type == chain.type and introduced))
    if chain.type == "PERSON":
        middle = key == full[-2:-1] and len(key[0]) > 3 and introduced
        return (short.type == "PERSON" or len(key) == 1) and (middle or _shortens_person(key, full))
    if len(key) >= len(full) or chain.type in PLACES or short.type in PLACES:
        return chain.type == short.type == "LOCATION" and full in ((*key, "river"), ("river", *key), ("mount", *key))
    return _shortens_body(key, short, full, chain, introduced)


def _shortens_body(key: Key, short: Chain, full: Key, chain: Chain, introduced: bool) -> bool:
    """Once the full name is introduced, its place may be left off, or all but its first words or its last noun."""
    body = introduced and chain.type in ("ORGANIZATION", "FACILITY")
    if full[-len(key) :] == key:
        front = full[: -len(key)]
        return front in _PREFIXES or (body and (_is_place(front) or (len(key) == 1 and key[0] in _NOUN_TYPES)))
    rest = full[len(key) :]
    if full[: len(key)] != key or rest[0] == "of":
        return full[: len(key)] == key and body and _is_place(rest[1:])
    if any(word in _FUNCTION_WORDS or word.isdigit() for word in rest) or _is_place(rest):
        return False
    # "Acme" shortens "Acme Tools", but a known firm's "Acme Foundation" is another body, and so is its prize.
    # "BBC" is not BBC Radio, nor "Niels Bohr" the Niels Bohr Institute.
    other = (short.name.isupper() and len(short.name) < 4) or (short.type == "PERSON" and len(key) > 1)
    own = introduced and not other and len(rest) < 3 and _NOUN_TYPES.get(rest[-1]) not in ("CONCEPT", "EVENT")
    return chain.type == "ORGANIZATION" and (own or is_generic(rest)) and key[-1] not in _NOUN_TYPES


def _is_place(part: Key) -> bool:
    """Whether a part of a name says where a body is: the "Supreme Court of Kenya", the "Leeds Rhinos"."""
    text = " ".join(part).title()
    return bool(gazetteer.demonym(text)) or any(
        place.population > 100_000 or place.kind != "city" for place in gazetteer.places(text)
    )


def is_generic(rest: Key) -> bool:
    """Whether the words that a short name leaves off say only what kind of body it is."""
    return all(word in _LEGAL_FORMS or word in ("group", "university", "fc") for word in rest)


def _shortens_person(key: Key, full: Key) -> bool:
    """ "Ann", "Lee", "A. Lee" and "Ann Lee" shorten "Ann Mary Lee". "Ann Lee" is not "Ann Lee Jr."."""
    if len(key) == 1:
        return key[0] in (full[0], _surname(full))
    if key[-1] != full[-1]:
        return False
    if not same_given_name(key[0], full[0]) and (len(key[0]) == 1 or key[0] not in full):
        return False
    rest = iter(full[:-1])
    given = all(any(same_given_name(word, other) for other in rest) for word in key[:-1])
    return given and (len(key) < len(full) or any(len(word) == 1 for word in key + full))


def same_given_name(word: str, other: str) -> bool:
    """An initial, or Chris for Christopher. Robert is not Roberta."""
    short, long = sorted((word, other), key=len)
    return long.startswith(short) and (len(short) == 1 or len(long) - len(short) != 1)
