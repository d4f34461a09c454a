"""Compares the cost of a character in a very long document and in ordinary ones, through POST /extract.

python -m lab.operations.book deployed|embedded FILE... [--characters 5000000]
"""

import argparse
import sys
from pathlib import Path

from factwalk.api import Document
from factwalk.api.inputs import documents_of
from lab.operations.topology import Topology, deployed, embedded

SHORT = 50_000
SAMPLES = 10


def cost(topology: Topology, texts: list[str]) -> float:
    """CPU microseconds a character, over all servers but the store."""
    servers = [server for name, server in topology.servers.items() if name != "postgres"]
    before = sum(server.cpu_seconds() for server in servers)
    for text in texts:
        topology.client.post("/extract", json={"text": text}, timeout=None).raise_for_status()
    return 1e6 * (sum(server.cpu_seconds() for server in servers) - before) / sum(map(len, texts))


def shares(topology: Topology) -> dict[str, str]:
    """Each server's CPU seconds so far, and the most that each of its processes has held."""
    return {
        name: f"{each.cpu_seconds():.1f} s, {' + '.join(f'{peak:.0f}' for peak in each.peaks())} MB"
        for name, each in topology.servers.items()
    }


def main() -> None:
    """The long document is the files' texts, over again if need be. The short ones are even samples of it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["deployed", "embedded"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--characters", type=int, default=5_000_000)
    arguments = parser.parse_args()
    size = arguments.characters
    text = "".join(f"{item.text}\n\n" for item in documents_of(arguments.files) if isinstance(item, Document))
    book = (text * (size // len(text) + 1))[:size]
    with deployed() if arguments.way == "deployed" else embedded() as topology:
        cost(topology, [book[-5000:]])
        print(f"warmed up: {shares(topology)}", flush=True)
        short = cost(topology, [book[start : start + SHORT] for start in range(0, size, size // SAMPLES)])
        print(f"after the short ones: {shares(topology)}", flush=True)
        long = cost(topology, [book])
        print(f"after the long one: {shares(topology)}")
        peak = max(sum(server.peaks()) for server in topology.servers.values())
    print(f"CPU microseconds a character: {short:.1f} at {SHORT:,}, {long:.1f} at {size:,} ({long / short:.2f} times)")
    sys.exit(long > 1.5 * short or peak >= 3000)


if __name__ == "__main__":
    main()
