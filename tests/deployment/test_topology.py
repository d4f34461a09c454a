"""The servers of docker-compose.yml as real processes, with real Redis and PostgreSQL, and the embedded server."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from factwalk.api import Factwalk
from factwalk.kb.store import KnowledgeBase
from lab.operations.crashes import VICTIMS, contents, records, run_job
from lab.operations.processes import until
from lab.operations.topology import compose_config, deployed, embedded

SENT = records(160, size=7000)


@pytest.fixture(scope="module")
def topology(images):
    with deployed(images) as topology:
        yield topology


@pytest.fixture(scope="module")
def calm(stages, tmp_path_factory):
    with Factwalk(tmp_path_factory.mktemp("calm") / "facts.db", **stages) as factwalk:
        assert any(result.relations for result in list(factwalk.stream(SENT)))
        return contents(factwalk.kb)


def lines(server):
    return [json.loads(line) for line in server.log.read_text().splitlines()]


def assert_as_if_calm(topology, victims, calm):
    job = run_job(topology, SENT, victims)
    assert (job["status"], job["done"], job["documents"]) == ("done", len(SENT), [])
    with KnowledgeBase(topology.db) as store:
        assert contents(store) == calm


def test_one_request_can_be_followed_through_logs_and_metrics_that_hold_no_text_or_key(topology):
    body = {"text": "Zebulon Quartermaine was born in Oslo.", "store": False}
    assert topology.client.post("/extract", json=body, headers={"x-request-id": "trace-1"}).json()["documents"]
    assert topology.client.get("/entities", params={"name": "Quartermaine"}).status_code == 200
    metrics, key = topology.client.get("/metrics").text, topology.client.headers["authorization"].split()[1]
    for name in ("gateway", "parser", "extractor", "grounder"):
        server = topology.servers[name]
        until(lambda server=server: "trace-1" in [line.get("request_id") for line in lines(server)], "its line", 30)
        assert "Quartermaine" not in server.log.read_text() + metrics
        assert key not in server.log.read_text() + metrics
    for stage in ("parser", "extractor", "grounder", "store"):
        assert f'factwalk_stage_seconds_count{{outcome="done",stage="{stage}"}} 1.0' in metrics


def test_the_health_check_passes(topology):
    for name, service in compose_config(FACTWALK_API_KEY="unused")["services"].items():
        if "build" in service:
            subprocess.run(service["healthcheck"]["test"][1:], env=topology.servers[name].variables, check=True)


def test_a_job_outlives_the_death_of_each_server(topology, calm):
    assert_as_if_calm(topology, VICTIMS[deployed], calm)


def test_a_job_outlives_the_death_of_the_embedded_server(calm):
    with embedded() as topology:
        assert_as_if_calm(topology, ["gateway"], calm)


def test_on_sigterm_a_request_under_way_is_answered_and_then_the_missing_stage_is_named(topology):
    client, parser = topology.client, topology.servers["parser"]
    with ThreadPoolExecutor(1) as thread, httpx.Client(trust_env=False) as probe:
        answer = thread.submit(client.post, "/extract", json={"text": "It rained in Oslo. " * 800, "store": False})
        until(lambda: 'admitted{lane="calls"} 1.0' in probe.get(f"{parser.url}/metrics").text, "the call", 60)
        assert parser.stop() == 0
    assert answer.result().status_code == 200
    refused = client.post("/extract", json={"text": "Hello."})
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
    assert refused.json()["detail"].startswith("The parser service")
    assert client.post("/jobs", json={"text": "Hello."}).status_code == 202
    assert [topology.servers[name].stop() for name in ("worker", "gateway")] == [0, 0]
