"""Times rounds on 10,000 stored documents beside extracting 100: `python -m lab.teaching.speed`."""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from factwalk.api import Factwalk
from factwalk.core.document import Document
from factwalk.core.schema import RelationType
from factwalk.core.stages import Task
from factwalk.kb import ledger
from factwalk.teach.answers import taught
from factwalk.teach.views import Answer
from lab.evaluation.files import read_lines

STORED, EXTRACTED, DIFFERENT, ROUNDS = 10_000, 100, 400, 5
RELATION = RelationType(
    name="moved to",
    description="The subject went to live in the object place.",
    examples=[
        "In 1952 [Ann Lee](subject) moved to [Lisbon](object).",
        "[Okafor](subject) emigrated to [Canada](object) with his parents.",
        "After the war [she](subject) settled in [Perth](object).",
    ],
)


def seconds(work: Callable[[], object]) -> tuple[float, object]:
    """The processor's time, and what the work gave."""
    start = time.process_time()
    done = work()
    return time.process_time() - start, done


def fill(factwalk: Factwalk, texts: list[str]) -> None:
    """Stores the texts again and again under new ids. Teaching reads no facts, so none are combined."""
    extractions = factwalk.extractions([Document(text=text) for text in texts], Task(target="business"))
    with factwalk.kb.database.writing() as tx:
        for number, (_, row, result, task) in zip(range(STORED), cycle(map(ledger.packed, extractions))):
            key = str(number)
            extraction = extractions[number % len(extractions)]
            ledger.record(tx, [ledger.Packed(extraction, (key, *row[1:]), (key, *result[1:]), task)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    texts = [row["text"] for row in read_lines(parser.parse_args().data / "corpus/web.jsonl")]
    with tempfile.TemporaryDirectory() as scratch, Factwalk(Path(scratch, "store.db")) as factwalk:
        fill(factwalk, texts[:DIFFERENT])
        list(factwalk.stream(texts[:5], store=False))
        budget, _ = seconds(lambda: list(factwalk.stream(texts[DIFFERENT : DIFFERENT + EXTRACTED], store=False)))
        print(f"extracting {EXTRACTED} documents: {budget:.2f} s")
        relation = RELATION
        for number in range(1, ROUNDS + 1):
            spent, asked = seconds(lambda now=relation: factwalk.teacher.ask(now))
            print(f"round {number} on {factwalk.teacher.corpus.count():,}: {spent:.2f} s, {spent / budget:.2f} of that")
            answers = [
                Answer(pattern=each.pattern, examples=each.examples, accepted=" moved " in each.examples[0])
                for each in asked.questions
            ]
            (relation,) = taught(None, "lab", relation, answers).relations


if __name__ == "__main__":
    main()
