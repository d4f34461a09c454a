"""The remote twin, against a real gateway."""

import time
from email.utils import formatdate
from pathlib import Path

import httpx
import pytest

from factwalk.api import EntityQuery, Factwalk, FactwalkError, RelationQuery, RemoteFactwalk, Selection, read
from factwalk.core.errors import BadSchemaError, NotFoundError, UnavailableError
from factwalk.core.schema_files import read_schema
from factwalk.gateway import create_app
from tests.api.gateways import served

EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = EXAMPLES / "files"


@pytest.fixture(scope="module")
def twins(stages, tmp_path_factory):
    with (
        Factwalk(tmp_path_factory.mktemp("remote") / "facts.db", **stages) as local,
        served(create_app(local)) as url,
        RemoteFactwalk(url) as remote,
    ):
        yield local, remote, url


@pytest.fixture(scope="module")
def outcomes(twins):
    return list(twins[1].stream([FILES, {"txt": ""}, {"id": "..", "text": "Åsa Berg lives in Lund."}]))


def test_every_format_gives_what_it_gives_locally(outcomes, factwalk):
    assert outcomes == list(factwalk.stream([FILES, {"txt": ""}, {"id": "..", "text": "Åsa Berg lives in Lund."}]))
    assert [hasattr(outcome, "error") for outcome in outcomes] == [False] * 6 + [True, False]


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.suffix)
def test_an_upload_gives_what_python_gives(twins, factwalk, path):
    expected = [result.model_dump(mode="json") for result in factwalk.stream(path)]
    form = {"id": str(path), "store": "false"}
    with httpx.Client(base_url=twins[2], trust_env=False, timeout=60) as client:
        named = client.post("/extract", files={"file": (path.name, path.read_bytes())}, data=form)
        raw = client.post(
            "/extract",
            content=path.read_bytes(),
            params=form | {"input_format": path.suffix[1:]},
            headers={"content-type": "application/octet-stream"},
        )
    assert named.json()["documents"] == raw.json()["documents"] == expected


def test_an_upload_takes_a_text_column_and_lengths(twins):
    files = [("file", ("a.csv", b"n,notes\n1,Hi.")), ("file", ("b.xml", b'<doc id="b"></doc>')), ("lengths", b"b\t99")]
    answer = httpx.post(f"{twins[2]}/extract?text_column=notes&store=false", files=files, trust_env=False, timeout=60)
    row, short = answer.json()["documents"]
    assert "error" not in row
    assert "says 99" in short["error"]["detail"]


def test_the_knowledge_base_answers_alike(twins, outcomes):
    local, remote, _ = twins
    fact = outcomes[-1].relations[0]
    for method, *arguments in [
        ("relations", RelationQuery(schema="dbpedia", min_confidence=0.5, limit=3)),
        ("relation", fact.id),
        ("entities", EntityQuery(name="Åsa")),
        ("entity", fact.subject.id),
        ("neighbourhood", fact.subject.id, 2),
        ("documents",),
        ("document", ".."),
        ("document", str(FILES / "profile.pdf")),
        ("changes",),
    ]:
        assert getattr(remote.kb, method)(*arguments) == getattr(local.kb, method)(*arguments), method
    assert list(remote.relations(Selection(document=".."))) == list(local.relations(Selection(document=".."))) != []
    assert b"".join(remote.kb.export("csv")) == b"".join(local.kb.export("csv"))


def test_it_corrects_the_knowledge_base_and_takes_schemas(twins, outcomes, factwalk):
    _, remote, _ = twins
    judgement = remote.kb.merge([result.entities[0].id for result in outcomes[:2]])
    assert remote.kb.judgements().items == [judgement]
    remote.kb.undo(judgement.id)
    remote.kb.put_schema(schema := read_schema(EXAMPLES / "deals.yaml"))
    assert (remote.kb.schema("deals"), remote.kb.schema("none")) == (schema, None)
    text = {"id": "deal", "text": "Norvik Group acquired Tidewater Mills."}
    expected = factwalk.extract(text, schema=schema)
    assert remote.extract(text, schema="deals") == remote.extract(text, schema=EXAMPLES / "deals.yaml") == expected
    remote.kb.delete("deal")
    with pytest.raises(NotFoundError):
        remote.kb.document("deal")
    with pytest.raises(BadSchemaError):
        remote.extract("Hi.", schema="none")


def test_a_stream_is_read_only_as_far_as_it_is_used(twins):
    documents = ({"text": "", "id": number} for number in range(5000))
    assert next(twins[1].stream(read(documents), store=False)).id == "0"
    assert next(documents)["id"] < 1100


def answering(monkeypatch, *answers, **settings):
    """A twin whose calls get these answers in turn, and the list of its waits."""
    waits, remaining = [], list(answers)
    monkeypatch.setattr(time, "sleep", waits.append)

    def answer(request):
        assert request.headers["authorization"] == "Bearer k"
        if isinstance(remaining[0], Exception):
            raise remaining.pop(0)
        return remaining.pop(0)

    client = httpx.Client(transport=httpx.MockTransport(answer))
    return RemoteFactwalk("http://localhost", key="k", client=client, **settings), waits


def test_retries_wait_as_long_as_they_are_asked_to(monkeypatch):
    remote, waits = answering(
        monkeypatch,
        httpx.ConnectError("refused"),
        httpx.Response(429, headers={"retry-after": "7"}),
        httpx.Response(503, headers={"retry-after": formatdate(time.time() + 21, usegmt=True)}),
        httpx.Response(200),
    )
    remote.check()
    assert waits[0] < 1
    assert 7 <= waits[1] < 9
    assert 15 <= waits[2] < 26


def test_patience_ends_and_a_refusal_is_not_sent_again(monkeypatch):
    remote, waits = answering(monkeypatch, httpx.Response(503, headers={"retry-after": "61"}))
    with pytest.raises(UnavailableError, match="503"):
        remote.check()
    assert waits == []
    problem = {"title": "", "status": 401, "code": "unauthorized", "detail": "Send the key."}
    remote, waits = answering(monkeypatch, httpx.Response(401, json=problem))
    with pytest.raises(FactwalkError, match="Send the key") as raised:
        remote.check()
    assert (raised.value.code, waits) == ("unauthorized", [])
