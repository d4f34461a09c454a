"""Waiting work, callers who leave, and what is logged and counted, over real connections."""

import gzip
import json
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from prometheus_client import REGISTRY

from factwalk.api import Factwalk
from factwalk.core import limits
from factwalk.gateway import create_app
from factwalk.serving.logs import JsonLines
from factwalk.transport import pool
from lab.operations.processes import until
from tests.api.stand_ins import WordParser, stand_ins
from tests.transport.threads import listening


class Gated(WordParser):
    def __init__(self):
        self.gate = threading.Event()

    def parse(self, documents):
        assert self.gate.wait(60)
        return super().parse(documents)


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:

        def start(workers=0, **stages):
            factwalk = stack.enter_context(Factwalk(tmp_path / "facts.db", workers=workers, **stand_ins() | stages))
            factwalk.start()
            url = stack.enter_context(listening(create_app(factwalk, run_jobs=False)))
            return stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))

        yield start


def begin(client, body=b"", length=None):
    """A connection on which a POST /extract has been sent, or only the start of one."""
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    head = "POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n"
    connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
    return connection


def admitted(count):
    until(lambda: REGISTRY.get_sample_value("factwalk_requests_admitted", {"lane": "extraction"}) == count, "them", 60)


def test_past_the_waiting_limit_extraction_is_refused_unread_and_all_else_goes_on(serve, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_REQUESTS", 3)
    client = serve(parser=(parser := Gated()))
    with ThreadPoolExecutor(3) as threads:
        waiting = [threads.submit(client.post, "/extract", json={"text": "Word."}) for _ in range(3)]
        admitted(3)
        with begin(client, length=10**6) as refused:
            answer = refused.recv(1000)
        others = [client.get("/healthz"), client.get("/documents"), client.post("/jobs", json={"text": "Word."})]
        parser.gate.set()
    assert answer.startswith(b"HTTP/1.1 429")
    assert b"retry-after: 1" in answer
    assert [response.status_code for response in others] == [200, 200, 202]
    assert [response.result().status_code for response in waiting] == [200] * 3
    assert client.post("/extract", json={"text": "Word."}).status_code == 200


def test_sizes_are_refused_by_the_headers_and_a_stalled_body_gives_up_its_place(serve, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_BYTES", 1000)
    monkeypatch.setattr(limits, "BODY_SILENCE_SECONDS", 2)
    client = serve()
    with begin(client, length=800) as stalled:
        admitted(1)
        for length, status in ((800, b"429"), (limits.PIECE_BYTES + 1, b"413")):
            with begin(client, length=length) as refused:
                assert refused.recv(12).endswith(status)
        assert stalled.recv(12).endswith(b"408")
    admitted(0)
    assert client.post("/extract", json={"text": "word " * 160}).status_code == 200


def test_a_body_counts_for_what_it_unpacks_to(light_gateway, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_BYTES", 1000)
    upload = {"file": ("words.txt.gz", gzip.compress(b"word " * 300))}
    assert light_gateway().post("/extract", files=upload).json()["code"] == "busy"


def test_work_whose_caller_has_gone_is_dropped_waiting_or_under_way(serve, monkeypatch):
    monkeypatch.setattr(pool, "GRACE_SECONDS", 0.1)
    client = serve(workers=1)
    with begin(client, b"sleep 600"):
        admitted(1)
        with begin(client, b"Never done."):
            admitted(2)
        admitted(1)
    admitted(0)
    assert client.post("/extract", json={"id": "wanted", "text": "Done."}).status_code == 200
    assert [item["id"] for item in client.get("/documents").json()["items"]] == ["wanted"]


def test_a_document_that_hangs_fails_alone(serve, monkeypatch):
    monkeypatch.setattr(limits, "seconds_for", lambda characters: 0.5 if characters > 1000 else 60)
    documents = [{"text": "Before."}, {"text": "sleep 600" + " " * 1000}, {"text": "After."}]
    outcomes = serve(workers=1).post("/extract", json={"documents": documents}).json()["documents"]
    assert [outcome.get("error", {}).get("code") for outcome in outcomes] == [None, "stage_failed", None]


def test_an_unforeseen_error_is_logged_by_its_request_and_place_without_its_words(light_gateway, monkeypatch, caplog):
    client = light_gateway()
    monkeypatch.setattr(client.app.state.factwalk.kb, "document", lambda name: {}[name])
    caplog.handler.setFormatter(JsonLines())
    with caplog.at_level(logging.INFO, "factwalk"):
        response = client.get("/documents/confidential", headers={"x-request-id": "trace-7"})
    assert (response.status_code, response.headers["x-request-id"]) == (500, "trace-7")
    failure, request = map(json.loads, caplog.text.splitlines())
    assert (failure["error"], failure["request_id"], request["request_id"]) == ("KeyError", "trace-7", "trace-7")
    assert (request["route"], request["status"]) == ("/documents/{id:path}", 500)
    assert "confidential" not in caplog.text
