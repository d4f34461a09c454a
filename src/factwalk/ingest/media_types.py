"""Which format some bytes are in, by their first bytes, their name, or how their text begins."""

import json
import re
from pathlib import PurePath

from factwalk.core.errors import UnsupportedFormatError

TEXT, MARKDOWN, JSON, JSON_LINES = "text/plain", "text/markdown", "application/json", "application/jsonl"
CSV, TSV, HTML, XML = "text/csv", "text/tab-separated-values", "text/html", "application/xml"
PDF, DOCX = "application/pdf", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
GZIP, OLD_OFFICE, RTF, MAIL = "application/gzip", "application/x-ole-storage", "application/rtf", "message/rfc822"

FORMATS = {
    "text": TEXT, "markdown": MARKDOWN, "json": JSON, "jsonl": JSON_LINES, "csv": CSV, "tsv": TSV, "html": HTML,
    "xml": XML, "pdf": PDF, "docx": DOCX,
}  # fmt: skip
_SUFFIXES = FORMATS | {
    "txt": TEXT, "md": MARKDOWN, "ndjson": JSON_LINES, "tab": TSV, "htm": HTML, "xhtml": HTML, "sgm": XML, "sgml": XML,
    "rtf": RTF, "eml": MAIL, "mbox": MAIL, "mht": MAIL, "mhtml": MAIL,
}  # fmt: skip
_SYNONYMS = {
    "application/x-ndjson": JSON_LINES, "application/jsonlines": JSON_LINES, "application/x-jsonlines": JSON_LINES,
    "application/xhtml+xml": HTML, "text/xml": XML, "text/x-markdown": MARKDOWN, "application/csv": CSV,
    "application/octet-stream": None, "application/x-gzip": None, GZIP: None,
}  # fmt: skip
_SIGNATURES = {
    b"%PDF-": PDF, b"\x1f\x8b": GZIP, b"PK\x03\x04": DOCX, b"\xd0\xcf\x11\xe0": OLD_OFFICE, b"{\\rtf": RTF,
}  # fmt: skip
_PROLOGUE = r"(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*"
_OPENINGS = {
    JSON_LINES: r'\{ *"[^\r\n]*\}\s*[\r\n]\{',
    JSON: r'\[\s*\{\s*"(?!.*\]\s*\{)|\{\s*[\r\n]\s*"|\{\s*"documents"',
    HTML: rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|meta|div|article|p|h1)[\s>]",
    XML: rf"{_PROLOGUE}<(?:doc|post|!doctype)[\s>]|<\?xml",
    CSV: r'(?:"?\w+"?[,;\t])+"?text"?[,;\t\r\n]|"?text"?(?:[,;\t]"?\w+"?)+[\r\n]',
}
_MISNAMED = {XML: [HTML], JSON: [JSON_LINES], JSON_LINES: [JSON]}
"""What a file of one name often turns out to be."""
_REFUSALS = {
    OLD_OFFICE: "it is an encrypted Office file, or one of the old binary kind. Save it as DOCX or CSV, unencrypted.",
    RTF: "RTF is not read. Save it as DOCX.",
    MAIL: "mail and web archives are not read. Save it as text or HTML.",
    GZIP: "it is a gzip file within a gzip file. Unpack it once.",
}


def media_type_of(name: str) -> str | None:
    """The media type that a file's name tells, if it does."""
    return _SUFFIXES.get(PurePath(name.lower().removesuffix(".gz")).suffix[1:])


def signed_as(head: bytes) -> str | None:
    """The binary format that it begins as."""
    return next((media_type for start, media_type in _SIGNATURES.items() if head.startswith(start)), None)


def format_of(head: bytes, declared: str | None) -> str:
    """One of FORMATS. A signature counts for more than a name, and a name for more than how the text begins."""
    media_type = signed_as(head) or _SYNONYMS.get(declared or "", declared) or _unnamed(head)
    if media_type not in FORMATS.values():
        advice = f"{media_type[:100]} is not read. The formats are {', '.join(FORMATS)}."
        raise UnsupportedFormatError(_REFUSALS.get(media_type, advice))
    return next((other for other in _MISNAMED.get(media_type, ()) if other == _opens_as(head)), media_type)


def _unnamed(head: bytes) -> str:
    """A first record that is longer than the head shows no more than its brace."""
    return _opens_as(head) or (JSON_LINES if re.match(r'\{\s*"', _start(head)) else TEXT)


def _opens_as(head: bytes) -> str | None:
    start = _start(head)
    return next((media_type for media_type, opening in _OPENINGS.items() if re.match(opening, start)), None)


def _start(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "ignore").lstrip().lower()
