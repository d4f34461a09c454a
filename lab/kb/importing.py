"""Times `kb import` on a generated reference KB, and a document's links to it.

python -m lab.kb.importing [--entries 1000000]
"""

import argparse
import csv
import random
import resource
import tempfile
import time
from pathlib import Path

from factwalk.kb.store import KnowledgeBase
from lab.kb.scale import someone
from lab.kb.synthetic import extraction

TRIALS = 200


def write(path: Path, entries: int) -> None:
    """People and companies, each with an alias and a description."""
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "name", "aliases", "type", "description"])
        for number in range(entries):
            name, alias = (someone(kind, number)[2:] for kind in "PO")
            table.writerow(
                [number, name, alias, *(("person", "cellist") if number % 2 else ("company", "drone maker"))]
            )


def main() -> None:
    """Prints CPU times and the peak of memory."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--entries", type=int, default=1_000_000)
    entries = options.parse_args().entries
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        write(path := Path(folder, "reference.csv"), entries)
        start = time.process_time()
        kb.import_reference(path)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{entries:,} entries in {time.process_time() - start:.0f} s, within {peak} MB")
        chosen = random.Random(0).sample(range(1, entries, 2), TRIALS)
        documents = [extraction(str(number), [someone("P", number)]) for number in chosen]
        start = time.process_time()
        kb.with_known_names([each.document for each in documents])
        kb.link(documents)
        each_ms = 1000 * (time.process_time() - start) / TRIALS
        right = sum(each.result.entities[0].links[:1] == [each.document.id] for each in documents)
        print(f"{right} of {TRIALS} people linked to their entries, in {each_ms:.2f} ms each")


if __name__ == "__main__":
    main()
