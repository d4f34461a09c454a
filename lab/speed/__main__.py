"""Times factwalk beside stock spaCy and an entailment baseline, and prints the tables of docs/performance.md.

python -m lab.speed --data FOLDER [--parts library server ...] [--pages 100 --book 0 ...]
"""

import argparse
import os
import platform
import re
import sys
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from lab.speed.measuring import PARTS, Benchmark
from lab.speed.report import report
from lab.speed.texts import WEB, workloads

SIZES = {
    "pages": (700, "web pages"),
    "sentences": (400, "single sentences"),
    "lists": (18, "lists of sixty names"),
    "book": (200_000, "characters of the book"),
    "labelled": (24, "KnowledgeNet documents for the entailment baseline"),
    "rounds": (3, "starts to time"),
}


def _options() -> argparse.ArgumentParser:
    parts = "\n".join(f"  {part:12}{getattr(Benchmark, part).__doc__}" for part in PARTS)
    options = argparse.ArgumentParser(
        description=__doc__, epilog=f"parts:\n{parts}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("--data", type=Path, required=True, help="the folder with corpus/ and knowledgenet/")
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help="by default, all")
    for name, (default, meaning) in SIZES.items():
        options.add_argument(f"--{name}", type=int, default=default, metavar="N", help=f"{meaning} ({default:,})")
    return options


def _machine() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor, cores = named[1] if named else platform.machine(), len(os.sched_getaffinity(0))
    return f"{processor}, {cores} of its cores, Python {platform.python_version()}, spaCy {version('spacy')}."


def main(arguments: Sequence[str] | None = None) -> None:
    """Progress goes to standard error. What was measured is printed even if a later part fails."""
    options = _options()
    given = options.parse_args(arguments)
    texts = workloads(given.data, given.pages, given.sentences, given.lists, given.book)
    if WEB not in texts or min(given.labelled, given.rounds) < 1:
        options.error("--pages, --labelled and --rounds take 1 or more.")
    benchmark = Benchmark(given.data, texts, given.labelled, given.rounds)
    try:
        with threadpool_limits(1):
            for part in (part for part in PARTS if part in given.parts):
                start = time.monotonic()
                getattr(benchmark, part)()
                print(f"{part}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    finally:
        print(_machine(), report(benchmark.figures), sep="\n\n")


if __name__ == "__main__":
    main()
