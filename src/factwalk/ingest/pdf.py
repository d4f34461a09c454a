"""PDF: each page's lines with their places, from PDFium. It may not be called from two threads at once."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from factwalk.core import limits
from factwalk.core.errors import BadInputError, TooLargeError, UnsupportedFormatError
from factwalk.core.layout import Layout
from factwalk.ingest.conversion import Fields
from factwalk.ingest.describing import described
from factwalk.ingest.running_heads import without_running_heads
from factwalk.ingest.typeset import Line, flowed

_DAMAGED = "the PDF is truncated or damaged. Copy it again, or save it anew."
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
"""PDFium writes \\x02, and no line end, for a hyphen at the end of a line."""
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=\d{4})|(?<=[.,;:!?)”’\"]))\d{1,3}(?:,\d{1,3})*(?![\w.])")
_CHARACTERS = str.maketrans(
    {"\x02": "-", "\xad": "-", "\0": "", "\ufffe": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_STAMP = 100
"""A scanned page may have so many characters of real text: a page number, or the scanner's name."""


def fields_of(data: bytes) -> Fields:
    """Its text in paragraphs, and where each page starts."""
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-4096:]:  # PDFium would give what pages it can, without a word.
        raise BadInputError(_DAMAGED if b"%PDF-" in data[:1024] else "it is named as a PDF, and is none. Rename it.")
    try:
        with closing(pdfium.PdfDocument(data)) as file:
            pages, scanned = _pages(file)
            title, created = file.get_metadata_value("Title"), file.get_metadata_value("CreationDate")
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise BadInputError("the PDF is encrypted. Save a copy without the password." if locked else _DAMAGED) from None
    text, starts = flowed(without_running_heads(pages))
    if not text or len(scanned) == len(pages):
        raise UnsupportedFormatError("the PDF has no text layer, as a scanned one has none. Run OCR on it first.")
    listed = ", ".join(map(str, scanned[:20])) + " and more" * (len(scanned) > 20)
    notices = [f"These pages are pictures with no text layer, and were not read: {listed}."] if scanned else []
    day = re.match(r"(?:D:)?(\d{8})", created)
    return described(text, Layout(extracted=True, pages=starts, notices=notices), title, day[1] if day else None)


def _pages(file: Any) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the scanned ones."""
    pages, scanned, characters = [], [], 0
    for number in range(1, len(file) + 1):
        with closing(file[number - 1]) as page, closing(page.get_textpage()) as letters:
            characters += letters.count_chars()
            if characters > limits.DOCUMENT_CHARACTERS:
                raise TooLargeError(f"its text is over {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
            pages.append(_mended(_lines(letters.raw, number)))
            if letters.count_chars() < _STAMP and _is_picture(page):
                scanned.append(number)
    return pages, scanned


def _is_picture(page: Any) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((right - left) * (top - low) for left, low, right, top in boxes) > math.prod(page.get_size()) / 2)


def _lines(letters: Any, page: int) -> Iterator[Line]:
    codes = (raw.FPDFText_GetUnicode(letters, index) for index in range(raw.FPDFText_CountChars(letters)))
    text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    for found in _LINE.finditer(text):
        first, last = found.start(), found.start() + len(found[0].rstrip()) - 1
        # The first letter may be a drop capital, and the spaces that PDFium adds have no size.
        inner = (at - (text[at] == " ") for at in ((first + last) // 2, (first + 3 * last) // 4, last))
        _, baseline, size = max((_place(letters, at) for at in inner), key=lambda place: place[2])
        left, right = _place(letters, first)[0], _place(letters, last)[0] + size / 2
        yield Line(_written(letters, found, size), page, left, right, baseline, size)


def _place(letters: Any, index: int) -> tuple[float, float, float]:
    """A character's origin, along its line and across it, and its size as printed."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(letters, index, x, y)
    raw.FPDFText_GetMatrix(letters, index, matrix)
    turn = math.atan2(matrix.b, matrix.a)
    size = abs(raw.FPDFText_GetFontSize(letters, index)) * math.hypot(matrix.c, matrix.d)
    cos, sin = math.cos(turn), math.sin(turn)
    return x.value * cos + y.value * sin, y.value * cos - x.value * sin, size or 1.0


def _written(letters: Any, line: re.Match[str], size: float) -> str:
    """A note's raised number is put in brackets, or "in 1961.1" would be no year."""

    def is_small(index: int) -> bool:
        return _place(letters, line.start() + index)[2] < 0.85 * size

    text = _NOTE_MARK.sub(lambda mark: f"[{mark[0]}]" if is_small(mark.start()) else mark[0], line[0])
    text = re.sub(r"^(\d{1,3})(?=[A-Z][a-z])", r"[\1] ", text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(re.sub("\xad(?=.)", "", text).translate(_CHARACTERS).split())


def _mended(pieces: Iterator[Line]) -> list[Line]:
    """PDFium ends a line at each raised or lowered character."""
    lines: list[Line] = []
    for piece in (piece for piece in pieces if piece.text):
        last = lines[-1] if lines else None
        if last and abs(last.baseline - piece.baseline) < 0.6 * last.size > abs(piece.left - last.right) / 3:
            is_mark = piece.size < 0.85 * last.size and piece.text.isdigit()
            text = f"{last.text}[{piece.text}]" if is_mark else f"{last.text} {piece.text}"
            main = max(last, piece, key=lambda line: len(line.text))
            lines[-1] = main._replace(text=text, left=last.left, right=piece.right)
        else:
            lines.append(piece)
    return lines
