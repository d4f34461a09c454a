"""Users' text stays text, wherever it is written."""

import re

_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def for_terminal(text: str) -> str:
    """With escape sequences, stray line breaks and changes of direction spelled out. JSON keeps its meaning."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def for_spreadsheet(cell: str) -> str:
    """With an apostrophe before what would be run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
