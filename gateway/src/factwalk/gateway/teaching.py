"""Teaching a relation, applying a schema to the stored documents, and explaining a fact."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from anyio import to_thread
from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from factwalk.api import Failure
from factwalk.api.inputs import document_of
from factwalk.core.schema import MAX_ITEMS, RelationType, SchemaName
from factwalk.gateway.dependencies import Engine
from factwalk.kb.views import Paging
from factwalk.teach.marking import Offsets
from factwalk.teach.views import MOST_PAIRS, MOST_QUESTIONS, QUESTIONS, Answer, Explanation, KnownPair, Round

router = APIRouter(tags=["teaching"])

Done = TypeVar("Done")
_Offset = Annotated[int, Field(ge=0)]


class Teaching(BaseModel):
    """A relation, and what the user has to say of it."""

    model_config = ConfigDict(extra="forbid")

    schema_name: SchemaName = Field(alias="schema", description="A stored schema. It is made if need be.")
    relation: RelationType = Field(description="Its name, or its fields. Sentences and patterns add to those it has.")
    answers: list[Answer] = Field([], max_length=MAX_ITEMS)
    pairs: list[KnownPair] = Field([], max_length=MOST_PAIRS, description="Subjects and objects known to have it.")
    skipped: list[str] = Field([], max_length=1000, description="Patterns and sentences not to ask about again.")
    size: StrictInt = Field(QUESTIONS, ge=0, le=MOST_QUESTIONS, description="How many questions. 0 only saves.")


class Applying(Paging):
    """A schema, and a page of the stored documents."""

    schema_name: SchemaName = Field(alias="schema")


class Applied(BaseModel):
    """What became of a page."""

    documents: int
    facts: int
    failures: list[Failure]
    total: int = Field(description="How many documents are stored.")
    next: str | None = Field(description="The cursor of the next page; null on the last.")


class Ends(BaseModel):
    """The offsets of a fact's two ends, as its evidence gives them."""

    model_config = ConfigDict(extra="forbid")

    subject_start: _Offset
    subject_end: _Offset
    object_start: _Offset
    object_end: _Offset

    @property
    def spans(self) -> tuple[Offsets, Offsets]:
        """The subject's and the object's."""
        return (self.subject_start, self.subject_end), (self.object_start, self.object_end)


class EndsInDocument(Ends):
    """Two spans of a stored document."""

    document: str


class EndsInText(Ends):
    """Two spans of a sentence."""

    text: str = Field(max_length=20_000)


@router.post("/teach")
async def teach(teaching: Teaching, request: Request, factwalk: Engine) -> Round:
    """Save a relation and answers to a stored schema, and get the next questions about the stored documents."""

    def work() -> Round:
        relation = factwalk.teacher.note(teaching.schema_name, teaching.relation, teaching.answers)
        return factwalk.teacher.ask(relation, teaching.pairs, teaching.skipped, teaching.size)

    return await _among_extractions(request, work)


@router.post("/apply")
async def apply(applying: Applying, request: Request, factwalk: Engine) -> Applied:
    """Read a page of the stored documents in a schema, without parsing them again. Repeat until `next` is null."""

    def work() -> Applied:
        outcomes, cursor = factwalk.teacher.apply_to_page(applying.schema_name, applying)
        return Applied(
            documents=len(outcomes),
            facts=sum(len(outcome.relations) for outcome in outcomes if not isinstance(outcome, Failure)),
            failures=[outcome for outcome in outcomes if isinstance(outcome, Failure)],
            total=factwalk.teacher.corpus.count(),
            next=cursor,
        )

    return await _among_extractions(request, work)


@router.get("/explain")
async def explain(ends: Annotated[EndsInDocument, Query()], request: Request, factwalk: Engine) -> Explanation:
    """The dependency tree behind a piece of evidence, with the walk's weight for each word."""
    return await _among_extractions(request, lambda: factwalk.teacher.explain(ends.document, *ends.spans))


@router.post("/explain")
async def explain_text(ends: EndsInText, request: Request, factwalk: Engine) -> Explanation:
    """The same for a sentence that is not stored."""
    document = document_of({"text": ends.text}, "body")
    if isinstance(document, Failure):
        raise document.error.exception()
    return await _among_extractions(request, lambda: factwalk.teacher.explain_text(document, *ends.spans))


async def _among_extractions(request: Request, work: Callable[[], Done]) -> Done:
    return await to_thread.run_sync(work, limiter=request.app.state.extraction_threads)
