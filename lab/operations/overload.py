"""Finds the best throughput of POST /extract, then offers ten times as much.

python -m lab.operations.overload deployed|embedded [--seconds 120]
"""

import argparse
import asyncio
import itertools
import os
import statistics
import sys
import time
from collections import Counter

import httpx

from lab.operations.documents import document
from lab.operations.topology import Topology, deployed, embedded

SENTENCES = 40
TRIAL_SECONDS = 10


class Load:
    """Callers who each send a new document of about 1,800 characters."""

    def __init__(self, topology: Topology, client: httpx.AsyncClient) -> None:
        self._servers, self._client, self._numbers = topology.servers.values(), client, itertools.count()
        self.statuses: Counter[object] = Counter()
        self.probes: list[float] = []
        self.memory: list[float] = []

    async def best(self) -> float:
        """The most documents a second that any number of patient callers get."""
        return max([await self.patient(callers, TRIAL_SECONDS) for callers in (1, 8, 32)])

    async def patient(self, callers: int, seconds: float) -> float:
        """Documents a second, when each caller waits for an answer before it sends the next."""

        async def call_on() -> None:
            while time.monotonic() < start + seconds:
                await self._send()

        self.statuses.clear()
        start = time.monotonic()
        await asyncio.gather(*(call_on() for _ in range(callers)))
        return self.statuses[200] / (time.monotonic() - start)

    async def flood(self, rate: float, seconds: float) -> float:
        """Documents a second, when requests come at this rate whatever the answers."""
        self.statuses.clear()
        start = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            calls.create_task(self._watch(start + seconds))
            for number in range(int(rate * seconds)):
                await asyncio.sleep(start + number / rate - time.monotonic())
                calls.create_task(self._send())
            return self.statuses[200] / (time.monotonic() - start)

    async def _send(self) -> None:
        try:
            response = await self._client.post("/extract", json=document(next(self._numbers), SENTENCES))
            is_bare = response.status_code == 429 and "retry-after" not in response.headers
            self.statuses["429 with no Retry-After" if is_bare else response.status_code] += 1
        except httpx.TransportError as error:
            self.statuses[type(error).__name__] += 1

    async def _watch(self, end: float) -> None:
        while (start := time.monotonic()) < end:
            (await self._client.get("/healthz")).raise_for_status()
            self.probes.append(time.monotonic() - start)
            self.memory.append(sum(server.own_memory() for server in self._servers))
            await asyncio.sleep(1)


async def drill(topology: Topology, seconds: float) -> bool:
    """Prints the figures, and says whether the server held."""
    known, limits = topology.client, httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(
        base_url=known.base_url, headers=known.headers, limits=limits, timeout=300, trust_env=False
    ) as client:
        load = Load(topology, client)
        await load.patient(2, 3)
        before = await load.best()
        kept, answers = await load.flood(10 * before, seconds), dict(load.statuses)
        after = await load.best()
    # A write slows as the store grows, however calm the load, and the flood is what fills the store.
    best = (before + after) / 2
    settled, slowest = load.memory[len(load.memory) // 4], max(load.probes)
    print(f"documents a second: at best {before:.1f} on the new store, and {after:.1f} after the flood")
    print(f"in the flood {kept:.1f}: {kept / best:.0%} of their mean, and {kept / before:.0%} of the first")
    print(f"answers {answers}")
    print(f"/healthz: median {statistics.median(load.probes) * 1000:.0f} ms, slowest {slowest * 1000:.0f} ms")
    print(f"MB: {load.memory[0]:.0f} at first, {settled:.0f} a quarter in, {max(load.memory):.0f} at most")
    return set(answers) == {200, 429} and kept >= 0.8 * best and slowest < 1 and max(load.memory) < 1.25 * settled


def main() -> None:
    """Exits with 1 unless the server held."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["deployed", "embedded"])
    parser.add_argument("--seconds", type=float, default=120)
    arguments = parser.parse_args()
    # The flood takes half a core to make, so the callers get a core of their own. The servers inherit the others.
    callers, *servers = os.sched_getaffinity(0)
    os.sched_setaffinity(0, servers)
    with deployed() if arguments.way == "deployed" else embedded() as topology:
        os.sched_setaffinity(0, [callers])
        sys.exit(not asyncio.run(drill(topology, arguments.seconds)))


if __name__ == "__main__":
    main()
