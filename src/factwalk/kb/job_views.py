"""A job as its owner sees it."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from factwalk.core.problem import Problem
from factwalk.core.result import Result
from factwalk.kb.views import Paging

OutcomeStatus = Literal["waiting", "done", "failed", "cancelled"]


class Job(BaseModel):
    """Documents that were accepted together, and how far they are."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str
    status: Literal["queued", "running", "done", "cancelled"] = Field(description="`done` even if documents failed.")
    schema_name: str = Field(alias="schema")
    created: datetime.datetime
    total: int
    done: int
    failed: int
    waiting: int


class Outcome(BaseModel):
    """What has become of one document of a job."""

    position: int = Field(description="Its place in the upload, from 0.")
    id: str | None = Field(description="Null if not even that could be read.")
    status: OutcomeStatus
    error: Problem | None = Field(default=None, exclude_if=lambda error: error is None)
    result: Result | None = Field(
        default=None,
        exclude_if=lambda result: result is None,
        description="Only with `store: false` or `unasserted: true`. Otherwise it is at /documents/{id}.",
    )


class JobDetail(Job):
    """A job with a page of its documents, in the order sent."""

    documents: list[Outcome]
    next: str | None = Field(description="The cursor of the next page; null on the last.")


class OutcomeQuery(Paging):
    """A page of a job's documents."""

    status: OutcomeStatus | None = None
