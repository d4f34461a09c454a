"""The bodies that carry documents: JSON, a raw file, or uploaded files."""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, ValidationError
from starlette.datastructures import UploadFile

from factwalk.api.inputs import JSON, Origin, document_of, load_json, media_type_of, read_stream
from factwalk.api.options import Options
from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, BadSchemaError, TooLargeError, UnsupportedFormatError
from factwalk.core.problem import Failure, faults_of

OPTION_NAMES = frozenset(field.alias or name for name, field in Options.model_fields.items())
FILE_FIELDS = ("id", "date")

Items = Iterable[Document | Failure]


class OneDocument(Options, Document):
    """One document, and how to extract from it."""


class Batch(Options):
    """Several documents, and how to extract from them."""

    documents: list[Document] = Field(max_length=limits.REQUEST_DOCUMENTS)


class Submission(NamedTuple):
    """A request, read."""

    items: list[Document | Failure]
    options: Options
    is_batch: bool
    """In a batch a failure stands among the results. Otherwise it is the answer."""


async def submission_of(request: Request) -> Submission:
    """Reads the body by its media type. Options may also be given in the query, or as fields of a form."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    query = dict(request.query_params)
    if media_type == "multipart/form-data":
        async with request.form(max_files=limits.REQUEST_DOCUMENTS) as form:
            files = [(file, await file.read()) for _, file in form.multi_items() if isinstance(file, UploadFile)]
            fields = {name: value for name, value in form.items() if isinstance(value, str)}
        return await run_in_threadpool(_uploaded, files, query | fields)
    if media_type in ("", "application/x-www-form-urlencoded"):
        raise UnsupportedFormatError("Set Content-Type to application/json, text/plain or application/jsonl.")
    body = await request.body()
    if media_type == JSON:
        return await run_in_threadpool(_json, body, query)
    return await run_in_threadpool(_raw, body, media_type, query)


def _json(body: bytes, query: dict[str, Any]) -> Submission:
    """Documents are checked one by one, and not as the models above, so that a bad one fails alone."""
    content = load_json(body)
    if not isinstance(content, dict):
        raise BadInputError('The body must be {"text": ...} or {"documents": [...]}.')
    if "documents" not in content:
        options = {name: content.pop(name) for name in OPTION_NAMES & set(content)}
        return Submission([document_of(content, "body")], _options(query | options), is_batch=False)
    records = content.pop("documents")
    if not isinstance(records, list):
        raise BadInputError("documents: it must be a list.")
    options_given = _options(query | content)
    items = (document_of(record, f"documents[{index}]") for index, record in enumerate(records))
    return Submission(_bounded(items), options_given, is_batch=True)


def _raw(body: bytes, media_type: str, query: dict[str, Any]) -> Submission:
    fields, options = _split(query)
    items = _bounded(_read(body, media_type, Origin("body", fields)))
    return Submission(items, options, is_batch=len(items) != 1)


def _uploaded(files: list[tuple[UploadFile, bytes]], parameters: dict[str, Any]) -> Submission:
    """A file's name is not its id: the next caller's notes.txt would replace this one's."""
    fields, options = _split(parameters)
    if not files:
        raise BadInputError("The form holds no file. Attach one, as in: curl -F file=@notes.txt")
    if len(files) > 1 and "id" in fields:
        raise BadInputError("id: it names one document, and the form holds several files.")

    def read() -> Iterator[Document | Failure]:
        for file, data in files:
            name = file.filename or "file"
            yield from _read(data, media_type_of(name), Origin(name, fields | {"metadata": {"file": name}}))

    items = _bounded(read())
    return Submission(items, options, is_batch=len(items) != 1)


def _read(data: bytes, media_type: str | None, origin: Origin) -> Items:
    return read_stream(io.BufferedReader(io.BytesIO(data)), media_type, origin)


def _split(parameters: dict[str, Any]) -> tuple[dict[str, object], Options]:
    fields = {name: parameters.pop(name) for name in FILE_FIELDS if name in parameters}
    return fields, _options(parameters)


def _options(given: Mapping[str, object]) -> Options:
    try:
        return Options.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        kind = BadSchemaError if error.errors()[0]["loc"][:1] == ("schema",) else BadInputError
        raise kind(faults_of(error)) from None


def _bounded(items: Items) -> list[Document | Failure]:
    listed = list(islice(items, limits.REQUEST_DOCUMENTS + 1))
    if len(listed) > limits.REQUEST_DOCUMENTS:
        raise TooLargeError(f"There are over {limits.REQUEST_DOCUMENTS:,} documents. Send them in several requests.")
    return listed
