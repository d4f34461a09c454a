import pytest
from fastapi.testclient import TestClient

from factwalk.core import limits
from factwalk.gateway import create_app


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


def test_a_server_opened_to_others_answers_under_any_name(client):
    opened = TestClient(create_app(client.app.state.factwalk, local_only=False), base_url="http://facts.example")
    assert opened.get("/healthz").status_code == 200


@pytest.mark.parametrize("path", ["/extract", "/entities/merge"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(client, monkeypatch, path, chunked):
    monkeypatch.setattr(limits, "PIECE_BYTES", 100)
    body = b" " * 101
    response = client.post(
        path, content=iter([body]) if chunked else body, headers={"content-type": "application/json"}
    )
    assert (response.status_code, response.json()["code"]) == (413, "too_large")
