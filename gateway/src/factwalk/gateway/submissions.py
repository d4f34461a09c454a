"""The bodies that carry documents: JSON, a raw file, or uploaded files."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager
from functools import partial
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from anyio import to_thread
from fastapi import Request
from pydantic import Field, ValidationError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartParser

from factwalk.api.inputs import JSON, Origin, directions_of, document_of, load_json, media_type_of, read_stream
from factwalk.api.options import Options
from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, BadSchemaError, TooLargeError, UnsupportedFormatError
from factwalk.core.problem import Failure, faults_of

OPTION_NAMES = frozenset(field.alias or name for name, field in Options.model_fields.items())
FILE_FIELDS = ("id", "date")
LENGTHS = "lengths"
"""The part of a form that holds TAC's character counts."""
MultiPartParser.spool_max_size = IN_MEMORY = 2**17
"""A larger file waits on disk."""

Items = Iterable[Document | Failure]


class OneDocument(Options, Document):
    """One document, and how to extract from it."""


class Batch(Options):
    """Several documents, and how to extract from them."""

    documents: list[Document] = Field(max_length=limits.REQUEST_DOCUMENTS)


class Submission(NamedTuple):
    """A request, read."""

    items: Items
    """Read as they are asked for, so that a job may be far larger than memory."""
    options: Options
    is_batch: bool
    """In a batch a failure stands among the results. Otherwise it is the answer."""


async def submission_of(request: Request) -> Submission:
    """A request with all its documents read."""
    async with received(request) as read:
        submission = await to_thread.run_sync(lambda: _bounded(read()), limiter=request.app.state.reading_threads)
    request.state.hold(sum(len(item.text) for item in submission.items if isinstance(item, Document)))
    return submission


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[Callable[[], Submission]]:
    """Takes the body in, and gives the function that reads it by its media type: call that in a thread.

    Options may also be given in the query, or as fields of a form.
    """
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    query = dict(request.query_params)
    if media_type in ("", "application/x-www-form-urlencoded"):
        raise UnsupportedFormatError("Set Content-Type to the body's own, such as application/json or application/pdf.")
    if media_type == "multipart/form-data":
        async with request.form(max_files=limits.REQUEST_DOCUMENTS, max_fields=20) as form:
            files = [(name, file) for name, file in form.multi_items() if isinstance(file, UploadFile)]
            fields = {name: value for name, value in form.items() if isinstance(value, str)}
            yield partial(_uploaded, files, query | fields)
        return
    with SpooledTemporaryFile(IN_MEMORY) as spool:
        body = UploadFile(spool, size=0)  # type: ignore[arg-type]
        _check_json(media_type, int(request.headers.get("content-length", 0)))
        async with aclosing(request.stream()) as chunks:
            async for chunk in chunks:
                await body.write(chunk)
                _check_json(media_type, body.size or 0)
        await body.seek(0)
        yield (lambda: _json(spool.read(), query)) if media_type == JSON else partial(_raw, body, media_type, query)


def _check_json(media_type: str, size: int) -> None:
    if media_type == JSON and size > limits.PIECE_BYTES:
        raise TooLargeError(f"The JSON is over {limits.PIECE_BYTES // 2**20} MiB. Send it as JSON Lines.")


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
    return Submission(items, options_given, is_batch=True)


def _raw(body: UploadFile, media_type: str, query: dict[str, Any]) -> Submission:
    origin, options = _split(query)
    return _of_files(read_stream(body.file, media_type, origin), options)


def _uploaded(parts: list[tuple[str, UploadFile]], parameters: dict[str, Any]) -> Submission:
    """A file's name is not its id: the next caller's notes.txt would replace this one's."""
    files = [file for name, file in parts if name != LENGTHS]
    lengths = next((file.file.read(limits.PIECE_BYTES) for name, file in parts if name == LENGTHS), None)
    origin, options = _split(parameters, lengths)
    if not files:
        raise BadInputError("The form holds no file. Attach one, as in: curl -F file=@notes.txt")
    if len(files) > 1 and "id" in origin.fields:
        raise BadInputError("id: it names one document, and the form holds several files.")

    def read(file: UploadFile) -> Items:
        name = file.filename or "file"
        named = Origin(name, {**origin.fields, "metadata": {"file": name}}, origin.directions)
        return read_stream(file.file, media_type_of(name), named)

    return _of_files(chain.from_iterable(map(read, files)), options)


def _of_files(items: Iterator[Document | Failure], options: Options) -> Submission:
    head = list(islice(items, 2))
    return Submission(chain(head, items), options, is_batch=len(head) != 1)


def _split(parameters: dict[str, Any], lengths: bytes | None = None) -> tuple[Origin, Options]:
    """What the parameters say of the files, and what of extraction."""
    fields = {name: parameters.pop(name) for name in FILE_FIELDS if name in parameters}
    directions = directions_of(parameters.pop("input_format", None), parameters.pop("text_column", None), lengths)
    return Origin("body", fields, directions), _options(parameters)


def _options(given: Mapping[str, object]) -> Options:
    try:
        return Options.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        kind = BadSchemaError if error.errors()[0]["loc"][:1] == ("schema",) else BadInputError
        raise kind(faults_of(error)) from None


def _bounded(submission: Submission) -> Submission:
    """A small body may unpack to far more than a large one holds."""
    listed: list[Document | Failure] = []
    size = 0
    for item in submission.items:
        listed.append(item)
        size += len(item.text) if isinstance(item, Document) else 0
        if len(listed) > limits.REQUEST_DOCUMENTS:
            raise TooLargeError(f"There are over {limits.REQUEST_DOCUMENTS:,} documents. Send them to /jobs.")
        if size > limits.PIECE_BYTES:
            raise TooLargeError(f"The documents hold over {limits.PIECE_BYTES:,} characters. Send them to /jobs.")
    return submission._replace(items=listed)
