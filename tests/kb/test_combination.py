"""What several documents' statements come to."""

import pytest

from factwalk.core.schema import Schema
from lab.kb.synthetic import extraction
from tests.kb.stores import listed, triples

MILL = "O:Tarnvale Mills"
STORY = " ".join(f"word{number}" for number in range(60))
OFFICES = Schema(name="offices", relations=[{"name": "head", "single_valued": True}])


def lettered(*items):
    return zip("abcdef", items, strict=False)


def founded(name, date, confidence=0.8, **options):
    return extraction(name, (MILL, "dbo:foundingDate", f"D:{date}", confidence), **options)


def values(kb, **query):
    return sorted(relation.object.name for relation in listed(kb, **query))


def test_independent_documents_raise_confidence_and_copies_do_not(kb):
    kb.put([founded("a", 1901, opening=STORY), founded("b", 1901, opening=f"Wire service: {STORY}")])
    (relation,) = listed(kb)
    assert (relation.confidence, relation.support, len(relation.evidence)) == (0.8, 2, 2)
    kb.put([founded("c", 1901)])
    assert listed(kb)[0].confidence == 0.96


def test_two_sources_beat_one_story_told_three_times(kb):
    copies = [founded(f"copy{n}", 1903, 0.99, opening=f"{STORY} {n}") for n in range(3)]
    kb.put([*copies, founded("a", 1901), founded("b", 1901)])
    assert values(kb) == ["1901"]
    assert values(kb, all=True) == ["1901", "1903"]
    loser = kb.relation(copies[0].result.relations[0].id)
    assert (loser.best, [(rival.object.value, rival.best) for rival in loser.rivals]) == (False, [("1901", True)])
    kb.delete("a")
    assert values(kb) == ["1903"]


def test_a_precise_date_absorbs_those_that_agree(kb):
    stored = [founded("a", "1901"), founded("b", "1901-05"), founded("c", "1901-05-20")]
    kb.put([*stored, founded("d", 1902), founded("e", 1902)])
    assert (values(kb), values(kb, all=True)) == (["1901-05-20"], ["1901-05-20", "1902"])
    relation = kb.relation(stored[0].result.relations[0].id)
    assert (relation.confidence, {evidence.document for evidence in relation.evidence}) == (0.992, set("abc"))
    assert values(kb, document="a") == ["1901-05-20"]
    kb.delete("c")
    assert values(kb, all=True) == ["1901-05", "1902"]


def test_a_city_absorbs_its_state(kb):
    kb.put(
        [
            extraction(n, ("P:Ida Quarrie", "dbo:birthPlace", f"G:{p}"))
            for n, p in lettered("Ohio", "Ohio", "Cincinnati")
        ]
    )
    assert values(kb, relation="dbo:birthPlace", all=True) == ["Cincinnati"]


def head(name, person, confidence=0.9, **qualifiers):
    qualifiers = {key.rstrip("_"): value for key, value in qualifiers.items()}
    return extraction(name, (MILL, "head", f"P:{person} Quarrie", confidence, qualifiers), schema=OFFICES)


@pytest.mark.parametrize(
    ("day", "expected"),
    [("1989-01-01", ""), ("1995", "Ann"), ("2003-06-01", "Bo"), ("2007-01-01", "Ann"), ("2030-01-01", "Cy")],
)
def test_values_of_different_times_do_not_compete(kb, day, expected):
    kb.put(
        [head("a", "Ann", from_="1990"), head("b", "Ann", until="2000"), head("c", "Bo", from_="2000", until="2005")]
    )
    kb.put([head("d", "Ann", from_="2005", until="2010"), head("e", "Cy"), head("f", "Di", former=True)])
    assert len(values(kb)) == 4
    assert values(kb, on=day) == [f"{name} Quarrie" for name in expected.split()]


def test_a_successor_ends_an_open_term(kb):
    kb.put([head("a", "Ann", from_="1990"), head("b", "Bo", from_="2000")])
    assert (values(kb, on="1999-01-01"), values(kb, on="2001-01-01")) == (["Ann Quarrie"], ["Bo Quarrie"])


def test_values_of_one_time_compete(kb):
    kb.put([head("a", "Ann", 0.7, from_="1990", until="2000"), head("b", "Bo", from_="1992", until="1999")])
    assert values(kb) == ["Bo Quarrie"]


def test_what_follows_from_a_losing_value_loses_with_it(kb):
    towns = lettered("Zorbury", "Zorbury", "Chicago")
    kb.put([extraction(n, ("P:Ida Quarrie", "per:city_of_birth", f"G:{town}"), schema="tac-kbp") for n, town in towns])
    assert triples(kb) == {
        ("Ida Quarrie", "per:city_of_birth", "Zorbury"),
        ("Zorbury", "gpe:births_in_city", "Ida Quarrie"),
    }
    kb.delete("a")
    kb.delete("b")
    assert ("Ida Quarrie", "per:stateorprovince_of_birth", "Illinois") in triples(kb)


def test_a_relation_and_its_inverse_support_each_other(kb):
    people = "P:Ida Quarrie", "P:Bo Penhale"
    kb.put([extraction(n, (ends[0], "dbo:spouse", ends[1], 0.8)) for n, ends in lettered(people, people[::-1])])
    assert [(relation.confidence, relation.inferred) for relation in listed(kb)] == [(0.96, None)] * 2


def test_inferences_across_documents_go_with_their_premises(kb):
    ida, bo, cy = "P:Ida Quarrie", "P:Bo Penhale", "P:Cy Ossett"
    facts = [(ida, "per:parents", bo), (cy, "per:spouse", ida)]
    facts += [(bo, "per:date_of_birth", "D:1920-08-01"), (bo, "per:date_of_death", "D:1990-03-01")]
    kb.put([extraction(name, fact, schema="tac-kbp") for name, fact in lettered(*facts)])
    (in_law,) = listed(kb, subject="Bo Penhale", relation="per:other_family")
    assert (in_law.object.name, in_law.inferred.rule) == ("Cy Ossett", "in-law")
    assert {e.document for premise in in_law.inferred.premises for e in kb.relation(premise).evidence} == set("ab")
    assert values(kb, relation="per:age") == ["69"]
    kb.put([extraction("b", [cy], schema="tac-kbp")])
    kb.delete("d")
    assert values(kb, relation="per:other_family", all=True) == values(kb, relation="per:age", all=True) == []
