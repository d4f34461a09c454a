"""DOCX: the body with its tables and text boxes, then the notes. Tracked changes are read as accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from factwalk.core import limits
from factwalk.core.errors import BadInputError, TooLargeError, UnsupportedFormatError
from factwalk.core.layout import Layout
from factwalk.ingest.conversion import Fields
from factwalk.ingest.describing import described, joined

_PARAGRAPH, _RUN, _TEXT, _VALUE = map(qn, ("w:p", "w:r", "w:t", "w:val"))
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_RAISED = f"{qn('w:rPr')}/{qn('w:vertAlign')}[@{_VALUE}='superscript']"
_CHARACTERS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNREAD = frozenset({qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rt"), _FALLBACK})
_NOTES = RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES
_DAMAGED = "the Word file is truncated or damaged. Copy it again, or save it anew as DOCX."


def fields_of(data: bytes) -> Fields:
    """Running heads, comments and hidden text are left out."""
    try:
        _check_archive(data)
        file = docx.Document(io.BytesIO(data))
        links = {link.reltype: link for link in file.part.rels.values() if not link.is_external}
        roots = [file.element, *(parse_xml(links[kind].target_part.blob) for kind in _NOTES if kind in links)]
        title, date = _properties(file)
    except (BadInputError, MemoryError):
        raise
    except Exception:  # zipfile, zlib, lxml and the library each have errors of their own.
        raise BadInputError(_DAMAGED) from None
    if any(root.getroottree().docinfo.doctype for root in roots):
        raise BadInputError("its XML declares entities, which could bring in other files. Save it anew as DOCX.")
    text = joined(paragraph for root in roots for paragraph in _paragraphs(root))
    if not text and RELATIONSHIP_TYPE.IMAGE in links:
        raise UnsupportedFormatError("it holds pictures and no text, as a scan does. Run OCR on it first.")
    return described(text, Layout(extracted=True), title, date)


def _check_archive(data: bytes) -> None:
    """zipfile unpacks no more of a member than its stated size."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith("word/") for member in members):
        raise UnsupportedFormatError("it is a zip archive and no Word file. Unpack it, or save it as DOCX or CSV.")
    if any(member.flag_bits & 1 for member in members):
        raise BadInputError("it is encrypted. Save a copy without the password.")
    if sum(member.file_size for member in members) > len(data) + limits.PIECE_BYTES:
        raise TooLargeError(f"it unpacks to over {limits.PIECE_BYTES // 2**20} MiB more than its size. Split it.")


def _properties(file: Any) -> tuple[str | None, str | None]:
    """Its title and its day of creation. `file.core_properties` misses LibreOffice's, and then makes some up."""
    for link in file.part.package.rels.values():
        if link.reltype.endswith("/core-properties") and not link.is_external:
            own = link.target_part.core_properties
            return own.title, own.created and own.created.date().isoformat()
    return None, None


def _paragraphs(element: Any) -> Iterator[str]:
    """The library's own `text` leaves out insertions, fields and content controls."""
    for child in _read_children(element):
        if child.tag == _PARAGRAPH:
            yield "".join(_pieces(child))
        yield from _paragraphs(child)


def _pieces(element: Any) -> Iterator[str]:
    for child in _read_children(element):
        if child.tag == _TEXT or child.tag in _CHARACTERS:
            yield _CHARACTERS.get(child.tag, child.text or "")
        elif child.tag == _RUN and child.find(_RAISED) is not None and (number := "".join(_pieces(child))).isdigit():
            yield f"[{number}]"  # Or "in 1983.2" would be no year.
        elif child.tag != _PARAGRAPH:
            yield from _pieces(child)


def _read_children(element: Any) -> Iterator[Any]:
    for child in element:
        hidden = child.find(_HIDDEN) if child.tag == _RUN else None
        if child.tag not in _UNREAD and (hidden is None or hidden.get(_VALUE) in ("0", "false", "off")):
            yield child
