"""Each export, read back as its users' tools read it."""

import csv
import io
import zipfile
from collections import Counter

import pyoxigraph
import pytest

from factwalk.core.errors import BadInputError
from factwalk.core.schema import Schema
from lab.kb.check_tac import faults
from lab.kb.synthetic import extraction
from tests.kb.stores import exported, text

IDA, ODD = "P:Ida Quarrie", 'O:@SUM(1);"Tarn\\vale" <b>\n#1'
ODD_SCHEMA = Schema(name="my <schema>", relations=["sold to > 1"])


@pytest.fixture
def filled(kb):
    born = (IDA, "dbo:birthPlace", "G:Chicago"), (IDA, "dbo:birthDate", "D:1950-03")
    kb.put([
        extraction("news 1", *born, (IDA, "dbo:employer", ODD, 0.7, {"from": "1980"}), metadata={"url": "https://example.org/1"}),
        extraction("b", (IDA, "wdt:P108", "O:Microsoft"), schema="wikidata"),
        extraction("c", (ODD, "sold to > 1", "N:12.5"), schema=ODD_SCHEMA),
    ])  # fmt: skip
    return kb


def test_turtle_answers_sparql_with_real_iris_and_provenance(filled):
    store = pyoxigraph.Store()
    store.load(text(filled, "turtle"), pyoxigraph.RdfFormat.TURTLE)
    (row,) = store.query("""
        PREFIX dbo: <http://dbpedia.org/ontology/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
        PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX prov: <http://www.w3.org/ns/prov#>
        SELECT ?name ?born ?url WHERE {
            ?who dbo:birthPlace/owl:sameAs <http://dbpedia.org/resource/Chicago> ; dbo:birthDate ?born ;
                <http://www.wikidata.org/prop/direct/P108>/owl:sameAs <http://www.wikidata.org/entity/Q2283> ;
                <http://www.w3.org/2000/01/rdf-schema#label> ?name .
            [] rdf:subject ?who ; rdf:predicate dbo:birthDate ; prov:wasDerivedFrom/<urn:factwalk:metadata:url> ?url
        }""")
    assert [term.value for term in row] == ["Ida Quarrie", "1950-03", "https://example.org/1"]
    assert row["born"].datatype.value.endswith("gYearMonth")
    assert ODD[2:] in {quad.object.value for quad in store}


def test_csv_has_every_relation_and_no_formula(filled):
    rows = list(csv.DictReader(io.StringIO(text(filled, "csv").removeprefix("\ufeff"), newline="")))
    assert [row["id"] for row in rows] == [relation["id"] for relation in exported(filled)]
    (job,) = (row for row in rows if row["relation"] == "dbo:employer")
    assert (job["object"], job["from"], job["document"]) == (f"'{ODD[2:]}", "1980", "news 1")


def test_neo4j_relationships_join_its_nodes(filled):
    with zipfile.ZipFile(io.BytesIO(b"".join(filled.export("neo4j")))) as archive:
        files = (archive.read(name).decode().splitlines() for name in ("nodes.csv", "relationships.csv"))
        nodes, relationships = (list(csv.DictReader(lines)) for lines in files)
    assert len(relationships) == len(exported(filled))
    assert sorted(node["id:ID"] for node in nodes) == sorted(
        {r[end] for r in relationships for end in (":START_ID", ":END_ID")}
    )
    assert {node["value"] for node in nodes if node[":LABEL"].startswith("Literal")} == {"1950-03", "12.5"}


def tac_assertions(kb):
    """The slots' lines, once the whole file is seen to keep the format's rules."""
    export = text(kb, "tac")
    assert list(faults(export)) == []
    return [line for line in (line.split("\t") for line in export.splitlines()) if len(line) == 5]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("canonical_mention", "nominal_mention", "canonical"),
        ("gpe:births_in_city", "gpe:x", "inverse"),
        ("-XX", "", "date"),
    ],
)
def test_the_check_of_tac_can_fail(filled, old, new, fault):
    assert any(fault in found for found in faults(text(filled, "tac").replace(old, new)))


def test_tac_keeps_a_documents_id_unless_it_would_break_a_line(kb):
    kb.put([extraction(name, (IDA, "dbo:employer", "O:Tarnvale")) for name in ("/news/é-1.txt", "a:b, #c")])
    tac_assertions(kb)
    assert "\t/news/é-1.txt:" in text(kb, "tac")


def test_tac_takes_its_slots_from_any_built_in_schema(filled):
    slots = tac_assertions(filled)
    assert Counter(line[1] for line in slots) == {
        "per:city_of_birth": 1, "gpe:births_in_city": 1, "per:date_of_birth": 1,
        "per:employee_or_member_of": 2, "org:employees_or_members": 2,
    }  # fmt: skip
    _, _, date, provenance, _ = next(line for line in slots if line[1] == "per:date_of_birth")
    start, end = map(int, provenance.split(",")[0].partition(":")[2].split("-"))
    assert (date, filled.document("news 1").text[start : end + 1]) == ('"1950-03-XX"', "1950-03")


def test_only_tac_cuts_a_slot_to_its_ten_best(kb):
    children = [(IDA, "per:children", f"P:Kid{n} Quarrie", 0.3 + n / 200) for n in range(12)]
    life = (IDA, "per:date_of_birth", "D:1900-01-01"), (IDA, "per:date_of_death", "D:1990-06-01")
    kb.put([extraction("a", *children, *life, (IDA, "per:city_of_death", "G:Seattle"), schema="tac-kbp")])
    slots = tac_assertions(kb)
    counts = Counter(line[1] for line in slots)
    assert (counts["per:children"], counts["per:parents"], counts["per:age"], counts["per:country_of_death"]) == (
        10,
        10,
        1,
        0,
    )
    assert min(float(line[4]) for line in slots) == 0.31
    assert len(exported(kb, relation="per:children")) == 12


def test_an_export_does_not_see_what_is_written_meanwhile(filled):
    expected, chunks = text(filled, "csv"), filled.export("csv")
    first = next(chunks)
    filled.delete("news 1")
    assert (first + b"".join(chunks)).decode() == expected


def test_an_unknown_format_is_refused_at_once(kb):
    with pytest.raises(BadInputError, match="turtle"):
        kb.export("xml")
