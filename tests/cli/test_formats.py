import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.cli.formats import WRITERS
from factwalk.core.escaping import for_terminal
from factwalk.core.result import Argument, Qualifiers, Relation, Result

HOSTILE = "[red]x[/] \x1b]0;title\x07 \x9b2J \u202e :smile:"


def result_about(name):
    fact = Relation(
        id="r_1",
        subject=Argument(id="e_1", name=name, type="PERSON"),
        relation="dbo:elevation",
        object=Argument(name="minus five", type="NUMBER", value="-5"),
        confidence=0.5,
        qualifiers=Qualifiers(former=True, said_by="Ola"),
        evidence=[],
    )
    denied = fact.model_copy(update={"modality": "denied"})
    return Result(id=name, schema_name="s", entities=[], relations=[fact], open_relations=[], unasserted=[denied])


@pytest.mark.parametrize("name", WRITERS)
def test_text_cannot_command_the_terminal(name, capsys):
    WRITERS[name]()(result_about(HOSTILE))
    shown = capsys.readouterr().out
    assert not set("\x1b\x07\x9b\u202e") & set(shown)
    assert "[red]x[/]" in shown
    assert ":smile:" in shown


@given(st.text())
def test_escaped_json_means_the_same_and_stays_one_line(text):
    (line,) = for_terminal(json.dumps(text, ensure_ascii=False)).splitlines()
    assert json.loads(line) == text


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1"])
def test_text_cannot_become_a_formula_and_a_number_stays_one(formula, capsys):
    WRITERS["csv"]()(result_about(formula))
    stated, denied = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert stated["subject"] == stated["document"] == f"'{formula.strip()}"
    assert (stated["value"], stated["qualifiers"]) == ("-5", "former; said by Ola")
    assert (stated["kind"], denied["kind"]) == ("stated", "denied")


def test_the_table_marks_what_is_not_asserted(capsys):
    WRITERS["table"]()(result_about("Kai"))
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines() if "dbo:" in line]
    assert rows == [
        "Kai dbo:elevation minus five 0.50 former; said by Ola",
        "Kai dbo:elevation minus five 0.50 denied; former; said by Ola",
    ]
