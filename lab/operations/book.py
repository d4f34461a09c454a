"""Compares the cost of a character in a very long document and in ordinary ones, through POST /extract.

python -m lab.operations.book deployed|embedded FILE... [--characters 5000000]
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from factwalk.api import Document
from factwalk.api.inputs import documents_of
from lab.operations.topology import Topology, deployed, embedded

SHORT = 50_000
SAMPLES = 10


def cost(topology: Topology, texts: list[str]) -> tuple[float, dict[str, int]]:
    """CPU microseconds a character over all servers, and the most megabytes that each held meanwhile."""
    servers = {name: server for name, server in topology.servers.items() if name != "postgres"}
    before, peaks = sum(server.cpu_seconds() for server in servers.values()), dict.fromkeys(servers, 0)
    with ThreadPoolExecutor(1) as thread:
        for text in texts:
            answer = thread.submit(topology.client.post, "/extract", json={"text": text})
            while wait([answer], timeout=0.1).not_done:
                peaks = {name: max(peaks[name], round(server.memory())) for name, server in servers.items()}
            answer.result().raise_for_status()
    used = sum(server.cpu_seconds() for server in servers.values()) - before
    return 1e6 * used / sum(map(len, texts)), peaks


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
        short, _ = cost(topology, [book[start : start + SHORT] for start in range(0, size, size // SAMPLES)])
        long, peaks = cost(topology, [book])
    print(f"CPU microseconds a character: {short:.1f} at {SHORT:,}, {long:.1f} at {size:,} ({long / short:.2f} times)")
    print(f"most MB held: {peaks}")
    sys.exit(long > 1.5 * short or max(peaks.values()) >= 3000)


if __name__ == "__main__":
    main()
