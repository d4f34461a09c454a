"""Finds dates, numbers, web addresses and codes. Patterns run over one letter a token, as patterns.toml explains."""

import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from factwalk.parser.dates import MONTHS, WEEKDAYS, DateReader
from factwalk.parser.lexicon import classes, pattern, section
from factwalk.parser.tokens import Span, Tokens

_LETTERS, _NUMBER_WORDS, _SCALES = classes("value_letters"), classes("number_words"), classes("scales")
_MONEY_SCALES = _SCALES | {"m": "1000000", "b": "1000000000"}
_AMOUNT = re.compile(section("patterns")["numbers"]["amount"])
_WEB_ADDRESS = pattern("web_address")
_DIGITS = re.compile(r"([-−]?(?:\d{1,3}(?:,\d{2,3}){1,6}|\d{1,20})?(?:\.\d{1,20})?)(?<=\d)(bn|mn|[mbk])?", re.ASCII)
_SHAPES = [
    (re.compile(source, re.ASCII), letter)
    for source, letter in [
        (r"0?[1-9]|[12]\d|3[01]", "d"),
        (r"1\d{3}|20\d\d", "Y"),
        (r"\d{1,2}(st|nd|rd|th)", "o"),
        (r"(1\d|20)\d0'?s", "D"),
        (r"\d{1,2}([./])\d{1,2}\1(\d\d){1,2}|\d{4}([./-])\d{1,2}\3\d{1,2}", "S"),
        (r"0\d{3,}|\d+/\d+\w*|\d+(\.\d+){2,}|\d+:\d\d", "c"),
    ]
]
_ADDRESS_OR_CODE = re.compile(r"@|[Ydnc](?:-[Ydnc]){2,}|c(?:-[Ydnc])?|n-c")


def find_literals(tokens: Tokens, written: datetime.date | None) -> list[Span]:
    """The literals of a document. None overlaps another."""
    found: list[Span] = []
    readers: dict[datetime.date | None, DateReader] = {}
    for sentence in tokens.sentences:
        post = tokens.post(sentence.start)
        day = post.date if post and post.date else written
        reader = readers[day] = readers.get(day) or DateReader(tokens, day)
        letters = "".join(map(_letter, tokens.words[sentence.start : sentence.stop]))
        for find in (_texts, reader.find, _numbers):
            for span in list(find(tokens, sentence.start, letters)):
                first, stop = span.first - sentence.start, span.stop - sentence.start
                letters = letters[:first] + "." * (stop - first) + letters[stop:]
                found.append(span)
    return found


@lru_cache(maxsize=1 << 14)
def _letter(word: str) -> str:
    lower = word.lower()
    if word[0].isupper() and lower.rstrip(".") in MONTHS:
        return "M"
    if lower in _LETTERS and (_LETTERS[lower] != "E" or word.isupper()):
        return str(_LETTERS[lower])
    for table, letter in ((WEEKDAYS, "W"), (_NUMBER_WORDS, "w"), (_SCALES, "k")):
        if lower in table:
            return letter
    if word.isalpha():
        return "."
    if "." in word and _WEB_ADDRESS.fullmatch(word):
        return "@"
    shaped = (letter for shape, letter in _SHAPES if shape.fullmatch(lower))
    return next(shaped, "n" if _DIGITS.fullmatch(lower) else ".")


def _texts(tokens: Tokens, base: int, letters: str) -> Iterator[Span]:
    for found in _ADDRESS_OR_CODE.finditer(letters):
        span = tokens.span(base + found.start(), base + found.end(), "literal", "TEXT")
        if " " not in span.text and not re.fullmatch("Y-d-d|d-d-Y", found[0]):
            yield span


def _numbers(tokens: Tokens, base: int, letters: str) -> Iterator[Span]:
    for found in _AMOUNT.finditer(letters):
        first, stop = base + found.start(), base + found.end()
        if found[0] == "w" and tokens.lower[first] == "one" and tokens.deps[first] != "nummod":
            continue
        value = amount(tokens.lower[first:stop], money="$" in found[0])
        yield tokens.span(first, stop, "literal", "NUMBER", f"{value.normalize():f}")


def amount(words: list[str], money: bool = False) -> Decimal:
    """The value of "1,200", "$ 3.5 bn" or "two hundred thousand". Only in a sum of money is "m" a million."""
    scales = _MONEY_SCALES if money else _SCALES
    total = group = Decimal(0)
    for word in words:
        if digits := _DIGITS.fullmatch(word):
            group += Decimal(digits[1].replace(",", "").replace("−", "-"))
            word = digits[2]
        group += int(_NUMBER_WORDS.get(word, 0))
        if word in scales:
            group = (group or Decimal(not total)) * int(scales[word])
            if int(scales[word]) >= 1000:
                total, group = total + group, Decimal(0)
    return total + group
