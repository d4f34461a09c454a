"""Turns text as people save it into blocks of plain prose, each character with its offset in the original."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwalk.core.spellings import is_one_word
from factwalk.parser.lexicon import pattern, section, words

# Every step keeps the text's length. These two stand where something is to be dropped, or a block is to end.
_DROP, _BREAK = "\0", "\1"
LONGEST_BLOCK = 5000
_WIDEST_WRAP = 130

_MARKUP = [re.compile(source) for source in section("patterns")["markup"]]
_BLANK, _DIVIDER, _MARKER, _QUOTED = map(pattern, ("blank", "divider", "line_marker", "quote_marker"))
_FIELD, _SENTENCE_END = pattern("field"), pattern("sentence_end")
_FUNCTION_WORDS = words("function_words")
_LINE_END = re.compile(r"\r\n?|[\x85\x0b]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_ACCENTED = re.compile(r"[^\W\d_][\u0300-\u036f]{1,3}")
_GLUED = re.compile(r"(?<=[\w.,])\0(?=\0{2,}[A-Z])")
_HYPHENATED = re.compile(r"\b([^\W\d]{1,40})(-[ \0]{0,9}\n[ \0]{0,40})([^\W\d]{1,40})")
# spaCy's tokenizer takes quadratic time on a run without spaces.
_CUT = re.compile(r"\S{250}(?=\S)")
_PROSE = re.compile(r"\b[a-z]{2}")


class Block(NamedTuple):
    """A paragraph, heading or list item, with single spaces."""

    text: str
    offsets: NDArray[np.intp]


def clean(text: str) -> list[Block]:
    """The blocks of a text."""
    text = _LINE_END.sub(lambda found: "\n".rjust(len(found[0])), text.replace(_DROP, " ").replace(_BREAK, " "))
    text = text if text.isascii() else _ACCENTED.sub(_compose, text)
    text = _COLOUR.sub(lambda found: "\u200b" * len(found[0]), text)
    dividers = [found.span() for found in _DIVIDER.finditer(text) if not _is_emphasis(found)]
    text = _BLANK.sub(lambda found: " " * len(found[0]), text)
    for markup in (_QUOTED, *_MARKUP):
        text = markup.sub(_drop, text)
    text = _GLUED.sub(" ", text)
    if "\n" in text:
        text = _HYPHENATED.sub(_mend_word, text)
    codes = np.frombuffer(_join_lines(text.split("\n")).encode("utf-32-le"), np.uint32).copy()
    for start, end in dividers:
        codes[start:end] = ord(_BREAK)
    offsets = np.flatnonzero(codes)
    space = codes[offsets] == ord(" ")
    offsets = offsets[~(space & np.roll(space, 1))]
    text = codes[offsets].tobytes().decode("utf-32-le")
    return [Block(text[start:end], offsets[start:end]) for start, end in _block_spans(text)]


def _is_emphasis(found: re.Match[str]) -> bool:
    around = found.string[max(found.start() - 1, 0) : found.end() + 1]
    return found[0] in ("***", "___", "---") and any(map(str.isalnum, around))


def _drop(found: re.Match[str]) -> str:
    text = found[0]
    for start, end in found.regs[1:] or found.regs:
        start, end = start - found.start(), end - found.start()
        text = text[:start] + _DROP * (end - start) + text[end:]
    return text


def _compose(found: re.Match[str]) -> str:
    """A letter and its accents, as macOS writes them, become one character at the end that faces out of the word."""
    letter, is_first = (
        unicodedata.normalize("NFC", found[0]),
        not found.string[found.start() - 1 : found.start()].isalpha(),
    )
    fill = str.ljust if is_first else str.rjust
    return fill(letter, len(found[0]), "\u200b") if len(letter) < len(found[0]) else found[0]


def _mend_word(found: re.Match[str]) -> str:
    """Joins "engi-/neer" without its hyphen and "Toronto-/based" with it."""
    before, gap, after = found.groups()
    return before + ("" if is_one_word(before, after) else "-").ljust(len(gap), _DROP) + after


def _join_lines(lines: list[str]) -> str:
    """Puts a space for each line end that only wraps the text, and a break for each other one."""
    plain = [line.replace(_DROP, "").strip() for line in lines] + [""]
    pieces, wrapped = [], False
    for index, line in enumerate(lines):
        marker = _MARKER.match(line)
        if marker and not wrapped:
            line = " " * marker.end() + line[marker.end() :]
        wrapped = _wraps(plain[index], plain[index + 1], plain[max(index - 2, 0) : index + 4])
        pieces += [line, " " if wrapped else _BREAK]
    return "".join(pieces[:-1])


def _wraps(line: str, following: str, nearby: list[str]) -> bool:
    if not line or not following or line.startswith("#"):
        return False
    unfinished = _is_unfinished(line)
    if _MARKER.match(following):
        return unfinished and following[0].isdigit() and not _MARKER.match(line)
    if unfinished or following[0].islower() or following[0] in "(&":
        return True
    if _FIELD.match(following) or line.endswith(":"):
        return False
    width = max(map(len, nearby))
    full = len(line) + 1 + len(following.partition(" ")[0]) > 0.75 * width and width <= _WIDEST_WRAP
    prose = any(_SENTENCE_END.search(other[-5:]) or _is_unfinished(other) for other in nearby)
    return full and prose and bool(_PROSE.search(line) or (line.isupper() and width > 50))


def _is_unfinished(line: str) -> bool:
    return line.endswith((",", "(", "&", "–")) or line.rpartition(" ")[2] in _FUNCTION_WORDS


def _block_spans(text: str) -> Iterator[tuple[int, int]]:
    for found in re.finditer(r"[^\1 ](?:[^\1]*[^\1 ])?".replace(r"\1", _BREAK), text):
        start, end = found.span()
        for stop in [*(cut.end() for cut in _long_runs(text, start, end)), end]:
            while stop - start > LONGEST_BLOCK:
                limit = start + LONGEST_BLOCK
                cut = text.rfind(". ", start + LONGEST_BLOCK // 2, limit) + 1 or text.rfind(" ", start, limit)
                yield start, cut
                start = cut + 1
            yield start, stop
            start = stop


def _long_runs(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    if max(map(len, text[start:end].split(" "))) > 250:
        yield from _CUT.finditer(text, start, end)
