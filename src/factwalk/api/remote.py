"""The twin of `Factwalk` that calls a gateway."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pydantic import BaseModel
from pydantic_core import to_json

from factwalk.api.options import Options
from factwalk.api.reader import Outcomes, Reader
from factwalk.core import limits
from factwalk.core.batching import batches
from factwalk.core.document import Document
from factwalk.core.problem import Failure
from factwalk.core.result import Result

if TYPE_CHECKING:
    import httpx

    from factwalk.api.remote_store import RemoteKnowledgeBase

REQUEST_BYTES = 250_000
"""Enough to keep several of the gateway's workers busy, and soon sent again."""


class _Answer(BaseModel):
    documents: list[Result | Failure]


class RemoteFactwalk(Reader):
    """Has the methods of `Factwalk`, and gives the same results. Files are read here; no model is loaded.

    Args:
        url: The gateway's address.
        key: Its API key, if it has one.
        patience: For how many seconds in all a call may wait while the gateway is busy or away.
        client: Your own client, for a proxy or a private certificate authority.
    """

    def __init__(
        self, url: str, *, key: str | None = None, patience: float = 60, client: "httpx.Client | None" = None
    ) -> None:
        from factwalk.api.connection import Connection  # A local pipeline never loads httpx.
        from factwalk.api.remote_store import RemoteKnowledgeBase

        self._connection = Connection(url, key, patience, client)
        self._kb = RemoteKnowledgeBase(self._connection)

    @property
    def kb(self) -> "RemoteKnowledgeBase":
        """The gateway's knowledge base, to query, correct and export."""
        return self._kb

    def run(self, items: Iterable[Document | Failure], options: Options) -> Outcomes:
        """What `stream` does, for input that is already checked. One request is under way at a time."""
        asked = options.model_dump(mode="json", by_alias=True, exclude_unset=True)
        for batch in batches(items, _size, REQUEST_BYTES):
            sound = [item for item in batch if isinstance(item, Document)]
            done = iter(self._extracted(to_json(asked | {"documents": sound})) if sound else ())
            yield from (item if isinstance(item, Failure) else next(done) for item in batch)

    def check(self) -> None:
        """Raises UnavailableError unless the gateway is ready."""
        self._connection.call("GET", "/readyz")

    def close(self) -> None:
        """Closes its connections."""
        self._connection.close()

    def _extracted(self, body: bytes) -> list[Result | Failure]:
        return _Answer.model_validate_json(self._connection.call("POST", "/extract", content=body)).documents


def _size(item: Document | Failure) -> int:
    return max(REQUEST_BYTES // limits.REQUEST_DOCUMENTS, len(to_json(item)))
