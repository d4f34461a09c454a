"""Facts as rows, as a pandas DataFrame and as a networkx graph."""

import importlib
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from factwalk.core.errors import UnavailableError
from factwalk.core.problem import Failure
from factwalk.core.result import Argument, Relation, Result
from factwalk.kb.views import CombinedRelation

if TYPE_CHECKING:
    import networkx
    import pandas

Facts = Result | Iterable[Result | Failure | CombinedRelation]
"""One result, what `stream` gives, or what `relations` gives."""


class Row(NamedTuple):
    """A fact, with its first sentence."""

    document: str | None
    id: str
    kind: str
    subject: str
    subject_type: str
    relation: str
    object: str
    object_type: str
    value: str | None
    confidence: float
    qualifiers: str
    evidence: str | None
    start: int | None
    end: int | None
    page: int | None


def row_of(fact: Relation | CombinedRelation, kind: str, document: str | None) -> Row:
    """A fact as a row."""
    ends = fact.subject.name, fact.subject.type, fact.relation, fact.object.name, fact.object.type, fact.object.value
    evidence = next(((e.text, e.start, e.end, e.page) for e in fact.evidence), (None, None, None, None))
    return Row(document, fact.id, kind, *ends, fact.confidence, fact.qualifiers.in_words(), *evidence)


def to_frame(facts: Facts, *, open_relations: bool = False) -> "pandas.DataFrame":
    """One row for each fact, with the columns of `--format csv`. A document that failed gives a warning."""
    rows = [row for row, _ in _each(facts, open_relations)]
    frame: pandas.DataFrame = _library("pandas").DataFrame(rows, columns=Row._fields)
    return frame.astype({"confidence": float} | dict.fromkeys(("start", "end", "page"), "Int64"))


def to_graph(facts: Facts, *, open_relations: bool = False) -> "networkx.MultiDiGraph[str]":
    """A node for each entity or literal, under its id, and an edge for each fact.

    An entity of a result is one document's own. Those of `relations` are each one entity across all documents.
    """
    graph: networkx.MultiDiGraph[str] = _library("networkx").MultiDiGraph()
    for row, fact in _each(facts, open_relations):
        for end in (fact.subject, fact.object):
            graph.add_node(_node(end), label=end.name, **end.model_dump(exclude={"id"}))
        told = {name: getattr(row, name) for name in ("relation", "confidence", "kind", "document", "evidence", "page")}
        told = {name: value for name, value in told.items() if value is not None} | fact.qualifiers.model_dump()
        graph.add_edge(_node(fact.subject), _node(fact.object), fact.id, label=fact.relation, **told)
    return graph


def _each(facts: Facts, open_relations: bool) -> Iterator[tuple[Row, Relation | CombinedRelation]]:
    """What a text does not assert is no fact, and is left out."""
    kinds = {"stated", "inferred", "open"} if open_relations else {"stated", "inferred"}
    for item in [facts] if isinstance(facts, Result) else facts:
        if isinstance(item, Failure):
            warnings.warn(f"A document failed: {item.error.detail}", stacklevel=3)
        elif isinstance(item, Result):
            yield from ((row_of(fact, kind, item.id), fact) for kind, fact in item.facts() if kind in kinds)
        else:
            document = next((evidence.document for evidence in item.evidence), None)
            yield row_of(item, "inferred" if item.inferred else "stated", document), item


def _node(end: Argument) -> str:
    return end.id or f"{end.type}:{end.value or end.name}"


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise UnavailableError(f"This needs {name}. Run: pip install {name}") from None
