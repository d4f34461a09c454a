"""What the stages find in documents, before the knowledge base has seen it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from factwalk.core.assembly import assemble
from factwalk.core.document import Document
from factwalk.core.ids import content_id
from factwalk.core.parse import Parse
from factwalk.core.result import Result
from factwalk.core.stages import Task
from factwalk.kb.enrichment import enrich
from factwalk.kb.views import Extraction
from lab.evaluation.files import read_lines

KEPT = "a folder that keeps what the stages found between runs; empty it when a stage has changed"


def stated(documents: Sequence[Document], task: Task, folder: Path | None = None) -> list[Extraction]:
    """Each document with its parse and its stated relations."""
    path = folder and folder / content_id("s", task.model_dump_json(), *(document.text for document in documents))
    if path and path.exists():
        found = [(Parse.model_validate(parse), Result.model_validate(result)) for parse, result in read_lines(path)]
    else:
        found = list(_read(documents, task))
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"[{p.model_dump_json()},{r.model_dump_json()}]\n" for p, r in found), "utf-8")
    return [Extraction(document, *pair, task, "lab") for document, pair in zip(documents, found, strict=True)]


def enriched(extractions: list[Extraction]) -> list[Extraction]:
    """The same, with links and inferences added in place."""
    for document, parse, result, task, _ in extractions:
        enrich(document, parse, result, task)
    return extractions


def _read(documents: Sequence[Document], task: Task) -> Iterator[tuple[Parse, Result]]:
    from factwalk.extractor import Extractor
    from factwalk.grounder import Grounder
    from factwalk.parser import Parser

    extractor, grounder = Extractor(), Grounder()
    for parse in Parser().parse(list(documents)):
        facts = grounder.ground(parse.sentences, extractor.extract(parse.sentences, task), task)
        yield parse, assemble(parse, facts, task)
