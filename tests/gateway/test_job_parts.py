"""Several workers on one store, each with connections of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from factwalk.api import Document, Factwalk
from factwalk.core.stages import Task
from factwalk.gateway.jobs.queue import queue_of
from factwalk.kb.job_parts import Part, PartId
from factwalk.kb.job_views import OutcomeQuery
from factwalk.kb.jobs import Jobs
from factwalk.kb.views import EntityQuery


@pytest.fixture(params=["sqlite", "postgresql"])
def workers(request, stages, tmp_path):
    """They start together on an empty store, so both try to set it up."""
    db = tmp_path / "shared.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")

    def start(_):
        factwalk = stack.enter_context(Factwalk(db, **stages))
        queue_of(factwalk)
        return factwalk

    with ExitStack() as stack, ThreadPoolExecutor(2) as threads:
        yield list(threads.map(start, range(2)))


def submit(factwalk, *documents, schema="dbpedia"):
    parts = [[Document(id=name, text=text)] for name, text in documents]
    return Jobs(factwalk.kb.database).submit(parts, Task(target=schema), True, lambda *_: None).id


def prepared(factwalk, job, first):
    """Extracts a part, and gives the function that stores it."""
    part = Part.find(factwalk.kb.database, PartId(job, first))
    attempt = part.begin()
    extractions = factwalk.extractions(attempt.documents, part.task)
    return lambda: part.settle(attempt, extractions)


def at_once(*actions):
    start = threading.Barrier(len(actions))
    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(lambda action: (start.wait(), action())[1], actions, timeout=60))


def test_two_workers_that_store_the_same_new_entity_at_once_make_one(workers):
    names = [f"{first} Vandersloot" for first in ("Maren", "Tobias", "Ingrid", "Casper", "Helena")]
    for name in names:
        born, works = f"{name} was born in Porto in 1961.", f"{name} works for Norvik Group."
        job = submit(workers[0], (f"{name} 1", f"{born} {works}"), (f"{name} 2", f"{works} She lives in Porto."))
        assert at_once(prepared(workers[0], job, 0), prepared(workers[1], job, 1)) == [1, 1]
    for name in [*names, "Norvik Group"]:
        assert len(workers[0].kb.entities(EntityQuery(name=name)).items) == 1


def test_a_part_that_two_workers_were_handed_is_done_once(workers):
    job = submit(workers[0], ("one", "Maren Vandersloot was born in Porto."))
    assert sorted(at_once(*(prepared(worker, job, 0) for worker in workers))) == [0, 1]
    detail = Jobs(workers[0].kb.database).detail(job, OutcomeQuery())
    assert (detail.status, detail.done) == ("done", 1)


def test_the_text_sent_last_stays_whichever_worker_finishes_last(workers):
    first = submit(workers[0], ("note", "Oldest."), ("note", "Older."))
    second = submit(workers[0], ("note", "Newest."))
    for job, position in ((first, 1), (first, 0)):
        assert prepared(workers[0], job, position)() == 1
    assert workers[0].kb.document("note").text == "Older."
    third = submit(workers[0], ("note", "Newest of all."))
    for job in (third, second):
        prepared(workers[1], job, 0)()
    assert workers[0].kb.document("note").text == "Newest of all."


def test_one_text_keeps_its_result_in_each_schema_whichever_finishes_last(workers):
    jobs = [submit(workers[0], ("note", "The same."), schema=schema) for schema in ("dbpedia", "wikidata")]
    for job in reversed(jobs):
        prepared(workers[0], job, 0)()
    assert [result.schema_name for result in workers[0].kb.document("note").results] == ["dbpedia", "wikidata"]
