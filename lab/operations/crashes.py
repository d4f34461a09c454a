"""Kills every server in turn during a job, and compares the knowledge base with that of a calm run.

python -m lab.operations.crashes deployed|embedded [--documents 2000]
"""

import argparse
import sys
import time
from collections.abc import Sequence
from typing import Any

from factwalk.core.errors import UnavailableError
from factwalk.kb.job_views import OutcomeQuery
from factwalk.kb.jobs import Jobs
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import Paging, Selection
from lab.operations.documents import Record, document, json_lines
from lab.operations.processes import until
from lab.operations.topology import Topology, deployed, embedded

VICTIMS = {
    deployed: ("gateway", "redis", "grounder", "parser", "extractor", "worker", "postgres"),
    embedded: ("gateway",) * 5,
}


def records(count: int, size: int = 800) -> list[Record]:
    """Documents that share their people and firms. The last few reuse the first ones' ids, and must win.

    Each is filled up to `size` with spaces, which makes many batches out of little work.
    """
    made = [document(number, sentences=3, names=count // 4) for number in range(count)]
    made = [record | {"text": record["text"].ljust(size)} for record in made]
    for number in range(count // 50 + 1):
        made[-1 - number]["id"] = made[number]["id"]
    return made


def run_job(topology: Topology, sent: list[Record], victims: Sequence[str] = ()) -> dict[str, Any]:
    """The finished job. Each victim is killed once a further share is done, and started again."""
    accepted = topology.client.post("/jobs", content=json_lines(sent), headers={"content-type": "application/jsonl"})
    job = accepted.raise_for_status().json()["id"]
    with KnowledgeBase(topology.db) as store:  # Progress is read from the store, as the gateway may be down.
        jobs, seen = Jobs(store.database), 0
        for number, victim in enumerate(victims, 1):
            seen = _wait_for(jobs, job, max(seen + 1, number * len(sent) // (2 * len(victims))))
            if seen == len(sent):
                raise RuntimeError(f"The job was over before {victim} could be killed. Use more documents.")
            topology.servers[victim].kill()
            print(f"killed {victim} with {seen:,} documents done", flush=True)
            time.sleep(1)
            topology.servers[victim].start()
            if victim == "postgres":  # Its clients end if they start without it, and nothing here would restart them.
                topology.servers["worker"].wait_until_ready()
        _wait_for(jobs, job, len(sent))
    topology.servers["gateway"].wait_until_ready()
    finished: dict[str, Any] = topology.client.get(f"/jobs/{job}", params={"status": "failed"}).json()
    return finished


def contents(store: KnowledgeBase) -> dict[str, list[Any]]:
    """All that a knowledge base holds: its documents with their results, and its combined relations."""
    documents, cursor = [], None
    while True:
        page = store.documents(Paging(cursor=cursor, limit=1000))
        documents += [store.document(summary.id) for summary in page.items]
        if not (cursor := page.next):
            relations = b"".join(store.export("jsonl", Selection(all=True))).splitlines()
            return {"documents": documents, "relations": relations}


def _wait_for(jobs: Jobs, job: str, count: int) -> int:
    def reached() -> int:
        try:
            state = jobs.detail(job, OutcomeQuery(limit=1))
        except UnavailableError:
            return 0
        return state.done + state.failed if state.done + state.failed >= count else 0

    return until(reached, f"{count} documents", seconds=3600)


def main() -> None:
    """Exits with 1 if anything was lost, stored twice or changed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["deployed", "embedded"])
    parser.add_argument("--documents", type=int, default=2000)
    arguments = parser.parse_args()
    start, sent, held = deployed if arguments.way == "deployed" else embedded, records(arguments.documents), []
    for victims in ((), VICTIMS[start]):
        with start() as topology, KnowledgeBase(topology.db) as store:
            job = run_job(topology, sent, victims)
            held.append(contents(store))
            memory = {name: round(server.memory()) for name, server in topology.servers.items()}
        counts = {name: len(rows) for name, rows in held[-1].items()}
        print(f"{len(victims)} kills: {job['done']:,} done, {job['failed']} failed; {counts}; MB {memory}", flush=True)
    texts = {stored.id: stored.text for stored in held[1]["documents"]}
    is_whole = job["done"] == len(sent) and texts == {record["id"]: record["text"] for record in sent}
    print(f"each document done once, and the last text of each id stored: {is_whole}")
    print(f"the knowledge base equals the calm run's: {held[0] == held[1]}")
    sys.exit(not (is_whole and held[0] == held[1]))


if __name__ == "__main__":
    main()
