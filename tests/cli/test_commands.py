"""The command as a user runs it, with the real models."""

import json
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.api.processes import serving

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments, stdin="", python=()):
    command = [sys.executable, *python, "-m", "factwalk.cli", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return tmp_path_factory.mktemp("cli") / "facts.db"


@pytest.fixture(scope="module")
def extracted(db):
    stdin = '{"id": "piped", "text": "Åsa Berg was born in Malmö."}\n{"text": oops}\n'
    sources = EXAMPLES / "news.jsonl", "-", EXAMPLES / "absent.txt", "--text", ""
    return run("extract", *sources, "--format", "jsonl", "--db", db, stdin=stdin)


def test_help_imports_nothing_heavy():
    done = run("extract", "--help", python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "spacy", "sqlalchemy", "fastapi", "onnxruntime"}


def test_results_come_in_order_and_failures_go_to_standard_error(extracted, factwalk):
    assert records(extracted)[:3] == [r.model_dump(mode="json") for r in factwalk.stream(EXAMPLES / "news.jsonl")]
    assert [result["id"][:5] for result in records(extracted)[3:4]] == ["piped"]
    assert extracted.returncode == 1
    assert extracted.stderr.splitlines() == [
        "factwalk: standard input, line 2: not valid JSON at column 10: Expecting value. "
        "Write one whole object on each line.",
        f"factwalk: {EXAMPLES / 'absent.txt'}: No such file or directory.",
        "factwalk: 2 of 7 documents failed.",
    ]


def test_what_was_stored_is_exported(extracted, db):
    exported = records(run("export", "--db", db, "--document", "piped"))
    assert exported
    assert "Åsa Berg" in {end["name"] for fact in exported for end in (fact["subject"], fact["object"])}


def test_an_import_is_followed_by_extracting_again(extracted, db, tmp_path):
    assert run("kb", "reextract", "--db", db).stderr == "factwalk: all is up to date.\n"
    (tmp_path / "staff.jsonl").write_text('{"id": "staff:7", "name": "\\u00c5sa Berg", "type": "PERSON"}\n')
    assert "imported 1 " in run("kb", "import", tmp_path / "staff.jsonl", "--db", db).stderr
    assert "5 results" in run("kb", "reextract", "--db", db).stderr
    with serving(["factwalk.cli", "serve", "--db", str(db)]) as (url,):
        (entity,) = httpx.get(f"{url}/entities", params={"name": "Åsa"}, trust_env=False).json()["items"]
        answer = httpx.post(f"{url}/extract", json={"text": "Åsa Berg lives in Lund."}, trust_env=False, timeout=120)
    assert entity["links"] == answer.json()["documents"][0]["entities"][0]["links"] == ["staff:7"]
    assert list(db.parent.iterdir()) == [db], "a stopped server leaves its whole store in the one file"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["extract"], 2, "name a file"),
        (["extract", "--text", "Hi.", "--schema", "nope"], 1, "No schema is named 'nope'"),
        (["extract", "--text", "Hi.", "--schema", "nope.yaml"], 1, "nope.yaml"),
        (["export", "--db", "absent.db"], 1, "absent.db"),
        (["kb", "reextract", "--db", "absent.db"], 1, "absent.db"),
        (["index", "build", "a.ttl", "b.nt", "--output", "absent/index.npz"], 1, "cannot be written"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_nothing_behind(arguments, status, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*arguments)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (status, "", [])
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
