import json
import re

import pytest

from factwalk.gateway.extraction import Extracted
from factwalk.kb.views import EXPORT_FILES, RelationDetail

PEOPLE = {"a": "Åsa Berg was born in Malmö on 3 May 1970.", "b": "Kofi Adjei was born in Accra on 9 June 1981."}


@pytest.fixture
def people(client):
    """The id of each document's person."""
    documents = [{"id": name, "text": text} for name, text in PEOPLE.items()]
    results = client.post("/extract", json={"documents": documents}).json()["documents"]
    return [result["entities"][0]["id"] for result in results]


def test_pages_and_the_export_hold_the_same_relations(client, people):
    paged, query = [], {"limit": 1}
    while query.get("cursor", True):
        page = client.get("/relations", params=query).json()
        paged += [item["id"] for item in page["items"]]
        query["cursor"] = page["next"]
    assert len(paged) > 1
    assert sorted(paged) == sorted(json.loads(line)["id"] for line in client.get("/export").text.splitlines())


@pytest.mark.parametrize("name", EXPORT_FILES)
def test_each_export_is_a_download(client, name):
    client.post("/extract", json={"text": PEOPLE["a"], "schema": "tac-kbp"})
    response = client.get("/export", params={"format": name})
    assert response.headers["content-type"].startswith(EXPORT_FILES[name][0])
    assert response.headers["content-disposition"].startswith("attachment")
    assert response.content


def test_an_entity_is_found_by_name_with_its_neighbours(client, people):
    (entity,) = client.get("/entities", params={"name": "kofi"}).json()["items"]
    around = client.get(f"/entities/{people[1]}/neighbourhood", params={"hops": 2}).json()
    assert around["entities"][0] == entity
    assert around["relations"]


def test_a_merge_can_be_split_and_undone(client, people):
    def clusters():
        return len({client.get(f"/entities/{person}").json()["id"] for person in people})

    merge = client.post("/entities/merge", json={"entities": people}).json()
    assert (clusters(), client.get("/judgements").json()["items"]) == (1, [merge])
    assert client.delete(f"/judgements/{merge['id']}").status_code == 204
    assert clusters() == 2
    client.post("/entities/merge", json={"entities": people})
    assert client.post("/entities/split", json={"entities": people[:1]}).json()["kind"] == "split"
    assert clusters() == 2


def test_a_deleted_documents_facts_are_retracted_in_the_feed(client, people):
    facts = {item["id"] for item in client.get("/relations", params={"subject": "Åsa Berg"}).json()["items"]}
    cursor = client.get("/changes").json()["next"]
    assert client.delete("/documents/a").status_code == 204
    changes = client.get("/changes", params={"cursor": cursor}).json()["items"]
    assert set() < facts <= {change["id"] for change in changes if change["action"] == "retract"}
    assert client.get("/documents/a").status_code == 404


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *((f"/{kind}/nothing", 404) for kind in ("relations", "entities", "documents", "schemas", "nowhere")),
        ("/relations?limit=0", 422),
        ("/relations?subjetc=x", 422),
        ("/relations?cursor=junk", 422),
        ("/relations?subject=a%00b", 422),
        ("/export?format=docx", 422),
        ("/extract", 405),
    ],
)
def test_a_bad_query_gets_a_problem(client, path, status):
    response = client.get(path)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")


def test_every_reference_in_the_openapi_document_resolves(client):
    response = client.get("/openapi.json")
    named = set(re.findall(r"#/components/schemas/([\w-]+)", response.text))
    assert {"Problem", "Batch"} <= named <= set(response.json()["components"]["schemas"])


def test_the_openapi_examples_are_true(client):
    paths = client.get("/openapi.json").json()["paths"]
    call = paths["/extract"]["post"]
    examples = call["requestBody"]["content"]["application/json"]["examples"]
    answers = {name: client.post("/extract", json=example["value"]) for name, example in examples.items()}
    assert {answer.status_code for answer in answers.values()} == {200}
    shown = Extracted.model_validate(call["responses"]["200"]["content"]["application/json"]["example"])
    real = {fact.relation: fact for fact in Extracted(**answers["one"].json()).documents[0].relations}
    (example,) = shown.documents[0].relations
    fact = real[example.relation]
    assert (fact.subject.name, fact.object.name) == (example.subject.name, example.object.name)
    assert fact.evidence[0].object == example.evidence[0].object
    page = paths["/relations/{id}"]["get"]["responses"]["200"]["content"]["application/json"]["example"]
    assert RelationDetail.model_validate(page).relation == client.get(f"/relations/{fact.id}").json()["relation"]
    schema = paths["/schemas/{name}"]["put"]["requestBody"]["content"]["application/json"]["example"]
    assert client.put(f"/schemas/{schema['name']}", json=schema).status_code == 200
