"""Confirming and rejecting facts."""

import io
import zipfile

import pytest

from factwalk.core.errors import NotFoundError
from factwalk.kb.views import EXPORT_FILES, VerdictQuery
from lab.kb.synthetic import extraction
from tests.kb.stores import entity_id, follow, listed, triples

IDA = "P:Ida Quarrie"


def born(name, year=1901, confidence=0.8, *more):
    return extraction(name, (IDA, "per:date_of_birth", f"D:{year}", confidence), *more, schema="tac-kbp")


def statement(stored):
    return stored.result.relations[0].id


def years(kb, **query):
    return sorted(relation.object.name for relation in listed(kb, **query) if relation.object.type == "DATE")


def whole(kb, format):
    data = b"".join(kb.export(format))
    if format != "neo4j":
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_rejected_fact_is_in_no_query_and_no_export_until_that_is_taken_back(kb):
    kb.put([first := born("a", "1901-05-20")])
    copy = {}
    cursor = follow(kb, copy, None)
    assert all(b"1901-05-20" in whole(kb, format) for format in EXPORT_FILES)
    verdict = kb.judge(statement(first), "rejected")
    ida = entity_id(first, "Ida Quarrie")
    assert years(kb, all=True) == kb.entity(ida).relations == kb.neighbourhood(ida).relations == []
    assert not any(b"1901-05-20" in whole(kb, format) for format in EXPORT_FILES)
    cursor = follow(kb, copy, cursor)
    assert copy == {}
    assert kb.relation(verdict.id).verdict == "rejected"
    kb.withdraw(verdict.id)
    follow(kb, copy, cursor)
    assert (years(kb), len(copy), kb.verdicts().items) == (["1901-05-20"], 1, [])


def test_it_stays_out_when_its_document_comes_again_or_another_says_the_same(kb):
    kb.put([first := born("a")])
    kb.judge(statement(first), "rejected")
    kb.put([born("a", 1901, 0.99, (IDA, "per:title", "C:painter"))])
    assert years(kb) == []
    kb.delete("a")
    assert [verdict.relation for verdict in kb.verdicts().items] == [None]
    kb.put([born("a"), other := born("b")])
    assert years(kb) == []
    (on_other,) = kb.verdicts(VerdictQuery(document="b")).items
    assert (on_other.id, on_other.verdict) == (statement(other), "rejected")
    kb.withdraw(statement(other))
    assert years(kb) == ["1901"]


def test_it_stays_out_when_its_subject_joins_another_cluster(kb):
    stored = [extraction(name, (f"P:{name} Quarrie", "dbo:employer", "O:Brisa Mills")) for name in ("Ida", "Una")]
    kb.put(stored)
    for rejected in stored:
        kb.judge(statement(rejected), "rejected")
        merge = kb.merge([each.result.entities[0].id for each in stored])
        assert triples(kb) == set()
        kb.undo(merge.id)
        kb.withdraw(statement(rejected))
        assert len(triples(kb)) == 2


def test_a_verdict_decides_between_rivals(kb):
    def founded(name, year, confidence):
        return extraction(name, ("O:Tarnvale Mills", "dbo:foundingDate", f"D:{year}", confidence))

    kb.put([strong := founded("a", 1901, 0.99), weak := founded("b", 1902, 0.6)])
    kb.judge(statement(strong), "rejected")
    assert years(kb, all=True) == ["1902"]
    kb.withdraw(statement(strong))
    assert years(kb) == ["1901"]
    assert kb.judge(statement(weak), "confirmed").relation.confidence == 1
    assert (years(kb), years(kb, all=True)) == (["1902"], ["1901", "1902"])
    kb.judge(statement(weak), "rejected")
    assert [verdict.verdict for verdict in kb.verdicts().items] == ["rejected"]


@pytest.mark.parametrize("relation", ["per:parents", "per:children"])
def test_a_fact_and_its_inverse_fall_together(kb, relation):
    kb.put([extraction("a", (IDA, "per:parents", "P:Tom Quarrie"), schema="tac-kbp")])
    (chosen,) = listed(kb, relation=relation)
    kb.judge(chosen.id, "rejected")
    kb.put([extraction("b", (IDA, "per:parents", "P:Tom Quarrie"), schema="tac-kbp")])
    assert triples(kb) == set()


def test_what_follows_from_a_rejected_fact_falls_with_it(kb):
    def lives(name):
        return extraction(name, (IDA, "per:city_of_birth", "G:Chicago"), schema="tac-kbp")

    kb.put([first := lives("a")])
    before = triples(kb)
    assert ("Ida Quarrie", "per:stateorprovince_of_birth", "Illinois") in before
    kb.judge(statement(first), "rejected")
    kb.put([lives("b")])
    assert triples(kb, subject="Ida Quarrie") == set()
    kb.withdraw(statement(first))
    assert triples(kb) == before


def test_an_unknown_id_is_an_error(kb):
    kb.put([stored := born("a")])
    with pytest.raises(NotFoundError, match="No stored relation"):
        kb.judge("r_none", "rejected")
    with pytest.raises(NotFoundError, match="confirmed or rejected"):
        kb.withdraw(statement(stored))
