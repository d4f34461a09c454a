import json

import pytest

from factwalk.core.document import Document
from factwalk.core.result import Result
from lab.evaluation import cases, gap, knowledgenet, redocred, sample, text2kg
from lab.evaluation.bench import Bench
from lab.evaluation.parses import CachedParser
from lab.evaluation.precision import precision
from lab.evaluation.scores import Report, Tally, calibration_error

TEXT = "Ann Lee wed Bo Ek; she left in May 1990."
SPANS = {"Ann Lee": (0, 7), "Bo Ek": (12, 17), "she": (19, 22), "May 1990": (31, 39)}


def span(words):
    return dict(zip(("start", "end"), SPANS[words], strict=True))


def result(*facts):
    """A result on TEXT that states each (subject, relation, object, confidence)."""

    def end(name):
        date = {"type": "DATE", "value": "1990-05"}
        return {"name": name} | (date if name == "May 1990" else {"id": name, "type": "PERSON"})

    sentence = {"document": "d", "start": 0, "end": len(TEXT), "text": TEXT, "phrase": "", "context": {}, "methods": []}
    entities = [end(name) | {"mentions": [span(name) | {"kind": "name"}]} for name in ("Ann Lee", "Bo Ek")]
    entities[0]["mentions"].append(span("she") | {"kind": "pronoun"})
    relations = [
        {"id": "r", "subject": end(subject), "relation": name, "object": end(object_), "confidence": confidence}
        | {"evidence": [sentence | {"subject": span(subject), "object": span(object_)}]}
        for subject, name, object_, confidence in facts
    ]
    return Result(id="d", schema_name="s", entities=entities, relations=relations, open_relations=[])


def test_f1_and_calibration():
    assert (Tally(3, 1, 2).f1, Tally().f1) == (pytest.approx(2 / 3), 0)
    guesses = [(0.95, True), (1.0, False), (0.55, True), (0.55, False)]
    assert calibration_error(guesses) == pytest.approx((0.95 + 0.1) / 4)


def test_knowledgenet_counts_each_form_and_only_labelled_properties():
    fact = {"propertyId": "CHILD_OF", "subjectStart": 16, "subjectEnd": 17, "objectStart": 0, "objectEnd": 3}
    passage = {"passageStart": 0, "passageEnd": len(TEXT), "passageText": TEXT, "facts": [fact]}
    passage["exhaustivelyAnnotatedProperties"] = [{"propertyName": "CHILD_OF"}]
    guessed = result(("Ann Lee", "child", "Bo Ek", 0.9), ("Ann Lee", "spouse", "Bo Ek", 0.9))
    names = {"CHILD_OF": ["parent", "^child"], "SPOUSE": ["spouse"]}
    report = knowledgenet.score([{"documentText": TEXT, "passages": [passage]}], [guessed], names)
    assert report.tallies == {"CHILD_OF": Tally(found=1, wrong=1)}
    assert "CHILD_OF(Bo Ek | she)" in report.errors[0]
    assert report.figures["expected calibration error"] == pytest.approx(0.4)


def test_redocred_aligns_entities_and_closes_inverses():
    tokens = ["Ann", "Lee", "wed", "Bo", "Ek", ";", "she", "left", "in", "May", "1990", "."]
    entities = [[{"sent_id": 0, "pos": at}] for at in ([0, 2], [3, 5], [9, 11])]
    labels = [{"h": h, "r": r, "t": t} for h, r, t in [(0, "P26", 1), (1, "P26", 0), (1, "P570", 2)]]
    row = redocred.labelled({"sents": [tokens], "vertexSet": entities, "labels": labels})
    guessed = result(
        *[("Ann Lee", f"wdt:{name}", "May 1990", 1) for name in ("P570", "P9")], ("Ann Lee", "wdt:P26", "Bo Ek", 1)
    )
    assert row.text == TEXT
    assert redocred.score([row], [guessed], {"P26", "P570"}).tallies == {"P26": Tally(2), "P570": Tally(0, 1, 1)}


def test_text2kg_accepts_a_normal_form_and_counts_junk_only_over_all_output():
    row = {"sent": TEXT, "triples": [{"sub": "Ann_Lee_(poet)", "rel": "leftOn", "obj": '"1990-05"'}]}
    report = Report()
    guessed = result(("Ann Lee", "leftOn", "May 1990", 1), ("Ann Lee", "coach", "Bo Ek", 1))
    assert text2kg.score(row, guessed, str, report) == pytest.approx((1, 2 / 3))
    assert report.tallies == {"lefton": Tally(1), "coach": Tally(wrong=1)}


@pytest.mark.parametrize(("truth", "tally"), [("A", Tally(1)), ("B", Tally(0, 1, 1)), ("neither", Tally(wrong=1))])
def test_gap_links_through_the_pronouns_entity(truth, tally):
    row = {
        "Text": TEXT,
        "Pronoun": "she",
        "Pronoun-offset": "19",
        "A": "Ann",
        "A-offset": "0",
        "B": "Bo",
        "B-offset": "12",
    }
    row |= {f"{key}-coref": str(key == truth).upper() for key in "AB"}
    assert gap.score([row], [result()]).tallies == {"feminine": tally}


@pytest.mark.parametrize(
    ("case", "passes"),
    [
        ({"expect": [["ann lee", "LEFT", "1989|1990-05"]]}, True),
        ({"expect": [["*", "^left", "Ann Lee"]], "forbid": [["Bo Ek", "*", "*"]], "entities": {"Ann Lee": 1}}, True),
        ({"expect": [["Ann Lee", "^left", "*"]]}, False),
        ({"expect": [["Ann Lee", "left", "*", {"former": True}]]}, False),
        ({"forbid": [["*", "*", "May 1990"]]}, False),
        ({"silent": True}, False),
        ({"entities": {"Ann Lee": 2}}, False),
        ({"text": TEXT.upper()}, False),
    ],
)
def test_a_case_passes_or_fails(case, passes):
    faults = list(cases.faults({"text": TEXT} | case, result(("Ann Lee", "left", "May 1990", 1)), {"LEFT": ["left"]}))
    assert (not faults) == passes


def test_parses_are_made_once(tmp_path, parser):
    asked = []

    class Counting:
        def parse(self, documents):
            asked.extend(document.id for document in documents)
            return parser.parse(documents)

    documents = [Document(id="a", text=TEXT), Document(id="b", text="Siemens is in Munich.")]
    CachedParser(tmp_path / "parses.db", Counting()).parse(documents[:1])
    assert CachedParser(tmp_path / "parses.db", Counting()).parse(documents) == parser.parse(documents)
    assert asked == ["a", "b"]


def test_a_sheet_hides_scores_and_must_be_answered_in_full(tmp_path, stages):
    corpus = tmp_path / "news.conllu"
    corpus.write_text(
        "# newdoc id = one\n# newpar\n# text = Lives\n\n# newpar\n# newpar_block = p\n"
        "# text = Maria Lind was born in Oslo.\n\n# text = Peter Olsen died in 1990.\n"
    )
    documents = sample.read_corpus(corpus)
    assert documents == [Document(id="one", text="Lives\n\nMaria Lind was born in Oslo. Peter Olsen died in 1990.")]
    lines, density = sample.draw(Bench("paper", **stages), documents, 5, 0, "dbpedia")
    assert len(lines) == density == 2
    assert "confidence" not in json.dumps(lines)
    lines[0]["correct"] = True
    with pytest.raises(ValueError, match="fact 2"):
        precision(lines)
    lines[1]["correct"] = False
    assert precision(lines) == pytest.approx((0.5, 0.095, 0.905), abs=0.001)
