import pytest

from factwalk.core.schema import Schema

CLIFTON = "Fred James Clifton taught philosophy. Lucille Clifton, whom he married in 1958, was born in 1936."


def triples(relations):
    return {
        (relation.subject.name, relation.relation, relation.object.name) for relation in relations if relation.evidence
    }


def test_the_papers_three_pairs_are_kept(factwalk):
    result = factwalk.extract(CLIFTON, method="paper")
    pairs = {frozenset((subject, object_)) for subject, _, object_ in triples(result.relations + result.open_relations)}
    lucille, fred = "Lucille Clifton", "Fred James Clifton"
    assert pairs == {frozenset(pair) for pair in [(lucille, "1936"), (fred, "1958"), (lucille, fred)]}


def test_a_custom_schema_is_grounded_by_name_and_type(factwalk):
    schema = Schema(
        name="lives",
        relations=[{"name": name, "subject": "PERSON", "object": "GPE"} for name in ("bornIn", "diedIn", "visited")],
    )
    result = factwalk.extract("Maria Lind died in Oslo. Peter Olsen joined Siemens.", method="paper", schema=schema)
    assert triples(result.relations) == {("Maria Lind", "diedIn", "Oslo")}
    assert triples(result.open_relations) == {("Peter Olsen", "joined", "Siemens")}


@pytest.mark.parametrize(("place", "kind"), [("Oslo", "cit"), ("Texas", "state"), ("Kenya", "countr")])
def test_the_gazetteer_chooses_among_tacs_slots(factwalk, place, kind):
    result = factwalk.extract(f"Maria Lind died in {place}.", method="paper", schema="tac-kbp")
    (slot,) = (
        name for subject, name, object_ in triples(result.relations) if (subject, object_) == ("Maria Lind", place)
    )
    assert slot.startswith(f"per:{kind}")


def test_the_least_confidence_is_kept_to(factwalk):
    confidences = sorted(relation.confidence for relation in factwalk.extract(CLIFTON, method="paper").relations)
    kept = factwalk.extract(CLIFTON, method="paper", min_confidence=confidences[-1]).relations
    assert [relation.confidence for relation in kept] == confidences[-1:] != confidences


def test_a_document_is_grounded_the_same_in_any_batch(factwalk):
    results = list(factwalk.stream(["Siemens was founded in Berlin.", CLIFTON], method="paper"))
    assert results[1] == factwalk.extract(CLIFTON, method="paper")
