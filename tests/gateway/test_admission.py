import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from factwalk.cli import app
from factwalk.core import limits
from factwalk.serving.access import BURST_SECONDS, Access, Key, RateError


@pytest.fixture
def client(light_gateway):
    return light_gateway()


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:8000"])
def test_this_machines_names_and_its_own_pages_are_served(client, host):
    assert client.get("/readyz", headers={"host": host, "origin": f"http://{host}"}).json() == {"status": "ok"}


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "[::1"},
        {"origin": "https://other.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
    ],
)
def test_other_names_and_other_sites_pages_are_refused(client, headers):
    assert client.post("/extract", json={"text": "Planted."}, headers=headers).json()["code"] == "foreign_request"
    assert client.get("/documents").json()["items"] == []


@pytest.mark.parametrize("path", ["/extract", "/entities/merge", "/jobs"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(light_gateway, monkeypatch, path, chunked):
    monkeypatch.setattr(limits, "PIECE_BYTES", 100)
    body = b" " * 101
    response = light_gateway().post(
        path, content=iter([body]) if chunked else body, headers={"content-type": "application/json"}
    )
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def bearing(key):
    return {"authorization": f"Bearer {key}"}


@pytest.fixture
def locked(light_gateway):
    return light_gateway(access=Access(["first", "second"], ["reader"], rate=0.5), base_url="http://facts.example")


@pytest.mark.parametrize(
    "headers", [{}, bearing(""), bearing("firs"), bearing("first,second"), {"authorization": "first"}]
)
def test_every_call_but_the_probes_needs_a_key(locked, headers):
    paths = locked.get("/openapi.json").json()["paths"]
    statuses = {
        path: {locked.request(verb, path, headers=headers).status_code for verb in paths[path]} for path in paths
    }
    assert {path for path in paths if statuses[path] != {401}} == {"/healthz", "/readyz"}
    assert locked.get("/documents", headers=headers).headers["www-authenticate"] == "Bearer"


def test_a_read_only_key_changes_nothing(locked):
    assert locked.post("/extract", json={"id": "kept", "text": "Kept."}, headers=bearing("second")).status_code == 200
    assert locked.post("/extract", json={"text": "Planted."}, headers=bearing("reader")).json()["code"] == "read_only"
    assert locked.delete("/documents/kept", headers=bearing("reader")).status_code == 403
    assert [item["id"] for item in locked.get("/documents", headers=bearing("reader")).json()["items"]] == ["kept"]


def test_each_key_has_a_rate_of_its_own(locked):
    refused = next(r for _ in range(100) if (r := locked.get("/jobs", headers=bearing("first"))).status_code != 200)
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert refused.headers["retry-after"] in ("1", "2")
    assert locked.get("/jobs", headers=bearing("second")).status_code == 200


@given(st.floats(0.05, 50), st.lists(st.floats(0, 1), max_size=300))
def test_a_key_never_gets_more_than_its_rate_and_burst_and_is_served_after_waiting_as_told(rate, gaps):
    key, now = Key("full-1", b"", True, rate), 1000.0
    for served, gap in enumerate(gaps, 1):
        now += gap / rate / 4
        try:
            key.spend(now)
        except RateError as error:
            now += error.retry_after
            key.spend(now)
        assert served <= (now - 1000) * rate + max(BURST_SECONDS * rate, 1) + 0.001


@pytest.mark.parametrize("command", [["serve"], ["worker", "--db", "postgresql:///unused"]])
def test_without_a_key_no_server_listens_beyond_loopback(command, monkeypatch):
    monkeypatch.setattr("factwalk.api.Factwalk", lambda *_, **__: pytest.fail("It went on to start."))
    ended = CliRunner().invoke(app, [*command, "--host", "0.0.0.0"])
    assert re.match(r"To listen on 0.0.0.0, set FACTWALK_\w+_KEY", str(ended.exception))
