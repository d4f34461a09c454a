"""The spaCy component: a `Doc`'s text and entities in, its relations out."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import tee
from typing import Any

from spacy.tokens import Doc, Span

from factwalk.api import Factwalk, Failure, Reader, RemoteFactwalk, Result
from factwalk.api.inputs import documents_of
from factwalk.api.options import options_of
from factwalk.core.kinds import type_named

_KEY = "factwalk"
"""The result is kept in `user_data` as JSON, which `to_bytes`, `DocBin` and `n_process` can all carry."""


class FactwalkPipe:
    """Fills `doc._.relations`, and `doc._.factwalk` with the whole result. It parses the text for itself."""

    def __init__(self, options: Any, url: str | None) -> None:
        self._options, self._url = options_of(options | {"store": False}), url
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Batches are cut by their characters, whatever `batch_size` is."""
        register_extensions()  # A spawned process gets this object, and not the extensions.
        sent, waiting = tee(docs)
        outcomes = _reader(self._url, os.getpid()).run(documents_of(map(_fields, sent)), self._options)
        for outcome, doc in zip(outcomes, waiting, strict=True):
            if isinstance(outcome, Failure):
                raise outcome.error.exception()
            doc.user_data[_KEY] = outcome.model_dump_json()
            yield doc


def register_extensions() -> None:
    """A process that only loads saved `Doc`s calls this itself."""
    Doc.set_extension("factwalk", getter=_result, force=True)
    Doc.set_extension("relations", getter=lambda doc: (result := _result(doc)) and result.relations, force=True)


def _result(doc: Doc) -> Result | None:
    return Result.model_validate_json(doc.user_data[_KEY]) if _KEY in doc.user_data else None


def _fields(doc: Doc) -> dict[str, Any]:
    """An entity ruler's id says which mentions are one entity, and a linker's which entity that is."""
    mentions = [
        {
            "start": _name_in(entity).start_char,
            "end": _name_in(entity).end_char,
            "type": type_named(entity.label_),
            "id": entity.id_ or entity[0].ent_id_ or None,
            "link": None if entity.kb_id_ in ("", "NIL") else entity.kb_id_,
        }
        for entity in doc.ents
        if entity.text.strip()
    ]
    return {"text": doc.text, "date": doc.user_data.get("date"), "mentions": mentions}


def _name_in(entity: Span) -> Span:
    """spaCy's models count an article and a possessive as part of a name."""
    name = entity[entity[0].text == "the" : len(entity) - (entity[-1].text in ("'s", "’s"))]
    return name if name.text.strip() else entity


@cache
def _reader(url: str | None, process: int) -> Reader:
    """One for each process, so that components share the models and can themselves be pickled."""
    return RemoteFactwalk(url, key=os.environ.get("FACTWALK_API_KEY")) if url else Factwalk()
