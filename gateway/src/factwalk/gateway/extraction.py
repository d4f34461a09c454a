"""POST /extract."""

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from factwalk.api import Factwalk, Failure, Result
from factwalk.api.inputs import JSON
from factwalk.gateway.dependencies import Engine
from factwalk.gateway.submissions import Submission, submission_of
from factwalk.serving.metrics import DOCUMENTS

router = APIRouter(tags=["extraction"])


class Extracted(BaseModel):
    """What became of each document."""

    documents: list[Result | Failure] = Field(description="In the order sent. One that failed has an `error`.")


@router.post("/extract", response_model=Extracted)
async def extract(request: Request, factwalk: Engine) -> Response:
    """The facts that documents state. They are stored unless `store` is false, and an id sent again is replaced.

    In a batch, a bad document fails alone. With a raw or uploaded file, options go in the query.
    """
    submission = await submission_of(request)
    answer = await to_thread.run_sync(_answer, factwalk, submission, limiter=request.app.state.extraction_threads)
    return Response(answer, media_type=JSON)


def _answer(factwalk: Factwalk, submission: Submission) -> bytes:
    outcomes = list(factwalk.run(submission.items, submission.options))
    for outcome in outcomes:
        DOCUMENTS.labels("failed" if isinstance(outcome, Failure) else "done").inc()
    if not submission.is_batch and isinstance(outcomes[0], Failure):
        raise outcomes[0].error.exception()
    return to_json(Extracted(documents=outcomes))
