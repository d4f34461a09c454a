"""Times the pipeline beside stock spaCy, on one core and the same documents, and prints each stage's share.

python -m lab.speed.pipeline --data FOLDER [--documents N] [--method paper] [--schema NAME]
"""

import argparse
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from threadpoolctl import threadpool_limits

from factwalk.api import Document, Factwalk, Failure
from factwalk.api.inputs import documents_of
from factwalk.core.spacy_model import model_path
from factwalk.extractor import Extractor
from factwalk.grounder import Grounder
from factwalk.parser import Parser

BATCH_SIZES = (8, 32, 128)
WARM_UP = 10


class Timed:
    """A stage that adds up the CPU time of its calls."""

    def __init__(self, stage: object) -> None:
        self.stage, self.seconds = stage, 0.0

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            start = time.process_time()
            answer = getattr(self.stage, name)(*arguments)
            self.seconds += time.process_time() - start
            return answer

        return call


def time_stock(documents: list[Document]) -> tuple[int, float]:
    """The count of spaCy's tokens, and the seconds that the whole model takes at its best batch size."""
    nlp, texts = spacy.load(model_path()), [document.text for document in documents]

    def timed(sample: list[str], size: int) -> tuple[int, float]:
        start = time.process_time()
        tokens = sum(map(len, nlp.pipe(sample, batch_size=size)))
        return tokens, time.process_time() - start

    trial = texts[: max(BATCH_SIZES)]
    timed(trial, BATCH_SIZES[0])
    return timed(texts, min(BATCH_SIZES, key=lambda size: timed(trial, size)[1]))


def time_factwalk(documents: list[Document], **options: Any) -> dict[str, float]:
    """The seconds of each stage, and of all else between the text and the result."""
    stages = {"parser": Timed(Parser()), "extractor": Timed(Extractor()), "grounder": Timed(Grounder())}
    with Factwalk(**stages) as factwalk:
        list(factwalk.stream(documents[:WARM_UP], **options))
        for stage in stages.values():
            stage.seconds = 0
        start = time.process_time()
        for outcome in factwalk.stream(documents, **options):
            if isinstance(outcome, Failure):
                raise outcome.error.exception()
        total = time.process_time() - start
    seconds = {name: stage.seconds for name, stage in stages.items()}
    return seconds | {"linking, inference and the rest": total - sum(seconds.values())}


def main() -> None:
    """Prints a Markdown table. Both sides are divided by the same count of tokens."""
    command = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    command.add_argument("--data", type=Path, required=True, help="the folder that holds corpus/web.jsonl")
    command.add_argument("--documents", type=int, help="only the first so many")
    command.add_argument("--method", default="default")
    command.add_argument("--schema", default="dbpedia")
    arguments = command.parse_args()
    documents = list(islice(documents_of(arguments.data / "corpus" / "web.jsonl"), arguments.documents))
    if failure := next((item for item in documents if isinstance(item, Failure)), None):
        command.error(failure.error.detail)
    with threadpool_limits(1):
        stages = time_factwalk(documents, method=arguments.method, schema=arguments.schema)
        tokens, stock = time_stock(documents)
    total = sum(stages.values())
    print(f"{len(documents):,} documents, {tokens:,} tokens\n\n| | µs a token | Share |\n|---|---|---|")
    for name, seconds in (stages | {"factwalk": total}).items():
        print(f"| {name} | {seconds / tokens * 1e6:.1f} | {seconds / total:.0%} |")
    print(f"| stock spaCy | {stock / tokens * 1e6:.1f} | |")
    print(f"\n{tokens / total:,.0f} tokens a second: {stock / total:.2f} times stock spaCy's speed")


if __name__ == "__main__":
    main()
