"""How much storing adds to the time of extraction.

python -m lab.kb.storing --data FOLDER [--rounds 2]

Runs `factwalk extract` on the web pages without and with `--db`, in turns. Times are the CPU time of the command and
its workers, start included.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def seconds(*arguments: object) -> float:
    """The CPU time of one command."""
    before = os.times()
    command = [sys.executable, "-m", "factwalk.cli", "extract", "--format", "jsonl", *map(str, arguments)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    """Prints each round."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--rounds", type=int, default=2)
    given = options.parse_args()
    pages = given.data / "corpus/web.jsonl"
    for _ in range(given.rounds):
        with tempfile.TemporaryDirectory() as folder:
            alone, stored = seconds(pages), seconds(pages, "--db", Path(folder, "kb.db"))
        print(f"Without a store {alone:.1f} s, with one {stored:.1f} s: storing adds {stored / alone - 1:.0%}")


if __name__ == "__main__":
    main()
