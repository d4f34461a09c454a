import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

from lab.evaluation.scores import Tally
from lab.operations.topology import ROOT
from lab.speed import entailment
from lab.speed.library import Race
from lab.speed.measuring import SERVER, SERVICES, Figures
from lab.speed.report import report
from lab.speed.servers import Latency, Served
from lab.speed.texts import WEB
from lab.speed.timing import Cost

PAGE = "Ida Berg was born in Malmö in 1950 and has worked for Halden Foods for many years. She lives in Oslo.\n"


def rows(markdown):
    cells = (line.strip("| ").split(" | ") for line in markdown.splitlines() if line.startswith("| "))
    return [(first, *rest) for first, *rest in cells]


@pytest.mark.skipif(sys.platform != "linux", reason="The benchmark chooses its cores and reads /proc.")
def test_the_benchmark_runs(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/web.jsonl").write_text((json.dumps({"text": PAGE * 10}) + "\n") * 2)
    options = ["--data", tmp_path, "--sentences=2", "--lists=1", "--book=2000", "--parts", "library", "server"]
    printed = subprocess.check_output([sys.executable, "-m", "lab.speed", *options], cwd=ROOT, text=True)
    table = {first: rest for first, *rest in rows(printed)}
    assert [table[kind][0] for kind in (WEB, "single sentences", "name-dense lists", "one book")] == list("2211")
    assert table[WEB][1] == "480"
    assert len(table["grounder"]) == 4
    assert 0.1 < float(table["Resident GB of a worker"][1]) < 10
    assert "One sentence through `POST /extract`, over stock spaCy" in table


def test_targets_and_sizes_follow_from_the_figures():
    figures = Figures(
        races={WEB: Race(documents=1000, tokens=200_000, batch_size=8, stock=54, stages={"parser": 9, "rest": 27})},
        served={
            SERVER: {WEB: Served(Cost(cpu=72, wall=80), 36, storing=18, stored_bytes=5e7, worker_megabytes=900)},
            SERVICES: {WEB: Served(Cost(cpu=90, wall=95), 36, storing=36, stored_bytes=6e7, worker_megabytes=900)},
        },
        unstored=Served(Cost(cpu=48, wall=50), 36, storing=0, stored_bytes=0, worker_megabytes=900),
        two_cores={SERVER: (Cost(72, 80), Cost(74, 40))},
        latency=Latency(ours=0.016, stock=0.004),
    )
    assert set(rows(report(figures))) >= {
        ("Tokens a second on one core, over stock spaCy's", "1.0 or more", "1.50 (5,556 against 3,704)", "yes"),
        ("Two cores over one: embedded server", "1.8 or more", "2.00", "yes"),
        ("Embedded server with storing, per CPU second, over the library", "0.75 or more", "0.50", "**no**"),
        (
            "Separate services without storing, per CPU second, over the library",
            "0.65 or more",
            "0.75 (0.40 with storing)",
            "yes",
        ),
        ("One sentence through `POST /extract`, over stock spaCy", "3 at most", "4.00 (16.0 ms against 4.0)", "**no**"),
        (WEB, "1,000", "200,000", "270 (8)", "180", "360", "450"),
        ("parser", "45 (25%)"),
        ("1,000,000", SERVER, "20", "1", "50 GB", "5.0", "Cores, up to 4"),
        ("100,000,000", SERVER, "2,000", "84", "5,000 GB", "500.0", "The store's one writer"),
    }


def test_the_baseline_asks_about_each_typed_pair_and_is_scored_on_its_spans():
    doc = Doc(spacy.blank("en").vocab, ["Her", "home", "is", "Oslo"], ents=["O", "O", "O", "B-GPE"])
    asked = {question.hypothesis: question for question in entailment.questions(0, doc[:])}
    assert set(asked) == {"she was born in Oslo.", "she lived in Oslo.", "The nationality of she is Oslo."}
    fact = {"propertyId": "PLACE_OF_RESIDENCE", "subjectStart": 0, "subjectEnd": 3, "objectStart": 12, "objectEnd": 16}
    labelled = [{"propertyName": name} for name in ("PLACE_OF_RESIDENCE", "PLACE_OF_BIRTH")]
    passage = {"passageStart": 0, "passageEnd": 16, "passageText": doc.text, "facts": [fact]}
    row = {"documentText": doc.text, "passages": [passage | {"exhaustivelyAnnotatedProperties": labelled}]}
    assert entailment.scored([row], list(asked.values())) == Tally(found=1, wrong=1, missed=0)
