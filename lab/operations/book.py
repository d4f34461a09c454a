"""Compares the cost of a character in a very long document and in ordinary ones, through POST /extract.

python -m lab.operations.book deployed|embedded FILE... [--characters 5000000]
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from factwalk.api import Document
from factwalk.api.inputs import documents_of
from lab.operations.topology import Topology, deployed, embedded

SHORT = 50_000
SAMPLES = 10
WATCH_SECONDS = 0.1


class Use(NamedTuple):
    """What some texts took."""

    microseconds: float
    """Of CPU time a character, over all servers but the store."""
    megabytes: dict[str, int]
    """The most that each server's processes held at one time, which is what its container must allow."""


def use_of(topology: Topology, texts: list[str]) -> Use:
    """Sends them one by one, and watches the servers meanwhile."""
    servers = {name: server for name, server in topology.servers.items() if name != "postgres"}
    before, peaks = sum(server.cpu_seconds() for server in servers.values()), dict.fromkeys(servers, 0)
    with ThreadPoolExecutor(1) as caller:
        for text in texts:
            answer = caller.submit(topology.client.post, "/extract", json={"text": text}, timeout=None)
            while not answer.done():
                peaks = {name: max(peaks[name], round(server.memory())) for name, server in servers.items()}
                time.sleep(WATCH_SECONDS)
            answer.result().raise_for_status()
    seconds = sum(server.cpu_seconds() for server in servers.values()) - before
    return Use(1e6 * seconds / sum(map(len, texts)), peaks)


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
        use_of(topology, [book[-5000:]])
        short = use_of(topology, [book[start : start + SHORT] for start in range(0, size, size // SAMPLES)])
        print(f"{SHORT:,} characters: {short.microseconds:.1f} CPU µs each, MB {short.megabytes}", flush=True)
        long = use_of(topology, [book])
    ratio = long.microseconds / short.microseconds
    print(f"{size:,} characters: {long.microseconds:.1f} CPU µs each ({ratio:.2f} times), MB {long.megabytes}")
    sys.exit(ratio > 1.5 or max(long.megabytes.values()) >= 3000)


if __name__ == "__main__":
    main()
