"""Teaching, verdicts and explanations over HTTP."""

import pytest

from factwalk.core.schema_files import parse_schema
from tests.teach.corpus import DEFINITION, EXAMPLES, TEXTS, is_true

BORN = "😀 It rained. Inês Carvalho was born in Porto."


def test_questions_go_back_as_answers_and_the_schema_is_applied_by_the_page(client):
    client.post("/extract", json={"documents": [{"text": text} for text in TEXTS]})
    first = client.post("/teach", json={"schema": "drugs", "relation": DEFINITION | {"examples": EXAMPLES}}).json()
    answers = [each | {"accepted": all(map(is_true, each["examples"]))} for each in first["questions"]]
    second = client.post("/teach", json={"schema": "drugs", "relation": "treats", "answers": answers}).json()
    assert len(second["relation"]["examples"]) > len(EXAMPLES)
    kept = parse_schema(client.get("/schemas/drugs?format=yaml").content, "drugs", is_json=False)
    assert kept.relations[0].model_dump(mode="json") == second["relation"]
    start = client.post("/apply", json={"schema": "drugs", "limit": 20}).json()
    rest = client.post("/apply", json={"schema": "drugs", "cursor": start["next"]}).json()
    assert (start["documents"], rest["documents"], rest["total"], rest["next"]) == (
        20,
        len(TEXTS) - 20,
        len(TEXTS),
        None,
    )
    assert len(client.get("/relations?schema=drugs").json()["items"]) == start["facts"] + rest["facts"] > 0


def test_a_stored_and_a_loose_sentence_are_explained_alike(client):
    (result,) = client.post("/extract", json={"id": "a/b", "text": BORN}).json()["documents"]
    (evidence,) = next(fact for fact in result["relations"] if fact["relation"] == "dbo:birthPlace")["evidence"]
    ends = {f"{role}_{edge}": at for role in ("subject", "object") for edge, at in evidence[role].items()}
    tree = client.get("/explain", params=ends | {"document": "a/b"}).json()
    assert tree["words"][slice(*tree["subject"])] == ["Inês", "Carvalho"]
    assert {word: weight for word, weight in zip(tree["words"], tree["weights"], strict=True) if weight} == evidence[
        "context"
    ]
    assert client.post("/explain", json=ends | {"text": BORN}).json() == tree
    assert (
        client.get("/explain", params=ends | {"document": "a/b", "subject_start": 0, "subject_end": 4}).status_code
        == 404
    )


def test_a_fact_between_two_common_nouns_is_explained(client):
    ends = {"subject_start": 12, "subject_end": 21, "object_start": 39, "object_end": 48}
    tree = client.post("/explain", json=ends | {"text": "In general, ibuprofen is used to treat headaches."}).json()
    assert tree["weights"][tree["words"].index("treat")] > 0


def test_a_rejected_fact_stays_out_when_its_document_is_sent_again(client):
    def births():
        return client.get("/relations?relation=dbo:birthPlace").json()["items"]

    client.post("/extract", json={"id": "a", "text": BORN})
    address = f"/relations/{births()[0]['id']}/verdict"
    assert client.put(address, json={"verdict": "rejected"}).json()["relation"]["verdict"] == "rejected"
    client.post("/extract", json={"id": "a", "text": f"A new opening. {BORN}"})
    assert (births(), len(client.get("/verdicts").json()["items"])) == ([], 1)
    assert (client.delete(address).status_code, len(births()), client.delete(address).status_code) == (204, 1, 404)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"schema": "dbpedia", "relation": "r"}, "built-in"),
        ({"schema": "s", "relation": {"name": "r", "examples": ["No ends."]}}, "marks each end"),
        ({"schema": "s", "relation": "r", "answers": [{"accepted": True}]}, "`examples`"),
        ({"schema": "s", "relation": "r", "pairs": [["only one"]]}, "pairs"),
    ],
)
def test_faulty_teaching_is_refused_and_saves_nothing(client, body, reason):
    answer = client.post("/teach", json=body)
    assert (answer.status_code, reason in answer.json()["detail"]) == (422, True)
    assert client.get("/schemas/s").status_code == 404


def test_an_empty_store_says_so(client):
    asked = client.post("/teach", json={"schema": "s", "relation": "r", "skipped": ["a](b"]}).json()
    assert (asked["questions"], "Store some documents" in asked["notices"][0]) == ([], True)


def test_the_page_comes_with_its_policy_and_only_its_own_files(light_gateway):
    client = light_gateway()
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert client.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/page/..%2Fpage.py").status_code == 404
