"""One document's links, post-processing and inferences."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.schema import Schema
from factwalk.core.trained import directed, trained_relations
from factwalk.kb import dates
from factwalk.kb.enrichment import enrich
from factwalk.kb.rules import BOUNDS, RULES
from lab.kb.synthetic import extraction
from tests.kb.stores import triple

IDA, BO, CY = "P:Ida Quarrie", "P:Bo Penhale", "P:Cy Ossett"


def relations(*facts, schema="tac-kbp", **fields):
    return {triple(r): r for r in extraction("d", *facts, schema=schema, **fields).result.relations}


def objects(found, name):
    return sorted(object_ for _, relation, object_ in found if relation == name)


def test_rules_name_only_trained_relations():
    used = {directed(name)[0] for rule in RULES for name in (*rule.steps, rule.then)} | BOUNDS.keys()
    assert used <= trained_relations().keys()


def test_a_city_gives_its_state_and_country():
    result = extraction("d", (IDA, "per:city_of_death", "G:Seattle"), schema="tac-kbp").result
    found = {triple(r): r for r in result.relations}
    state = found["Ida Quarrie", "per:stateorprovince_of_death", "Washington"]
    assert (state.inferred.premises, state.evidence) == ([result.relations[0].id], [])
    assert ("United States", "gpe:deaths_in_country", "Ida Quarrie") in found
    assert [entity.name for entity in result.entities if not entity.mentions] == ["Washington", "United States"]


@pytest.mark.parametrize(
    ("places", "states"),
    [
        (["G:Springfield"], []),
        (["G:Springfield", "G:Oregon"], ["Oregon"]),
        (["G:Zorbury", "G:Zorb County", "G:Vermont"], ["Vermont"]),
        (["G:Athens", "G:Georgia"], ["Georgia"]),
        (["G:Seattle", "G:Peru"], ["Washington"]),
    ],
)
def test_the_text_says_which_town_is_meant(places, states):
    found = relations(places, (IDA, "per:city_of_birth", places[0]))
    assert objects(found, "per:stateorprovince_of_birth") == states


@pytest.mark.parametrize(
    ("schema", "names"), [("wikidata", ("wdt:P131", "wdt:P17")), ("dbpedia", ("dbo:isPartOf", "dbo:country"))]
)
def test_places_chain_up_to_their_country(schema, names):
    found = relations(
        ("G:Zorbury", names[0], "G:Zorb County"), ("G:Zorb County", names[0], "G:Vermont"), ["G:USA"], schema=schema
    )
    assert {("Zorbury", names[0], "Vermont"), ("Zorbury", names[1], "USA")} <= found.keys()
    ids = {relation.id for relation in found.values()}
    assert all(set(r.inferred.premises) <= ids for r in found.values() if r.inferred)


def test_a_text_that_states_nothing_gets_nothing_from_the_gazetteer():
    assert relations(["G:Lyon", "G:France"], schema="wikidata") == {}


@pytest.mark.parametrize(
    ("born", "died", "ages"),
    [("1940-05-02", "2000-05-01", ["59"]), ("1940-05-02", "2000-05-02", ["60"]), ("1940-04", "2000-05-01", ["60"]),
     ("1940-05", "2000-05-01", []), ("1940", "2000-05-01", [])],
)  # fmt: skip
def test_an_age_is_inferred_only_where_it_is_certain(born, died, ages):
    found = relations((IDA, "per:date_of_birth", f"D:{born}"), (IDA, "per:date_of_death", f"D:{died}"))
    assert objects(found, "per:age") == ages


@given(st.dates(), st.dates())
def test_an_age_from_vague_dates_agrees_with_the_exact_one(born, died):
    exact = died.year - born.year - ((died.month, died.day) < (born.month, born.day))
    assert dates.age_at(born.isoformat(), died.isoformat()) == exact
    assert dates.age_at(born.isoformat()[:7], died.isoformat()) in (exact, None)


def in_one_sentence(*facts, schema="tac-kbp"):
    document, parse, result, task, _ = extraction("d", *facts, schema=schema, enriched=False)
    for relation in result.relations:
        relation.evidence[0].start = 0
    return document, parse, result, task


def test_an_age_at_death_gives_the_likelier_year_of_birth_with_its_odds():
    arguments = in_one_sentence((IDA, "per:date_of_death", "D:2000-02-01", 1.0), (IDA, "per:age", "N:60", 1.0))
    (birth,) = (relation for relation in enrich(*arguments).relations if relation.inferred)
    assert (birth.object.value, round(birth.confidence, 1)) == ("1939", 0.9)
    apart = relations((IDA, "per:date_of_death", "D:2000-02-01"), (IDA, "per:age", "N:25"))
    assert objects(apart, "per:date_of_birth") == []


@pytest.mark.parametrize(
    ("title", "gap", "is_top"),
    [
        ("vice president", 4, True),
        ("CFO", 1, True),
        ("president", 40, False),
        ("clerk", 4, False),
        ("aide to the president", 4, False),
    ],
)
def test_a_top_title_beside_the_employer_makes_a_top_employee(title, gap, is_top):
    arguments = in_one_sentence((IDA, "per:title", f"C:{title}"), (IDA, "per:employee_or_member_of", "O:Tarnvale"))
    held, employer = (relation.evidence[0].object for relation in arguments[2].relations)
    employer.start, employer.end = held.end + gap, held.end + gap + 8
    found = set(map(triple, enrich(*arguments).relations))
    assert (("Tarnvale", "org:top_members_employees", "Ida Quarrie") in found) == is_top


@pytest.mark.parametrize(
    ("first", "second", "third"),
    [
        ("children", "siblings", "children"), ("children", "spouse", "other_family"),
        ("children", "children", "other_family"), ("spouse", "children", "children"),
        ("spouse", "parents", "other_family"), ("spouse", "siblings", "other_family"),
        ("parents", "parents", "other_family"), ("parents", "siblings", "other_family"),
        ("parents", "spouse", "parents"),
    ],
)  # fmt: skip
def test_the_family_table(first, second, third):
    found = relations((IDA, f"per:{first}", BO, 1.0), (BO, f"per:{second}", CY, 1.0))
    confidence = found["Ida Quarrie", f"per:{third}", "Cy Ossett"].confidence
    may_be_a_step = "spouse" in (first, second) and third != "other_family"
    assert confidence < 0.7 if may_be_a_step else confidence >= 0.9


def test_the_default_schema_says_each_thing_once():
    facts = (IDA, "dbo:spouse", BO), (CY, "dbo:parent", IDA), ("G:Porto", "dbo:isPartOf", "G:Portugal")
    found = relations(*facts, ("G:Lyon", "dbo:country", "G:France"), ["G:Turin", "G:Italy"], schema="dbpedia")
    assert [key for key, relation in found.items() if relation.inferred] == []


def test_a_chief_executive_is_not_called_a_key_person_too():
    stated = (IDA, "dbo:office", "C:CEO"), (IDA, "dbo:employer", "O:Tarnvale"), ("O:Tarnvale", "dbo:ceo", IDA)
    for count, added in ((2, ["dbo:keyPerson"]), (3, [])):
        arguments = in_one_sentence(*stated[:count], schema="dbpedia")
        held, employer = (relation.evidence[0].object for relation in arguments[2].relations[:2])
        employer.start, employer.end = held.end + 4, held.end + 12
        assert [relation.relation for relation in enrich(*arguments).relations if relation.inferred] == added


def test_only_wikidata_guesses_from_the_setting(factwalk):
    text = "Zorbury is a village in Norway. Ida Quarrie was born in Zorbury. It lies near Bergen and Lake Quell."
    guessed = {
        schema: [
            r for r in factwalk.extract(text, schema=schema).relations if r.inferred and r.inferred.rule == "setting"
        ]
        for schema in ("wikidata", "dbpedia")
    }
    assert guessed["wikidata"] and all(r.confidence < 0.99 for r in guessed["wikidata"])
    assert guessed["dbpedia"] == []


def test_nothing_follows_through_a_marriage_that_has_ended():
    found = relations((IDA, "per:spouse", BO, 0.9, {"former": True}), (BO, "per:parents", CY))
    assert objects(found, "per:other_family") == []
    assert found["Bo Penhale", "per:spouse", "Ida Quarrie"].qualifiers.former


def test_a_custom_schema_gets_only_the_inverses_that_it_names():
    schema = Schema(name="s", relations=[{"name": "taught", "inverse": "studied under"}, "studied under", "met"])
    found = relations((IDA, "taught", BO), (IDA, "met", CY), schema=schema)
    assert [key for key, relation in found.items() if relation.inferred] == [
        ("Bo Penhale", "studied under", "Ida Quarrie")
    ]


@pytest.mark.parametrize(
    "absurd",
    [
        (IDA, "per:age", "N:212"),
        (IDA, "per:spouse", "O:Tarnvale"),
        (IDA, "per:siblings", IDA),
        (IDA, "per:date_of_death", "D:1890", 0.6),
        (BO, "per:date_of_birth", "D:2031"),
    ],
)
def test_what_cannot_be_true_is_dropped(absurd):
    assert list(relations((IDA, "per:date_of_birth", "D:1950"), absurd, date="2020-01-01")) == [
        ("Ida Quarrie", "per:date_of_birth", "1950")
    ]


@pytest.mark.parametrize(
    ("text", "name", "link"),
    [
        (
            "Albert Einstein, the physicist, wrote to a friend.",
            "Albert Einstein",
            "dbpedia.org/resource/Albert_Einstein",
        ),
        ("She has worked at Microsoft since May.", "Microsoft", "entity/Q2283"),
        ("They flew to Toronto.", "Toronto", "geonames.org/6167865/"),
        ("They flew to Toronto.", "Toronto", "entity/Q172"),
        ("He grew up in Athens, Georgia.", "Athens", "geonames.org/4180386/"),
        ("Tom Hanks, a plumber, fixed our sink.", "Tom Hanks", None),
        ("Our beekeeper Albert Einstein sells honey.", "Albert Einstein", None),
        ("Michael Douglas has joined the parish council in Truro.", "Michael Douglas", None),
        ("Barack Obama was born in Honolulu.", "Barack Obama", "entity/Q76"),
        ("They flew to Italy.", "Italy", "entity/Q38"),
        ("They flew to Singapore.", "Singapore", "entity/Q334"),
        ("Michael Jordan, a dentist, lives in Leeds.", "Michael Jordan", None),
        ("We asked Ida Quarrie.", "Ida Quarrie", None),
    ],
)
def test_links(factwalk, text, name, link):
    (entity,) = (entity for entity in factwalk.extract(text).entities if entity.name.partition(",")[0] == name)
    assert any(found.endswith(link) for found in entity.links) if link else entity.links == []


def test_a_year_of_birth_rules_a_famous_namesake_out():
    years = [extraction("d", ("P:Marie Curie", "dbo:birthDate", f"D:{year}")) for year in (1867, 1991)]
    assert [bool(read.result.entities[0].links) for read in years] == [True, False]


def test_enriching_needs_no_database_library():
    code = "import sys, factwalk.kb.enrichment, factwalk.kb.views; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
