"""A client and a service, over real connections."""

import socket
import sys
import threading
from contextlib import ExitStack

import httpx
import pytest
from fastapi import FastAPI, Response

from factwalk.core.document import Document
from factwalk.core.errors import ServiceLostError, StageError, UnavailableError
from factwalk.serving.access import Access
from factwalk.transport import client, service
from factwalk.transport.client import Remote
from tests.api.stand_ins import WordParser
from tests.transport.threads import listening


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0))
    monkeypatch.setattr(service, "BEAT_SECONDS", 0.02)
    monkeypatch.setenv("FACTWALK_SERVICE_KEY", "inner,older")


@pytest.fixture(scope="module")
def parser_url():
    with listening(service.create_service("parser", WordParser, Access(["inner"]))) as url:
        yield url


def answering(*statuses):
    """A stand-in for a service: these statuses, then 200s. It counts its calls."""
    app, left = FastAPI(), list(statuses)
    app.state.calls = 0

    @app.post("/parse")
    async def parse():
        app.state.calls += 1
        return Response(b"", left.pop(0)) if left else []

    return app


def test_a_service_takes_only_the_gateways_key(parser_url, monkeypatch):
    assert Remote("parser", parser_url).parse([Document(text="Two words")])[0].sentences[1].text == "words"
    assert httpx.post(f"{parser_url}/parse", json={"documents": []}, trust_env=False).status_code == 401
    monkeypatch.setenv("FACTWALK_SERVICE_KEY", "another")
    with pytest.raises(UnavailableError, match=r"The parser service refused.*FACTWALK_SERVICE_KEY"):
        Remote("parser", parser_url).check()


def test_work_that_outlasts_the_timeout_is_waited_for_and_its_failure_told(parser_url, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 1)
    remote = Remote("parser", parser_url)
    assert remote.parse([Document(text="sleep 1.5")])
    with pytest.raises(StageError, match="IndexError"):
        remote.parse([Document(text="sleep 0.2"), Document(text="raise")])


def test_a_frozen_service_is_given_up_and_named(monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        remote = Remote("parser", f"http://127.0.0.1:{frozen.getsockname()[1]}")
        with pytest.raises(UnavailableError, match="The parser service does not answer"):
            remote.parse([])


def test_a_service_that_dies_in_a_call_is_told_from_one_that_was_down():
    with socket.create_server(("127.0.0.1", 0)) as dying:
        remote = Remote("parser", f"http://127.0.0.1:{dying.getsockname()[1]}")

        def die():
            with dying.accept()[0] as connection:
                connection.recv(1)
                dying.close()

        threading.Thread(target=die).start()
        with pytest.raises(ServiceLostError):
            remote.parse([])
    with pytest.raises(UnavailableError) as down:
        remote.parse([])
    assert not isinstance(down.value, ServiceLostError)


def test_a_call_is_tried_three_times_and_no_more():
    with listening(app := answering(503, 429, 502, 503, 503)) as url:
        with pytest.raises(UnavailableError, match="The parser service answered with status 502"):
            Remote("parser", url).parse([])
        assert app.state.calls == 3
        assert Remote("parser", url).parse([]) == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux deals out the connections to a shared port.")
def test_one_clients_calls_spread_over_the_replicas_behind_one_address():
    replicas, port = [answering(), answering()], 0
    with ExitStack() as stack:
        for replica in replicas:
            url = stack.enter_context(listening(replica, port))
            port = httpx.URL(url).port
        remote = Remote("parser", url)
        for _ in range(60):
            remote.parse([])
    assert min(replica.state.calls for replica in replicas) >= 10
