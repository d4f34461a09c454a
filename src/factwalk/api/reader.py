"""What a local pipeline and a remote gateway have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Self, Unpack

from factwalk.api.inputs import Source, documents_of
from factwalk.api.options import Keywords, Options, options_of
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.core.result import Result
from factwalk.kb.views import CombinedRelation, RelationQuery, Selection

if TYPE_CHECKING:
    from factwalk.api.remote_store import RemoteKnowledgeBase
    from factwalk.kb.store import KnowledgeBase

Outcomes = Iterator[Result | Failure]


class Reader(ABC):
    """A `Factwalk` or a `RemoteFactwalk`: the type for code that works with either."""

    def extract(self, document: Source, **options: Unpack[Keywords]) -> Result:
        """One document's result. Raises a FactwalkError if it fails."""
        items = list(islice(documents_of(document), 2))
        if len(items) != 1:
            raise BadInputError("extract() takes one document. Use stream() for any other number.")
        (outcome,) = self.run(items, options_of(options))
        if isinstance(outcome, Failure):
            raise outcome.error.exception()
        return outcome

    def stream(self, documents: Source | Iterable[Source], **options: Unpack[Keywords]) -> Outcomes:
        """A result or a failure for each document, in order, as they are done. Each is stored before it is given."""
        return self.run(documents_of(documents), options_of(options))

    def relations(self, selection: Selection | None = None) -> Iterator[CombinedRelation]:
        """The knowledge base's combined relations, all or some, fetched a page at a time."""
        query = RelationQuery(**dict(selection or Selection()) | {"limit": 1000})
        while True:
            page = self.kb.relations(query)
            yield from page.items
            if page.next is None:
                return
            query.cursor = page.next

    @property
    @abstractmethod
    def kb(self) -> "KnowledgeBase | RemoteKnowledgeBase":
        """The knowledge base, to query, correct and export."""

    @abstractmethod
    def run(self, items: Iterable[Document | Failure], options: Options) -> Outcomes:
        """What `stream` does, for input that is already checked. Nothing given here is ever taken for a path."""

    @abstractmethod
    def check(self) -> None:
        """Raises UnavailableError unless all that it needs answers."""

    @abstractmethod
    def close(self) -> None:
        """Lets go of its processes and connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
