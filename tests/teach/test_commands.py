"""The commands, over the stages that the test run has loaded already."""

import json

import pytest
from typer.testing import CliRunner

import factwalk.api
from factwalk.cli import app
from factwalk.core.schema_files import read_schema
from tests.teach.corpus import EXAMPLES, TEXTS


@pytest.fixture
def run(stages, tmp_path, monkeypatch):
    real = factwalk.api.Factwalk
    monkeypatch.setattr(factwalk.api, "Factwalk", lambda db=None, **_: real(db, **stages))
    monkeypatch.chdir(tmp_path)
    with real("facts.db", **stages) as pipeline:
        list(pipeline.stream([*TEXTS, "Orvex is used to treat lupus in adults \x1b]0;x\x07."]))
    return lambda *arguments, keys=None: CliRunner().invoke(app, arguments, keys, {"FACTWALK_DB": "facts.db"})


def test_teach_apply_reject_and_evaluate(run, tmp_path):
    examples = [part for example in EXAMPLES for part in ("--example", example)]
    taught = run("teach", "drugs.yaml", "treats", *examples, keys="?\nn\nu\nY\ns\ny\n" + "s\n" * 30)
    (relation,) = read_schema(tmp_path / "drugs.yaml").relations
    assert (taught.exit_code, relation.counterexamples, relation.rejected_patterns) == (0, (), ())
    assert len(relation.examples) >= 4
    assert "2 answers went into drugs.yaml" in taught.stderr
    assert "Orvex" in taught.stderr and "\x1b" not in taught.stderr

    def exported():
        return [json.loads(line)["id"] for line in run("export", "--schema", "drugs").stdout.splitlines()]

    assert f"in {len(TEXTS) + 1} documents" in run("apply", "drugs.yaml").stderr
    first, *others = exported()
    assert (run("reject", first).exit_code, exported()) == (0, others)
    assert (run("withdraw", first).exit_code, exported()) == (0, [first, *others])

    (tmp_path / "labels.csv").write_text(f"text,subject,relation,object\n{TEXTS[0]},Zolvan,treats,migraine\n")
    table = run("evaluate", "labels.csv", "--schema", "drugs.yaml").stdout.splitlines()
    assert table[1].split() == ["treats", "1", "0", "0", "1.000", "1.000", "1.000"]
