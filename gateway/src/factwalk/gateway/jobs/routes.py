"""Sending, following and cancelling jobs."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Request, Response

from factwalk.api import Factwalk, Failure
from factwalk.api.runner import Item, batched
from factwalk.gateway.dependencies import Engine, PageWanted, Store
from factwalk.gateway.jobs.queue import Queue
from factwalk.gateway.submissions import Submission, received
from factwalk.kb.job_views import Job, JobDetail, OutcomeQuery
from factwalk.kb.jobs import Jobs
from factwalk.kb.views import Page
from factwalk.serving.caller import current_caller
from factwalk.serving.logs import note

router = APIRouter(tags=["jobs"])


async def _jobs(store: Store) -> Jobs:
    return Jobs(store.database)


StoredJobs = Annotated[Jobs, Depends(_jobs)]


@router.post("/jobs", status_code=202)
async def submit_job(request: Request, response: Response, factwalk: Engine, jobs: StoredJobs) -> Job:
    """Takes the bodies that `/extract` takes, and far larger ones. It answers once every document is safely stored."""
    await to_thread.run_sync(jobs.require_room)
    state = request.app.state
    async with received(request) as read:
        job = await to_thread.run_sync(
            lambda: _submit(read(), factwalk, jobs, state.queue), limiter=state.upload_threads
        )
    note("job accepted", job=job.id, documents=job.total)
    response.headers["location"] = f"/jobs/{job.id}"
    return job


def _submit(submission: Submission, factwalk: Factwalk, jobs: Jobs, queue: Queue) -> Job:
    task, items = factwalk.task(submission.options), submission.items
    if not submission.is_batch and isinstance((items := list(items))[0], Failure):
        raise items[0].error.exception()
    return jobs.submit(_while_wanted(batched(items)), task, submission.options.store, queue.enqueue)


def _while_wanted(parts: Iterable[list[Item]]) -> Iterator[list[Item]]:
    """A caller who has gone will never learn the job's id, and will send it again."""
    for part in parts:
        current_caller().require()
        yield part


@router.get("/jobs")
def list_jobs(paging: PageWanted, jobs: StoredJobs) -> Page[Job]:
    """The jobs, the oldest first."""
    return jobs.page(paging)


@router.get("/jobs/{id}")
def get_job(id: str, query: Annotated[OutcomeQuery, Query()], jobs: StoredJobs) -> JobDetail:
    """A job's progress, and a page of its documents' outcomes."""
    return jobs.detail(id, query)


@router.post("/jobs/{id}/cancel")
def cancel_job(id: str, jobs: StoredJobs) -> Job:
    """Stop a job. Once this has answered, no more of its documents are stored. Those that were stay."""
    return jobs.cancel(id)


@router.delete("/jobs/{id}", status_code=204)
def delete_job(id: str, jobs: StoredJobs) -> None:
    """Cancel a job and forget it. What it stored in the knowledge base stays."""
    jobs.forget(id)
