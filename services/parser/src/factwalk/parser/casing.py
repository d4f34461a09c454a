"""Restores the capitals of text that is written all in upper or all in lower case."""

import re

from factwalk.core.spellings import spellings
from factwalk.parser.lexicon import words

_SHOUTED = re.compile(r"(?<![^\s\"“(])[A-Z][^a-z]{14,}(?![^\s])")
_WORD = re.compile(r"[^\W\d_]+")
_INFLECTED = re.compile(r"...(?:ed|ing|ly|tions?|ments?|ness|ists?|ous|ives?|able|ity|ical|ogy)$")
_FUNCTION_WORDS, _NAME_NOUNS, _ABBREVIATIONS = words("function_words"), words("name_nouns"), words("abbreviations")


def recase(text: str) -> str:
    """A block as it would usually be written, at the same length."""
    if text.islower():
        return _usual_case(text, opens=True) if text.count(" ") >= 2 else text
    if text.isupper():
        return _usual_case(text, opens=True) if " " in text else text
    return _SHOUTED.sub(_calm, text)


def _calm(found: re.Match[str]) -> str:
    """A run of capitals in ordinary text may be a list of acronyms, so it needs the small words of a sentence."""
    run = found[0].lower().split()
    if len(run) < 4 or _FUNCTION_WORDS.isdisjoint(run):
        return found[0]
    return _usual_case(found[0], opens=found.start() == 0 or found.string[found.start() - 2] in ".!?")


def _usual_case(text: str, opens: bool) -> str:
    found = list(_WORD.finditer(text))
    forms = _usual_forms([word[0].lower() for word in found])
    pieces, end, previous = [], 0, ""
    for word, form in zip(found, forms, strict=True):
        gap = text[end : word.start()]
        if gap[-1:].isdigit() or (gap in ("'", "’") and len(form) < 3) or gap in ("@", "://"):
            form = form.lower()
        elif (opens and not end) or (gap[:2] in (". ", "! ", "? ") and previous not in _ABBREVIATIONS):
            form = form[0].upper() + form[1:]
        pieces += [gap, form if len(form) == len(word[0]) else word[0]]
        end, previous = word.end(), form.lower()
    return "".join(pieces) + text[end:]


def _usual_forms(lower: list[str]) -> list[str]:
    known = spellings()
    forms = [known.get(word) or (word if _INFLECTED.search(word) else word.title()) for word in lower]
    for index, word in enumerate(lower[:-1]):
        after = lower[index + 1]
        if (pair := known.get(f"{word} {after}")) and _FUNCTION_WORDS.isdisjoint((word, after)):
            forms[index : index + 2] = pair.split()
        elif after in _NAME_NOUNS and forms[index].istitle():
            forms[index + 1] = after.title()
        elif word in _NAME_NOUNS and after == "of":
            forms[index] = word.title()
    return forms
