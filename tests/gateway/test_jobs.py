"""Jobs over stages that load no model, on both stores."""

import json
import threading

import pytest

from factwalk.core import limits
from factwalk.core.errors import ServiceLostError, UnavailableError
from factwalk.gateway.jobs import running
from lab.operations.processes import until
from tests.api.stand_ins import WordParser

LINES = {"content-type": "application/jsonl"}
OWN_BATCH = " " * 32_000


class Watched(WordParser):
    """Notes each text that it is given, and first calls whatever is planned for it."""

    def __init__(self, **plans):
        self.plans, self.seen = plans, []

    def parse(self, documents):
        for word in (document.text.strip() for document in documents):
            self.seen.append(word)
            self.plans.get(word, lambda: None)()
        return super().parse(documents)


def raising(error, times):
    left = [error] * times

    def plan():
        if left:
            raise left.pop()

    return plan


@pytest.fixture(params=["sqlite", "postgresql"])
def gateway(request, light_gateway, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "PAUSE_SECONDS", 0.01)
    db = tmp_path / "jobs.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    return lambda parser=None, **settings: light_gateway(db, {"parser": parser or WordParser()}, **settings)


def submit(client, *texts, **options):
    documents = [{"id": text.strip(), "text": text} for text in texts]
    response = client.post("/jobs", json={"documents": documents, **options})
    assert response.status_code == 202, response.text
    return response.headers["location"]


def finished(client, job):
    until(lambda: not client.get(job).json()["waiting"], "the job", seconds=60)
    return client.get(job).json()


def stored(client):
    return [item["id"] for item in client.get("/documents").json()["items"]]


def test_a_job_shows_each_outcome_and_a_bad_line_spoils_no_other(gateway):
    client = gateway()
    body = '{"id": "a", "text": "One."}\n{"text": 7\n{"id": "c", "text": "Two\\u2028lines.\\n"}\n'
    job = finished(client, client.post("/jobs", content=body, headers=LINES).headers["location"])
    assert (job["status"], job["total"], job["done"], job["failed"]) == ("done", 3, 2, 1)
    assert [(each["id"], each["status"]) for each in job["documents"]] == [
        ("a", "done"),
        (None, "failed"),
        ("c", "done"),
    ]
    assert "line 2" in job["documents"][1]["error"]["detail"]
    assert client.get("/documents/c").json()["text"] == "Two\u2028lines.\n"
    assert [each["position"] for each in client.get(f"/jobs/{job['id']}?status=failed").json()["documents"]] == [1]


def test_a_job_may_be_larger_than_a_request_and_is_read_in_pages(gateway):
    client, count = gateway(run_jobs=False), 2 * limits.REQUEST_DOCUMENTS + 500
    body = "\n".join(json.dumps({"id": str(number), "text": "Word."}) for number in range(count))
    assert client.post("/extract", content=body, headers=LINES).status_code == 413
    job, ids, page = client.post("/jobs", files={"file": ("many.jsonl", body)}).headers["location"], [], {"next": ""}
    while page["next"] is not None:
        page = client.get(job, params={"cursor": page["next"], "limit": 1000}).json()
        ids += [each["id"] for each in page["documents"]]
    assert ids == list(map(str, range(count)))
    assert f"factwalk_job_documents_waiting {count}.0" in client.get("/metrics").text


def test_an_accepted_job_is_run_by_whoever_starts_next(gateway):
    job = submit(gateway(run_jobs=False), "first", "second" + OWN_BATCH)
    later = gateway()
    assert finished(later, job)["done"] == 2
    assert stored(later) == ["first", "second"]


def test_an_upload_that_is_refused_half_way_leaves_nothing(gateway, monkeypatch):
    monkeypatch.setattr(limits, "JOB_DOCUMENTS", 2500)
    client = gateway()
    response = client.post("/jobs", content='{"text": "Word."}\n' * 3000, headers=LINES)
    assert response.json()["code"] == "too_large"
    with client.app.state.factwalk.kb.database.reading() as tx:
        for table in ("jobs", "job_parts", "job_documents", "documents"):
            assert tx.connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 0


@pytest.mark.parametrize(
    ("body", "code"), [({"text": 7}, "bad_input"), ({"text": "", "schema": "unknown"}, "bad_schema")]
)
def test_what_extract_refuses_is_no_job(light_gateway, body, code):
    client = light_gateway()
    assert client.post("/jobs", json=body).json()["code"] == code
    assert client.get("/jobs").json()["items"] == []


def test_a_full_backlog_refuses_new_jobs(gateway, monkeypatch):
    monkeypatch.setattr(limits, "JOB_DOCUMENTS", 2)
    client = gateway(run_jobs=False)
    job = submit(client, "one", "two")
    refused = client.post("/jobs", json={"text": "three"})
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "60")
    client.post(f"{job}/cancel")
    submit(client, "three")


@pytest.mark.parametrize(("error", "reason"), [(KeyError(), "KeyError"), (ServiceLostError("Gone."), "died each time")])
def test_a_document_that_keeps_failing_is_set_aside_after_three_tries(gateway, error, reason):
    parser = Watched(poison=raising(error, 100))
    client = gateway(parser)
    job = finished(client, submit(client, "before", "poison", "after"))
    assert [each["status"] for each in job["documents"]] == ["done", "failed", "done"]
    assert job["documents"][1]["error"]["detail"].startswith("Set aside after 3 tries.")
    assert reason in job["documents"][1]["error"]["detail"]
    assert parser.seen.count("poison") == 1 + 3, "once in its batch, and three times alone"
    assert stored(client) == ["after", "before"]


@pytest.mark.parametrize(("error", "times"), [(KeyError(), 2), (UnavailableError("Down."), 10)])
def test_a_passing_fault_or_an_outage_of_any_length_costs_no_document(gateway, error, times):
    client = gateway(Watched(unlucky=raising(error, times)))
    assert finished(client, submit(client, "unlucky"))["done"] == 1


def test_nothing_is_stored_once_a_job_is_cancelled(gateway):
    reached, released = threading.Event(), threading.Event()
    parser = Watched(second=lambda: (reached.set(), released.wait(60)))
    client = gateway(parser)
    job = submit(client, *(word + OWN_BATCH for word in ("first", "second", "third")))
    assert reached.wait(60)
    assert client.post(f"{job}/cancel").json()["status"] == "cancelled"
    released.set()
    finished(client, submit(client, "later"))
    assert [each["status"] for each in client.get(job).json()["documents"]] == ["done", "cancelled", "cancelled"]
    assert client.get(f"{job}?status=waiting").json()["documents"] == []
    assert stored(client) == ["first", "later"]
    assert client.delete(job).status_code == 204
    assert client.get(job).status_code == 404


def test_a_small_job_does_not_wait_for_a_large_one(gateway):
    idle, parser = gateway(run_jobs=False), Watched()
    large = submit(idle, *(f"large{number}{OWN_BATCH}" for number in range(5)))
    submit(idle, "small")
    finished(gateway(parser), large)
    assert parser.seen.index("small") == 1


def test_a_job_that_stores_nothing_keeps_its_results(gateway):
    client = gateway()
    job = finished(client, submit(client, "passing", store=False, schema="wikidata"))
    assert job["documents"][0]["result"]["schema"] == "wikidata"
    assert stored(client) == []


def test_no_job_is_accepted_unless_its_parts_are_queued(gateway, monkeypatch):
    client = gateway(run_jobs=False)
    enqueue = client.app.state.queue.enqueue

    def enqueue_and_fail(*arguments):
        enqueue(*arguments)
        raise UnavailableError("The store went away.")

    monkeypatch.setattr(client.app.state.queue, "enqueue", enqueue_and_fail)
    assert client.post("/jobs", json={"text": "Word."}).status_code == 503
    assert client.get("/jobs").json()["items"] == []
    database = client.app.state.factwalk.kb.database
    if not database.is_sqlite:
        with database.reading() as tx:
            assert tx.connection.exec_driver_sql("SELECT count(*) FROM procrastinate_jobs").scalar() == 0
