from collections import defaultdict
from itertools import product

import pytest

from factwalk.core.schema import trained_types
from factwalk.core.schema_files import BUILT_IN, resolve
from factwalk.core.trained import directed, trained_relations
from lab.schemas.mappings import read_links
from lab.schemas.tables import PAGE, render


def names_by_fact(schema):
    """For each trained relation, pair of types and kind of place, the names that the fact would take."""
    names = defaultdict(set)
    for relation in resolve(schema).relations:
        for entry in relation.same_as:
            trained, swapped = directed(entry)
            subjects, objects = trained_types(entry)
            for ends in product(set(subjects) & set(relation.subject), set(objects) & set(relation.object)):
                names[trained, ends[::-1] if swapped else ends, relation.place].add(relation.name)
    return names


@pytest.mark.parametrize(
    ("schema", "both_ways"),
    [
        ("dbpedia", set()),
        ("business", set()),
        ("wikidata", {"wdt:P674", "wdt:P1441"}),
        ("tac-kbp", {"per:parents", "per:children", "org:parents", "org:subsidiaries", "org:members", "org:member_of"}),
    ],
)
def test_a_trained_fact_has_one_name(schema, both_ways):
    assert {name for names in names_by_fact(schema).values() if len(names) > 1 for name in names} == both_ways


@pytest.mark.parametrize("schema", ["dbpedia", "wikidata"])
def test_an_ontologys_types_block_no_trained_fact(schema):
    names = names_by_fact(schema)
    for trained in (trained_relations()[key] for key in {key for key, _, _ in names}):
        assert all((trained.name, ends, None) in names for ends in product(trained.subject, trained.object))


@pytest.mark.parametrize("schema", ["dbpedia", "wikidata", "tac-kbp"])
def test_the_shipped_schema_was_built_from_todays_mappings(schema):
    shipped = [relation.same_as for relation in resolve(schema).relations if relation.same_as]
    assert sorted(shipped) == sorted(tuple(link.same_as for link in links) for links in read_links(schema).values())


@pytest.mark.parametrize("schema", BUILT_IN)
def test_births_deaths_and_foundings_happen_once(schema):
    once = {f"{event}_{what}" for event in ("birth", "death", "founding") for what in ("date", "place")}
    assert {r.single_valued for r in resolve(schema).relations if once & set(r.same_as)} == {True}


def test_tac_has_41_slots_and_each_entity_slot_has_an_inverse_for_each_filler():
    relations = resolve("tac-kbp").relations
    slots = [relation for relation in relations if relation.offered]
    assert len(slots) == 41
    assert all(slot.same_as for slot in slots)
    assert sum(slot.place == "state" for slot in slots) == 4
    inverses = {r.subject: r.name for r in relations if r.inverse == "org:founded_by"}
    assert inverses[("GPE",)] == "gpe:organizations_founded"
    assert len(inverses) == 3


def test_synonyms_and_identifiers_are_in_dbpedia_but_not_offered():
    relations = {relation.name: relation for relation in resolve("dbpedia").relations}
    assert len(relations) > 2800
    assert not any(relations[f"dbo:{name}"].offered for name in ("founder", "child", "wikiPageID", "isbn"))
    assert relations["dbo:foundedBy"].same_as == ("founder",)
    assert relations["dbo:cinematography"].offered


def test_the_page_of_relations_is_current():
    assert PAGE.read_text("utf-8") == render(), "run python -m lab.schemas.tables"
