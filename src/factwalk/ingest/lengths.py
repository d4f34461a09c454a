"""TAC's file of character counts. A source of another length has been changed, and its offsets would be wrong."""

import re
from collections.abc import Mapping

from factwalk.core.errors import BadInputError
from factwalk.ingest.decoding import decode

_ROW = re.compile(r'"?([^\s,;"]+?)(?:\.xml)?"?[\s,;]+"?(\d{1,12})"?[\s,;]*')


def read_lengths(data: bytes) -> dict[str, int]:
    """A document's id and its length on each line. Other lines, such as a header, are passed over."""
    try:
        rows = [_ROW.fullmatch(line.strip()) for line in decode(data).splitlines()]
    except BadInputError as error:
        raise BadInputError(f"lengths: {error}") from None
    if not any(rows):
        raise BadInputError("lengths: the file holds none. Write a document's id, a tab and a number on each line.")
    return {row[1]: int(row[2]) for row in rows if row}


def check_length(document: str | None, length: int, lengths: Mapping[str, int] | None) -> None:
    """Raises BadInputError unless it is as listed, or there is no list."""
    if lengths is None:
        return
    if document is None or document not in lengths:
        raise BadInputError(f"the file of lengths does not list {str(document)[:100]}. Add it there.")
    if lengths[document] != length:
        raise BadInputError(
            f"it has {length:,} characters where the file of lengths says {lengths[document]:,}, so its offsets would "
            "be wrong. Were its line ends changed?"
        )
