"""What a reader is told of the bytes that it reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.ingest.conversion import Convert, Fields, convert
from factwalk.ingest.date_order import Record, in_date_order
from factwalk.ingest.records import document_of

Items = Iterator[Document | Failure]
Records = Iterator[Record]


@dataclass(frozen=True)
class Directions:
    """How to read, where a file cannot tell."""

    media_type: str | None = None
    """Overrides what a file's name says."""
    text_column: str | None = None
    lengths: Mapping[str, int] | None = None
    """How many characters each TAC document should have."""
    convert: Convert = convert


@dataclass(frozen=True)
class Origin:
    """Where some bytes came from."""

    place: str
    """Its name in messages."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The id, date and metadata that the caller gives."""
    directions: Directions = Directions()

    def whole(self, own: Fields) -> Document | Failure:
        """The document that a whole file is. What the caller says of it counts for more than its own metadata."""
        metadata = {**own.get("metadata", {}), **self.fields.get("metadata", {})}
        given = {name: value for name, value in self.fields.items() if value}
        return document_of({**own, **given, "metadata": metadata}, self.place)

    def parts(self, records: Records) -> Items:
        """A file's several documents. The caller's date serves only for those that have none."""
        for record in in_date_order(self._ended(records)):
            if isinstance(record, Failure):
                yield record
            else:
                own, where = record
                yield document_of(own | {"date": own.get("date") or self.fields.get("date")}, f"{self.place}, {where}")

    def failure(self, error: BadInputError, where: str) -> Failure:
        """Of one of a file's documents."""
        return Failure.of(error, f"{self.place}, {where}")

    def _ended(self, records: Records) -> Records:
        """A fault in the file itself comes after the records that were read ahead, and loses none."""
        try:
            yield from records
        except BadInputError as error:
            yield Failure.of(error, self.place)
