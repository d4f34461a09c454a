"""POST /extract: the embedded server and the separate services."""

import os
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from factwalk.api.runner import batched
from factwalk.core.batching import chunks
from factwalk.core.document import Document
from factwalk.kb.store import KnowledgeBase
from lab.operations.topology import Topology
from lab.speed.library import TURN, Library
from lab.speed.texts import OPENING
from lab.speed.timing import Cost, cost_of

CALLERS = 2
"""For each core, so that one has a request waiting while the other's is stored."""
_SQLITE_BYTES = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
_POSTGRES_BYTES = "SELECT pg_database_size(current_database())"


class Served(NamedTuple):
    """What some documents cost a running server."""

    cost: Cost
    """The CPU time is that of every process but the caller."""
    library: float
    """Its CPU seconds for the same documents."""
    storing: float
    """CPU seconds of the gateway's own process and PostgreSQL. Nearly all of it passes under the store's one lock."""
    stored_bytes: int
    worker_megabytes: float
    """The most that any worker process has held so far."""

    @property
    def share(self) -> float:
        """Of the library's documents a CPU second."""
        return self.library / self.cost.cpu


class Latency(NamedTuple):
    """Median seconds on the clock, for one sentence."""

    ours: float
    stock: float


def warm_up(topology: Topology) -> None:
    """Reaches every worker, as the calls come at once."""
    _send(topology, [[Document(id=f"opening {number}", text=OPENING)] for number in range(4 * CALLERS)])


def serve(topology: Topology, documents: list[Document], library: Library, store: bool = True) -> Served:
    """A few callers send the documents, a batch to a request. The library takes turns with them."""
    storing, size, costs, beside = _storing_seconds(topology), _stored_bytes(topology), [], 0.0
    for turn in chunks(documents, TURN):
        costs.append(cost_to_serve(topology, turn, store))
        beside += library.seconds(turn)
    cost = Cost(*map(sum, zip(*costs, strict=True)))
    largest = max(peak for server in topology.servers.values() for peak in server.peaks())
    return Served(cost, beside, _storing_seconds(topology) - storing, _stored_bytes(topology) - size, largest)


def cost_to_serve(topology: Topology, documents: list[Document], store: bool = True) -> Cost:
    """Of all the documents, with no pause."""
    servers, requests = topology.servers.values(), list(batched(documents))
    return cost_of(lambda: _send(topology, requests, store), lambda: sum(server.cpu_seconds() for server in servers))


def latency(topology: Topology, sentences: list[Document], nlp: Callable[[str], object]) -> Latency:
    """Each sentence is new to the store, and goes in a request of its own over a connection that is kept alive."""

    def both(text: str) -> tuple[float, float]:
        ours = cost_of(lambda: topology.client.post("/extract", json={"text": text}).raise_for_status())
        return ours.wall, cost_of(lambda: nlp(text)).wall

    return Latency(*map(statistics.median, zip(*(both(sentence.text) for sentence in sentences), strict=True)))


def _send(topology: Topology, requests: list[list[Document]], store: bool = True) -> None:
    def post(documents: list[Document]) -> None:
        body = {"documents": [{"id": document.id, "text": document.text} for document in documents], "store": store}
        for outcome in topology.client.post("/extract", json=body).raise_for_status().json()["documents"]:
            if "error" in outcome:
                raise RuntimeError(outcome["error"]["detail"])

    with ThreadPoolExecutor(CALLERS * len(os.sched_getaffinity(0))) as callers:
        list(callers.map(post, requests))


def _storing_seconds(topology: Topology) -> float:
    postgres = topology.servers.get("postgres")
    return sum(topology.servers["gateway"].family()[0].cpu_times()[:2]) + (postgres.cpu_seconds() if postgres else 0)


def _stored_bytes(topology: Topology) -> int:
    with closing(KnowledgeBase(topology.db)) as store, store.database.reading() as tx:
        return tx.connection.exec_driver_sql(_SQLITE_BYTES if store.database.is_sqlite else _POSTGRES_BYTES).scalar()
