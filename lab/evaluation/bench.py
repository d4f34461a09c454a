"""The pipeline under test, in this process, and the options that every measure takes."""

import argparse
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from factwalk.api import Factwalk
from factwalk.core import stages
from factwalk.core.document import Document
from factwalk.core.kinds import Method
from factwalk.core.problem import Failure
from factwalk.core.result import Relation, Result
from factwalk.core.schema import Schema
from lab.evaluation.parses import CachedParser

Item = TypeVar("Item")


class Bench:
    """Extracts as the command line does. A stage that is not given is the built-in one."""

    def __init__(
        self,
        method: Method = "default",
        *,
        grounder: stages.Grounder | None = None,
        extractor: stages.Extractor | None = None,
        parser: stages.Parser | None = None,
        parses: Path | None = None,
        min_confidence: float | None = None,
        limit: int | None = None,
    ) -> None:
        from factwalk.extractor import Extractor
        from factwalk.grounder import Grounder
        from factwalk.parser import Parser

        self._stages = {
            "parser": CachedParser(parses, parser) if parses else parser or Parser(),
            "extractor": extractor or Extractor(),
            "grounder": grounder or Grounder(),
        }
        self._options = {"method": method, "min_confidence": min_confidence}
        self._limit = limit

    def sample(self, items: Sequence[Item]) -> list[Item]:
        """All the items, or under a limit always the same random few."""
        chosen = random.Random(0).sample(range(len(items)), len(items))[: self._limit]
        return [items[index] for index in sorted(chosen)]

    def extract(self, documents: Sequence[Document], schema: str | Schema = "dbpedia") -> list[Result]:
        """One result for each document."""
        with Factwalk(**self._stages) as factwalk:
            return self._results(factwalk, documents, schema)

    def gather(self, documents: Sequence[Document], schema: str | Schema = "dbpedia") -> list[Relation]:
        """The combined relations of a new knowledge base that holds just these documents."""
        from factwalk.kb.store import KnowledgeBase

        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "kb.db"))
            with Factwalk(path, **self._stages) as factwalk:
                self._results(factwalk, documents, schema)
            with KnowledgeBase(path) as kb:
                return [Relation.model_validate_json(line) for line in b"".join(kb.export("jsonl")).splitlines()]

    def _results(self, factwalk: Factwalk, documents: Sequence[Document], schema: str | Schema) -> list[Result]:
        results = list(factwalk.stream(documents, schema=schema, **self._options))
        for result in results:
            if isinstance(result, Failure):
                raise result.error.exception()
        return results


def options(description: str | None, *, data: bool = True) -> argparse.ArgumentParser:
    """The command line that the measures share."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=data, help="the folder of data sets")
    parser.add_argument("--method", choices=get_args(Method), default="default")
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--limit", type=int, help="score a fixed random sample of this many")
    parser.add_argument("--parses", type=Path, help="a file that keeps parses between runs")
    parser.add_argument("--errors", action="store_true", help="print each mistake")
    return parser


def bench_for(arguments: argparse.Namespace, **given: Any) -> Bench:
    """The bench that a command line asks for."""
    chosen = {name: getattr(arguments, name) for name in ("method", "parses", "min_confidence", "limit")}
    return Bench(**chosen | given)
