"""The default method from text to facts, with the shipped model. The sentences are model-written."""

import random
import shutil

import pytest

from factwalk.core.document import Document
from factwalk.core.errors import UnavailableError
from factwalk.core.schema import Schema
from factwalk.grounder.learned.encoder import SHIPPED
from factwalk.grounder.learned.grounding import LearnedGrounder

BIOGRAPHY = "Runa Eklund is a Swedish chemist. She was born in Malmö on 2 June 1964 and works for Veldt Labs."


def stated(result):
    found = (relation for relation in result.relations if not relation.inferred)
    return {(r.subject.name, r.relation, r.object.value or r.object.name): r for r in found}


@pytest.mark.parametrize(
    ("schema", "born", "employer"),
    [
        ("dbpedia", "dbo:birthPlace", "dbo:employer"),
        ("wikidata", "wdt:P19", "wdt:P108"),
        ("tac-kbp", "per:city_of_birth", "per:employee_or_member_of"),
    ],
)
def test_one_model_names_facts_in_each_schema_across_sentences(factwalk, schema, born, employer):
    facts = stated(factwalk.extract(BIOGRAPHY, schema=schema))
    assert {("Runa Eklund", born, "Malmö"), ("Runa Eklund", employer, "Veldt Labs")} <= facts.keys()


@pytest.mark.parametrize(
    ("place", "slot"), [("Denver", "city"), ("Colorado", "stateorprovince"), ("Canada", "country")]
)
def test_tac_tells_kinds_of_place_apart(factwalk, place, slot):
    facts = stated(factwalk.extract(f"Omar Tell was born in {place}.", schema="tac-kbp"))
    assert list(facts) == [("Omar Tell", f"per:{slot}_of_birth", place)]


@pytest.mark.parametrize(("town", "slot"), [("Athens", "stateorprovince"), ("Tbilisi", "country")])
def test_a_town_tells_a_state_from_a_country_of_that_name(factwalk, town, slot):
    facts = stated(factwalk.extract(f"Omar Tell was born in {town}, Georgia.", schema="tac-kbp"))
    assert [relation for _, relation, place in facts if place == "Georgia"] == [f"per:{slot}_of_birth"]


def test_a_common_noun_may_be_the_subject_of_a_described_relation(factwalk):
    schema = Schema(name="drugs", relations=["treats"])
    result = factwalk.extract("In most patients, ibuprofen is used to treat headaches.", schema=schema)
    assert list(stated(result)) == [("ibuprofen", "treats", "headaches")]
    assert {"ibuprofen", "headaches"} <= {entity.name for entity in result.entities}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Omar Tell was born in Madison, Wisconsin.", {"Madison, Wisconsin"}),
        ("Omar Tell was born in Upper Quillby, Ohio.", {"Upper Quillby, Ohio"}),
        ("Omar Tell has lived in Lisbon, Kenya and Japan.", set()),
        ("Omar Tell has lived in Transylvania, France and Spain.", set()),
        ("Omar Tell has lived in Ohio, Texas and Utah.", set()),
    ],
)
def test_a_town_keeps_the_state_that_it_is_written_with(factwalk, text, values):
    facts = [r for r in factwalk.extract(text).relations if r.subject.name == "Omar Tell"]
    assert facts
    assert {fact.object.value for fact in facts} - {None} == values


def test_tac_fills_its_string_slots(factwalk):
    facts = stated(factwalk.extract("Omar Tell, 71, a former teacher, died of cancer.", schema="tac-kbp"))
    assert {fact[1:] for fact in facts} == {
        ("per:age", "71"),
        ("per:title", "teacher"),
        ("per:cause_of_death", "cancer"),
    }


def test_a_fact_about_an_unnamed_company_comes_only_on_request(factwalk):
    text = "The company is based in Denver."
    assert not stated(factwalk.extract(text))
    assert ("company", "dbo:headquarter", "Denver") in stated(factwalk.extract(text, min_confidence=0.5))


@pytest.mark.parametrize("kin", ["step-children", "stepsons", "grandchildren"])
def test_only_children_have_the_subject_for_a_parent(factwalk, kin):
    text = f"Ada Obi is survived by two daughters, Ida Obi and Eva Obi; and two {kin}, Omar Tell and Leo Tell."
    assert {child for child, name, _ in stated(factwalk.extract(text)) if name == "dbo:parent"} == {
        "Ida Obi",
        "Eva Obi",
    }


def test_a_few_years_in_brackets_are_no_life(factwalk):
    facts = stated(factwalk.extract("Omar Tell (1901-1977) was a poet. Ida Berg (1975-1977) was a poet."))
    assert {subject for subject, name, _ in facts if name.endswith("Date")} == {"Omar Tell"}


def test_a_fact_shows_who_voted(factwalk):
    (fact,) = stated(factwalk.extract("Omar Tell was born in Denver.")).values()
    assert {"encoder", "pattern"} <= set(fact.evidence[0].methods)


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("Omar Tell never worked for Veldt Labs.", "denied"),
        ("Does Omar Tell work for Veldt Labs?", "questioned"),
        ("Omar Tell might work for Veldt Labs.", "supposed"),
        ("Omar Tell will work for Veldt Labs.", "planned"),
    ],
)
def test_what_is_not_asserted_comes_back_only_on_request(factwalk, text, modality):
    result = factwalk.extract(text, unasserted=True)
    assert result.relations == result.open_relations == []
    assert {relation.modality for relation in result.unasserted} == {modality}


def test_a_reported_fact_has_its_speaker(factwalk):
    facts = stated(factwalk.extract("Ines Roca said that Omar Tell lives in Denver."))
    assert facts["Omar Tell", "dbo:residence", "Denver"].qualifiers.said_by == "Ines Roca"


def test_a_former_chief_is_not_the_present_one(factwalk):
    facts = stated(factwalk.extract("Ines Roca is the CEO of Veldt Labs. Omar Tell is a former CEO of Veldt Labs."))
    former = {name: facts["Veldt Labs", "dbo:ceo", name].qualifiers.former for name in ("Ines Roca", "Omar Tell")}
    assert former == {"Ines Roca": None, "Omar Tell": True}


@pytest.mark.parametrize(
    ("later", "former"),
    [
        ("She was previously a sales manager at Veldt Labs.", None),
        ("She served as finance director of Veldt Labs from 2001 to 2005.", None),
        ("She left Veldt Labs in 2020.", True),
        ("She worked for Veldt Labs until her death in 2020.", True),
    ],
)
def test_an_earlier_post_does_not_end_a_present_employment(factwalk, later, former):
    fact = stated(factwalk.extract(f"Ines Roca works for Veldt Labs. {later}"))[
        "Ines Roca", "dbo:employer", "Veldt Labs"
    ]
    assert len(fact.evidence) == 2
    assert fact.qualifiers.former == former


def test_a_story_in_the_present_tense_does_not_revive_an_employment(factwalk):
    text = "Ines Roca worked for Veldt Labs from 1990 to 1995. In 1990 she joins Veldt Labs."
    assert stated(factwalk.extract(text))["Ines Roca", "dbo:employer", "Veldt Labs"].qualifiers.until == "1995"


def test_no_name_is_its_own_alias(factwalk):
    facts = stated(
        factwalk.extract("Ines Roca is a member of BICSI (Building Industry Consulting Services International).")
    )
    assert [alias for _, relation, alias in facts if relation == "dbo:alias"] == ["BICSI"]


def test_the_date_of_an_end_is_not_former(factwalk):
    facts = stated(factwalk.extract("Omar Tell retired in March 1857.", min_confidence=0.5))
    assert facts["Omar Tell", "dbo:retirementDate", "1857-03"].qualifiers.former is None


def test_respectively_pairs_each_item_with_its_own(factwalk):
    facts = stated(factwalk.extract("Ines Roca and Omar Tell were born in Lund and Denver, respectively."))
    assert facts.keys() == {("Ines Roca", "dbo:birthPlace", "Lund"), ("Omar Tell", "dbo:birthPlace", "Denver")}


def test_a_subject_pronoun_is_not_its_own_object(factwalk):
    assert ("he", "dbo:spouse", "Nour Hadid") in stated(factwalk.extract("He married Lebanese singer Nour Hadid."))


def test_names_that_only_share_a_sentence_give_nothing(factwalk):
    result = factwalk.extract("Photographs: Ines Roca, Omar Tell, Runa Eklund.")
    assert result.relations == result.open_relations == []


def test_what_the_schema_cannot_name_stays_open(factwalk):
    schema = Schema(name="births", relations=["birth date"])
    result = factwalk.extract("Veldt Labs acquired Norra Foods.", schema=schema)
    assert result.relations == []
    assert [(r.subject.name, r.relation, r.object.name) for r in result.open_relations] == [
        ("Veldt Labs", "acquired", "Norra Foods")
    ]


@pytest.mark.parametrize("text", ["It acquired Norra Foods.", "Veldt Labs operates a bakery.", "Omar Tell was Hamlet."])
def test_an_open_relation_needs_two_named_ends_and_a_telling_phrase(factwalk, text):
    assert factwalk.extract(text, schema=Schema(name="births", relations=["birth date"])).open_relations == []


@pytest.mark.parametrize("text", ["Veldt Labs bought Norra Foods.", "Norra Foods was bought by Veldt Labs."])
def test_a_description_says_which_way_a_custom_relation_points(factwalk, text):
    relations = [{"name": "taken over by", "description": "The object company bought the subject company."}]
    facts = stated(factwalk.extract(text, schema=Schema(name="deals", relations=relations)))
    assert list(facts) == [("Norra Foods", "taken over by", "Veldt Labs")]


def test_types_rule_out_the_impossible(factwalk):
    def found(types):
        schema = Schema(name="s", relations=[{"name": "born", "same_as": ["birth_place", "birth_date"], **types}])
        return {fact[2] for fact in stated(factwalk.extract("Omar Tell was born in Denver in 1950.", schema=schema))}

    assert found({}) == {"Denver", "1950"}
    assert found({"object": "DATE"}) == {"1950"}


def test_a_documents_facts_do_not_depend_on_its_batch(factwalk):
    texts = [BIOGRAPHY, "Veldt Labs, founded in 1990 by Ines Roca, is based in Lund.", "Omar Tell married Ines Roca."]
    documents = [Document(id=str(n), text=text) for n, text in enumerate([*texts, " ".join(texts), "", "Hello."])]
    alone = {document.id: factwalk.extract(document) for document in documents}
    for seed in range(3):
        some = random.Random(seed).sample(documents, 4)
        assert list(factwalk.stream(some)) == [alone[document.id] for document in some]


def test_a_higher_threshold_keeps_only_surer_facts(factwalk):
    everything = stated(factwalk.extract(BIOGRAPHY, min_confidence=0.05))
    middle = sorted(fact.confidence for fact in everything.values())[len(everything) // 2]
    kept = stated(factwalk.extract(BIOGRAPHY, min_confidence=middle - 0.0005))
    assert kept.keys() == {key for key, fact in everything.items() if fact.confidence >= middle} != everything.keys()


def test_a_setting_names_another_model_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTWALK_MODEL", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"has no encoder\.onnx"):
        LearnedGrounder()
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "votes.json").write_text('{"encoder": 7, "bias": 0, "mistyped": 0, "votes": {}, "relations": {}}')
    assert LearnedGrounder().weights.encoder == 7
