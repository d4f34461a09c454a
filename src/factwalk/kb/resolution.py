"""Keeps each signature in its cluster as entities come and go. Only the blocks that change are looked at."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from pydantic_core import from_json

from factwalk.core.ids import content_id
from factwalk.kb import short_names
from factwalk.kb.clustering import Point, density_peaks, weight_of
from factwalk.kb.database import Writing
from factwalk.kb.judgements import redirects
from factwalk.kb.signatures import Signature, read_signature
from factwalk.kb.tables import signatures, state
from factwalk.kb.transaction import dump

_CLUSTERS = signatures.c.peak, signatures.c.home, signatures.c.cluster


@dataclass(slots=True)
class Placed:
    """A row of `signatures`."""

    id: str
    block: str | None
    offers: str | None
    asks: str | None
    signature: str
    entities: int = 0
    peak: str = ""
    home: str = ""
    cluster: str = ""


_columns = attrgetter(*Placed.__slots__)


class Resolution:
    """One write's changes to the signatures. `run` makes them; the attributes then say what they touched."""

    def __init__(self, tx: Writing, counts: Counter[str], given: dict[str, tuple[str, Signature]]) -> None:
        """`counts` holds how many entities each signature gains or loses, and `given` the gaining ones with JSON."""
        self.tx, self.counts, self.given = tx, counts, given
        self.rows: dict[str, Placed] = {}
        self.stored: dict[str, Any] = {}
        self.reweighed: list[Placed] = []

    def run(self) -> None:
        """Call it once the entities' rows are written."""
        self._count()
        self._cluster()
        self._write()
        self._follow()

    @property
    def moved(self) -> list[str]:
        """The older signatures that are in another cluster now."""
        return [
            key for key, old in self.stored.items() if self.rows[key].entities and self.rows[key].cluster != old[-1]
        ]

    @property
    def changed_clusters(self) -> set[str]:
        """Those whose names or links may have changed."""
        keys = [*(row.id for row in self.reweighed), *self.moved]
        return {
            *(self.rows[key].cluster for key in keys),
            *(self.stored[key][-1] for key in keys if key in self.stored),
        }

    def _adopt(self, rows: Iterable[Any]) -> None:
        for row in rows:
            if row[0] not in self.rows:
                self.stored[row[0]], self.rows[row[0]] = row, Placed(*row)

    def _count(self) -> None:
        self._adopt(self.tx.rows(signatures.c.id, self.counts))
        for key, change in self.counts.items():
            if key not in self.rows:
                stored, signature = self.given[key]
                block = signature.block
                alone = "" if block and not signature.link else content_id("c", signature.identity or signature.private)
                self.rows[key] = Placed(key, block, *signature.short_names, stored, 0, alone, alone, alone)
            row = self.rows[key]
            if weight_of(row.entities) != weight_of(row.entities + change):
                self.reweighed.append(row)
            row.entities += change

    def _cluster(self) -> None:
        blocks: dict[str | None, list[Point]] = {row.block: [] for row in self.reweighed if row.block}
        self._adopt(self.tx.rows(signatures.c.block, [block for block in blocks if block]))
        for row in self.rows.values():
            if row.entities and row.block in blocks:
                signature = self.given[row.id][1] if row.id in self.given else read_signature(row.signature)
                blocks[row.block].append(Point(row.id, signature, weight_of(row.entities)))
        for block, points in blocks.items():
            for key, peak in density_peaks(block or "", points).items():
                row = self.rows[key]
                if row.peak != peak:
                    row.peak = row.home = row.cluster = peak

    def _write(self) -> None:
        kept = [row for row in self.rows.values() if row.entities]
        older = [(row, self.stored[row.id]) for row in kept if row.id in self.stored]
        self.tx.delete(signatures.c.id, [row.id for row in self.rows.values() if not row.entities])
        self.tx.insert(signatures, [_columns(row) for row in kept if row.id not in self.stored])
        self.tx.update((signatures.c.entities,), [(row.entities, row.id) for row, _ in older if self.counts[row.id]])
        self._write_clusters(row for row, old in older if row.peak != old.peak)

    def _follow(self) -> None:
        """Short names follow their full names, and merged clusters each other."""
        arrivals = Counter(row.asks for row in self.rows.values() if row.asks and row.id not in self.stored)
        short = {name for row in self.rows.values() for name in (row.offers, row.asks) if name}
        rehomed = []
        for stored, home in short_names.homes(self.tx, short, max(arrivals.values(), default=0)):
            if home != stored.home:
                self._adopt([stored])
                self.rows[stored.id].home = self.rows[stored.id].cluster = home
                rehomed.append(self.rows[stored.id])
        self._write_clusters(rehomed)
        merged = self._merges()
        misplaced = [row for row in self.rows.values() if row.cluster != merged.get(row.home, row.home)]
        for row in misplaced:
            row.cluster = merged.get(row.home, row.home)
        self._write_clusters(misplaced)

    def _merges(self) -> dict[str, str]:
        """Where the users' merges now lead. The signatures that they lead elsewhere than before are loaded."""
        before, now = from_json(self.tx.state.redirects), redirects(self.tx)
        if before != now:
            changed = {before.get(home, home) for home in before.keys() | now if before.get(home) != now.get(home)}
            self._adopt(self.tx.rows(signatures.c.cluster, changed))
            self.tx.execute(state.update().values(redirects=dump(now)))
        return now

    def _write_clusters(self, rows: Iterable[Placed]) -> None:
        self.tx.update(_CLUSTERS, [(row.peak, row.home, row.cluster, row.id) for row in rows])
