"""Which columns of a table hold a document's text, id and date."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from factwalk.core.errors import BadInputError
from factwalk.ingest.conversion import Fields

# A column named as the field wins. Failing that, one of the other names will do.
_OTHER_NAMES = {
    "text": {"body", "content", "contents", "article", "articletext", "bodytext", "fulltext", "sentence", "passage"},
    "id": {"docid", "documentid", "articleid"},
    "date": {"published", "publishedat", "datepublished", "publicationdate", "publishdate", "pubdate", "datetime"},
}
ADVICE = "Name the one to read: --text-column on the command line, text_column in Python and over HTTP."


def plain_name(name: str) -> str:
    """A header, whatever its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower())


def columns_for(field: str, header: Sequence[str], named: str | None = None) -> list[int]:
    """The columns that may hold a field."""
    names = [plain_name(name) for name in header]
    exact = [index for index, name in enumerate(names) if name == plain_name(named or field)]
    return exact if exact or named else [index for index, name in enumerate(names) if name in _OTHER_NAMES[field]]


class Columns:
    """A table's header. Columns that are no field of a document become its metadata."""

    def __init__(self, header: Sequence[str], text_column: str | None) -> None:
        self.header = [name.strip() for name in header]
        texts = columns_for("text", header, text_column)
        if len(texts) != 1:
            raise no_text_column([header[index] for index in texts] or header, several=bool(texts))
        self._text = texts[0]
        self._fields = {self._text: "text"}
        for field in ("id", "date"):
            if len(found := columns_for(field, header)) > 1:
                raise BadInputError(f"{len(found)} columns could hold the {field}. Call one {field}, and no other.")
            self._fields = dict.fromkeys(found, field) | self._fields

    def fields(self, cells: Sequence[Any]) -> Fields:
        """A row as a document's fields. An empty cell is None or an empty string."""
        if len(cells) <= self._text or any(str(cell).strip() for cell in cells[len(self.header) :]):
            raise BadInputError(
                f"the row has {len(cells)} cells, and the header {len(self.header)}. "
                "Put a cell that holds the separator or a line break in double quotes."
            )
        fields: Fields = {"text": "", "metadata": {}}
        for index, (name, cell) in enumerate(zip(self.header, cells, strict=False)):
            cell = cell.strip() if isinstance(cell, str) and index != self._text else cell
            if cell is not None and cell != "":
                into = fields if index in self._fields else fields["metadata"]
                into[self._fields.get(index, name or f"column {index + 1}")] = cell
        return fields


def no_text_column(header: Sequence[str], several: bool = False) -> BadInputError:
    """The error for a header with no text column, or more than one."""
    names = ", ".join(repr(name.strip()[:40]) for name in header[:20])
    return BadInputError(f"{'several' if several else 'none'} of the columns {names} could be the text. {ADVICE}")
