"""Scoring against a user's labels."""

import json

import pytest

from factwalk.api.evaluation import evaluate
from factwalk.core.errors import BadInputError
from factwalk.core.schema import Schema
from factwalk.teach.scoring import Label, Labelled, Tally, score
from lab.kb.synthetic import extraction

SCHEMA = Schema(name="s", relations=["born", "works for", {"name": "wed", "symmetric": True}, "likes"])
ANN = "P:Ann Lee"
BORN = "Inês Carvalho was born in Porto on 14 March 1961."
ROWS = f"""My labels;;;
Text;Subject;Relation;Object
{BORN};Inês Carvalho;DBO:birthPlace;porto
;;;
{BORN};Inês Carvalho;dbo:birthDate;1961-03-14
{BORN};Inês Carvalho;dbo:birthPlace;Lisbon
It rained.;;;
"""


def test_each_label_and_each_fact_counts_once():
    facts = [(ANN, "works for", "O:Brisa Mills=BM"), (ANN, "works for", "O:Acme"), (ANN, "wed", "P:Bo Orr")]
    stated = extraction("a", *facts, (ANN, "likes", "P:Cy"), schema=SCHEMA, enriched=False)
    labels = [("ann lee", "works for", "the Brisa Mills"), ("Ann Lee", "works for", "BM")]
    labels += [("Bo Orr", "wed", "Ann Lee"), ("Ann Lee", "born", "1901"), ("Acme", "works for", "Ann Lee")]
    scores = score([(Labelled(stated.document, [Label(*label) for label in labels]), stated.result)], SCHEMA)
    assert scores.relations == {
        "born": Tally(missed=1),
        "wed": Tally(found=1),
        "works for": Tally(found=1, missed=1, wrong=1),
    }
    assert (scores.total.precision, scores.total.recall, scores.total.f1) == (2 / 3, 1 / 2, 4 / 7)
    assert [(mistake.kind, mistake.object) for mistake in scores.mistakes] == [
        ("missed", "1901"),
        ("missed", "Ann Lee"),
        ("wrong", "Acme"),
    ]


def test_a_table_as_a_spreadsheet_saves_it(factwalk, tmp_path):
    (path := tmp_path / "labels.csv").write_bytes(ROWS.replace("\n", "\r\n").encode("cp1252"))
    scores = evaluate(factwalk, path)
    assert (scores.documents, scores.total) == (2, Tally(found=2, missed=1))


def test_a_result_serves_as_labels(factwalk, tmp_path):
    record = factwalk.extract(BORN).model_dump() | {"text": BORN}
    (path := tmp_path / "labels.jsonl").write_text(json.dumps(record))
    assert evaluate(factwalk, path).total.f1 == 1


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"text": BORN}, "No document has a label"),
        ({"text": BORN, "relations": [{"subject": "a", "relation": "born"}]}, "lacks its subject, relation or object"),
        ({"text": BORN, "relations": "born"}, "lacks its subject"),
        ({"text": BORN, "subject": "a", "relation": "bron", "object": 1}, "did you mean 'born'"),
        ({"relations": []}, "line 1"),
    ],
)
def test_faulty_labels_are_refused(factwalk, tmp_path, record, reason):
    (path := tmp_path / "labels.jsonl").write_text(json.dumps(record))
    with pytest.raises(BadInputError, match=reason):
        evaluate(factwalk, path, schema=SCHEMA)
