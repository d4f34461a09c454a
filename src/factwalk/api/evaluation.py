"""Scoring a schema against a labelled file."""

from collections.abc import Iterable, Iterator
from typing import TypeVar, Unpack

from factwalk.api.engine import Factwalk
from factwalk.api.inputs import Source, documents_of
from factwalk.api.options import Keywords, options_of
from factwalk.core.problem import Failure
from factwalk.core.schema_files import resolve
from factwalk.teach.scoring import Evaluation, labelled, score

Item = TypeVar("Item")


def evaluate(factwalk: Factwalk, documents: Source | Iterable[Source], **keywords: Unpack[Keywords]) -> Evaluation:
    """Extracts labelled documents, stores nothing, and compares. Any failure is raised: it would bend the score."""
    options = options_of(keywords | {"store": False})
    schema = resolve(factwalk.target(options.target))
    truths = labelled(_sound(documents_of(documents)), schema)
    results = _sound(factwalk.run((document for document, _ in truths), options))
    return score(zip(truths, results, strict=True), schema)


def _sound(outcomes: Iterable[Item | Failure]) -> Iterator[Item]:
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            raise outcome.error.exception()
        yield outcome
