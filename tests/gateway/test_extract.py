import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from factwalk.api import Factwalk
from factwalk.core import limits
from factwalk.gateway import create_app

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = (EXAMPLES / "harbour.txt").read_text("utf-8")
JSON = {"content-type": "application/json"}


def extract(client, **body):
    response = client.post("/extract", json=body)
    assert response.status_code == 200, response.text
    return response.json()["documents"]


def test_the_answer_is_the_librarys_and_every_id_in_it_can_be_read(client, factwalk):
    (result,) = extract(client, text=TEXT)
    assert result == factwalk.extract(TEXT).model_dump(mode="json")
    assert result["relations"]
    for fact in result["relations"] + result["open_relations"]:
        assert client.get(f"/relations/{fact['id']}").json()["relation"] == fact["relation"]
    for entity in result["entities"]:
        assert client.get(f"/entities/{entity['id']}").json()["type"] == entity["type"]


def test_sending_again_adds_nothing_and_new_text_replaces_the_old(client):
    extract(client, id="a/b c?", text=TEXT)
    once = client.get("/relations").json()
    extract(client, id="a/b c?", text=TEXT)
    assert client.get("/relations").json() == once != {"items": [], "next": None}
    extract(client, id="a/b c?", text="")
    assert client.get("/relations").json()["items"] == []
    assert client.get("/documents/a/b%20c%3F").json()["text"] == ""


def test_what_is_stored_survives_a_restart(client, stages, tmp_path):
    extract(client, id="kept", text=TEXT, metadata={"source": "archive"})
    extract(client, id="passing", text=TEXT, store=False)
    client.app.state.factwalk.close()
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        again = TestClient(create_app(factwalk), base_url="http://localhost")
        assert again.get("/documents").json()["items"] == [
            {"id": "kept", "date": None, "metadata": {"source": "archive"}}
        ]
        assert again.get("/relations").json()["items"]


def test_a_bad_document_does_not_stop_the_others(client):
    documents = [{"id": "a", "text": TEXT}, {"id": "b", "txt": ""}, 3, {"id": "d", "text": "Nul \0 stays."}]
    good, misnamed, number, last = extract(client, documents=documents)
    assert good["relations"]
    assert "error" not in last
    assert (misnamed["id"], misnamed["error"]["code"], number["id"]) == ("b", "bad_input", None)
    assert misnamed["error"]["detail"].startswith("documents[1]: text: Field required")
    assert {item["id"] for item in client.get("/documents").json()["items"]} == {"a", "d"}


def test_raw_and_uploaded_files_give_what_json_gives(client):
    expected = extract(client, id="h", text=TEXT, schema="wikidata")
    query = {"id": "h", "schema": "wikidata"}
    line = json.dumps({"id": "h", "text": TEXT})
    for request in (
        {"content": TEXT.encode("cp1252"), "headers": {"content-type": "text/plain"}, "params": query},
        {"content": line, "headers": {"content-type": "application/x-ndjson"}, "params": {"schema": "wikidata"}},
        {"files": {"file": ("h.txt", TEXT.encode("utf-16"))}, "data": query},
    ):
        assert client.post("/extract", **request).json()["documents"] == expected


def test_uploads_of_one_name_stay_two_documents(client):
    client.post("/extract", files=[("file", ("notes.txt", b"One.")), ("file", ("notes.txt", b"Two."))])
    assert [item["metadata"] for item in client.get("/documents").json()["items"]] == [{"file": "notes.txt"}] * 2


def test_a_stored_schema_is_used_by_name(client):
    stored = client.put("/schemas/deals", content=(EXAMPLES / "deals.yaml").read_bytes()).json()
    assert client.get("/schemas/deals").json() == stored
    listed = {item["name"]: item["built_in"] for item in client.get("/schemas").json()["items"]}
    assert (listed["dbpedia"], listed["deals"]) == (True, False)
    assert extract(client, text=TEXT, schema="deals") == extract(client, text=TEXT, schema=stored)
    for name in ("dbpedia", "other"):
        assert client.put(f"/schemas/{name}", json=stored).json()["code"] == "bad_schema"


@pytest.mark.parametrize(
    ("request_", "status", "code", "cause"),
    [
        ({"content": '{\n"text": }', "headers": JSON}, 422, "bad_input", "line 2, column 9"),
        ({"content": "[" * 100_000, "headers": JSON}, 422, "bad_input", "nested too deeply"),
        ({"content": '{"text": "\\ud800"}', "headers": JSON}, 422, "bad_input", "surrogate"),
        ({"content": '{"text": "", "schema": "\\ud800"}', "headers": JSON}, 422, "bad_schema", "schema"),
        ({"json": ["text"]}, 422, "bad_input", "The body must be"),
        ({"json": {"text": "", "shema": "x"}}, 422, "bad_input", "shema"),
        ({"json": {"documents": [], "text": ""}}, 422, "bad_input", "text"),
        ({"json": {"text": "", "min_confidence": 2}}, 422, "bad_input", "min_confidence"),
        ({"json": {"text": "", "schema": str(EXAMPLES / "deals.yaml")}}, 422, "bad_schema", "No schema is named"),
        ({"json": {"text": "", "schema": "a\0b"}}, 422, "bad_schema", "No schema is named"),
        ({"json": {"text": "", "schema": {"name": "x", "relations": [{}]}}}, 422, "bad_schema", "relations.0.name"),
        ({"json": {"documents": [{}] * (limits.REQUEST_DOCUMENTS + 1)}}, 413, "too_large", "1,000 documents"),
        ({"data": {"text": "Hi."}}, 415, "unsupported_format", "Content-Type"),
        ({"files": {"file": ("a.pdf", b"%PDF")}}, 422, "bad_input", "a.pdf"),
        ({"content": "x", "headers": {"content-type": "multipart/form-data"}}, 400, "bad_request", "boundary"),
    ],
)
def test_a_bad_request_gets_a_problem_that_names_the_place(client, request_, status, code, cause):
    response = client.post("/extract", **request_)
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"], response.json()["code"]) == (status, status, code)
    assert cause in response.json()["detail"]
