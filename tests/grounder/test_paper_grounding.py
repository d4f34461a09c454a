import numpy as np
import pytest

from factwalk.core.document import Document
from factwalk.core.schema import Schema
from factwalk.core.stages import Task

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


@pytest.fixture
def ground(parser, extractor, grounder):
    """Grounds a sentence's one pair with the given roles, whatever the role rule says."""

    def with_roles(text, schema, first=0):
        task = Task(target=schema, method="paper")
        (sentence,) = parser.parse([Document(text=text)])[0].sentences
        (candidates,) = extractor.extract([sentence], task)
        candidates.pairs = np.roll(np.sort(candidates.pairs), first)
        (statement,) = grounder.ground([sentence], [candidates], task)[0].statements
        return sentence.mentions[statement.subject].name, statement.relation

    return with_roles


def test_a_custom_schema_is_grounded_by_name_and_type(ground):
    relations = [{"name": name, "subject": "PERSON", "object": "GPE"} for name in ("bornIn", "diedIn", "visited")]
    schema = Schema(name="lives", relations=relations)
    assert ground("Maria Lind died in Oslo.", schema) == ("Maria Lind", "diedIn")
    assert ground("Maria Lind toured Kenya.", schema) == ("Maria Lind", "visited")
    assert ground("Peter Olsen joined Siemens.", schema) == ("Peter Olsen", None)


def test_the_roles_stand_unless_a_literal_would_be_the_subject(ground):
    schema = Schema(name="lives", relations=[{"name": "diedIn", "subject": "PERSON", "object": ["GPE", "DATE"]}])
    assert ground("Maria Lind died in Oslo.", schema, first=1)[1] is None
    assert ground("Maria Lind died in 1990.", schema, first=1) == ("Maria Lind", "diedIn")


@pytest.mark.parametrize(("place", "kind"), [("Bergen", "city"), ("Texas", "state"), ("Kenya", "country")])
def test_the_gazetteer_chooses_among_places(ground, place, kind):
    relations = [{"name": f"{each}_of_death", "place": each} for each in ("city", "state", "country")]
    assert ground(f"Maria Lind died in {place}.", Schema(name="deaths", relations=relations))[1] == f"{kind}_of_death"


def test_a_pair_with_no_relation_and_no_phrase_is_still_open(factwalk):
    schema = Schema(name="sums", relations=[{"name": "costs", "object": "NUMBER"}])
    result = factwalk.extract("Maria Lind died in Oslo.", method="paper", schema=schema)
    assert triples(result.open_relations) == {("Maria Lind", "died in", "Oslo")}


def test_the_least_confidence_is_kept_to(factwalk):
    confidences = sorted(relation.confidence for relation in factwalk.extract(CLIFTON, method="paper").relations)
    kept = factwalk.extract(CLIFTON, method="paper", min_confidence=confidences[-1]).relations
    assert [relation.confidence for relation in kept] == confidences[-1:] != confidences


def test_a_document_is_grounded_the_same_in_any_batch(factwalk):
    results = list(factwalk.stream(["Siemens was founded in Berlin.", CLIFTON], method="paper"))
    assert results[1] == factwalk.extract(CLIFTON, method="paper")
