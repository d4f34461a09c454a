"""A zip of `nodes.csv` and `relationships.csv`, for `neo4j-admin database import`."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from factwalk.core.ids import content_id
from factwalk.core.result import Argument
from factwalk.kb.clusters import read_clusters
from factwalk.kb.exports.rows import BATCH, GROUNDS, as_csv, batches, grounds
from factwalk.kb.transaction import Transaction
from factwalk.kb.views import Selection

_TYPES = {"confidence": ":float", "former": ":boolean", "best": ":boolean", "support": ":int"}
_NODES = ("id:ID", ":LABEL", "name", "value", "names:string[]", "links:string[]")
_RELATIONSHIPS = (":START_ID", ":TYPE", ":END_ID", "id", "schema", *(name + _TYPES.get(name, "") for name in GROUNDS))


class _Spool(io.RawIOBase):
    """Holds what the archive has written until it is passed on."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(self.chunks[-1])

    def drain(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)


def write(tx: Transaction, selection: Selection) -> Iterator[bytes]:
    """A literal is a node too, so that its relation keeps its confidence and evidence."""
    spool = _Spool()
    nodes: dict[str, tuple[str, ...]] = {}
    with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in (
            ("relationships.csv", _relationships(tx, selection, nodes)),
            ("nodes.csv", _nodes(tx, nodes)),
        ):
            with archive.open(name, "w", force_zip64=True) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield spool.drain()
    yield spool.drain()


def _relationships(tx: Transaction, selection: Selection, nodes: dict[str, tuple[str, ...]]) -> Iterator[bytes]:
    def node(end: Argument) -> str:
        key = end.id or content_id("v", end.type, end.value or end.name)
        nodes.setdefault(key, () if end.id else (f"Literal;{end.type}", end.name, end.value or "", "", ""))
        return key

    yield as_csv([_RELATIONSHIPS])
    for batch in batches(tx, selection, 1):
        yield _lines([(node(r.subject), r.relation, node(r.object), r.id, r.schema_name, *grounds(r)) for r in batch])


def _nodes(tx: Transaction, nodes: dict[str, tuple[str, ...]]) -> Iterator[bytes]:
    yield as_csv([_NODES])
    keys = sorted(nodes)
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        cells = {
            key: (f"Entity;{cluster.type}", cluster.name, "", _array(cluster.names), _array(cluster.links))
            for key, cluster in read_clusters(tx, batch).items()
        }
        yield _lines([(key, *cells.get(key, nodes[key])) for key in batch])


def _array(items: Sequence[str]) -> str:
    return ";".join(item.replace(";", ",") for item in items)


def _lines(rows: Sequence[Sequence[str]]) -> bytes:
    """The importer refuses line breaks in a cell, and takes only an unquoted empty cell for a missing value."""
    return as_csv([" ".join(cell.split()) for cell in row] for row in rows)
