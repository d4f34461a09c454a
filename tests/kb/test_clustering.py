"""Which entities of different documents are one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.errors import BadInputError, NotFoundError
from factwalk.kb import clustering
from factwalk.kb.clustering import Point, density_peaks
from factwalk.kb.signatures import Signature
from factwalk.kb.views import EntityQuery
from lab.kb.synthetic import extraction
from tests.kb.stores import entity_id, groups, triples

NAME = "Ida Quarrie"
WORKS = f"P:{NAME}", "dbo:employer", "O:Tarnvale"


def born(year, role=None):
    return f"P:{NAME}" + (f":{role}" if role else ""), "dbo:birthDate", f"D:{year}"


def store(kb, *documents):
    stored = [extraction(name, *facts) for name, facts in zip("abcdefgh", documents, strict=False)]
    for item in stored:
        kb.put([item])
    return stored


PEOPLE = {
    "a name alone joins its only bearer": ([[born(1950)], [[f"P:{NAME}"]]], ["ab"]),
    "two years of birth are two people": ([[born(1950)], [born(1951)]], ["a", "b"]),
    "unless they are close and the work is the same": ([[born(1950, "potter")], [born(1951, "potter")]], ["ab"]),
    "the same work does not bridge decades": ([[born(1950, "potter")], [born(1980, "potter")]], ["a", "b"]),
    "nobody dies before their birth": ([[born(1990)], [(f"P:{NAME}", "dbo:deathDate", "D:1840")]], ["a", "b"]),
    "a bare name does not choose between namesakes": ([[born(1950)], [born(1980)], [[f"P:{NAME}"]]], ["a", "b", "c"]),
    "but a field of work does": (
        [[born(1950, "jockey")], [born(1980, "cellist")], [[f"P:{NAME}:pianist"]]],
        ["a", "bc"],
    ),
    "one stray date leaves the usual bearer whole": (
        [[born(1950)]] * 4 + [[born(1980)], [[f"P:{NAME}"]]],
        ["abcdf", "e"],
    ),
    "a jockey is no surgeon": ([[[f"P:{NAME}:jockey"]], [[f"P:{NAME}:surgeon"]]], ["a", "b"]),
    "a jockey is no senator": ([[[f"P:{NAME}:jockey"]], [[f"P:{NAME}:senator"]]], ["a", "b"]),
    "one employer outweighs some years": ([[born(1950), WORKS], [born(1958), WORKS]], ["ab"]),
    "but not a generation": ([[born(1950), WORKS], [born(1980), WORKS]], ["a", "b"]),
    "an employer chooses between namesakes": ([[born(1950), WORKS], [born(1980)], [WORKS]], ["ac", "b"]),
    "the dead take no jobs": (
        [[(f"P:{NAME}", "dbo:deathDate", "D:1840")], [(*WORKS, 0.9, {"from": "2019"})]],
        ["a", "b"],
    ),
    "a surgeon may be a chairman": ([[[f"P:{NAME}:chairman"]], [[f"P:{NAME}:surgeon"]]], ["ab"]),
}


@pytest.mark.parametrize(("documents", "expected"), PEOPLE.values(), ids=PEOPLE)
def test_namesakes(kb, documents, expected):
    assert groups(kb, store(kb, *documents), NAME) == expected


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("P:Ida Quarrie", "P:Ida M. Quarrie", True),
        ("P:Ida Mae Quarrie", "P:Ida M. Quarrie", True),
        ("P:Ida R. Quarrie", "P:Ida M. Quarrie", False),
        ("P:Noel Quarrie", "P:Noël QUARRIE", True),
        ("P:Noel Quarrie", "P:Noel Quarrie Jr.", False),
        ("P:Maria", "P:Maria", False),
        ("P:Ida Quarrie", "O:Ida Quarrie", False),
        ("G:Zorbury", "O:Zorbury", False),
        ("G:Zorbury Business School", "O:Zorbury Business School", True),
        ("O:Tarn & Vale", "O:The Tarn and Vale Company", True),
        ("O:Tarnvale Inc.", "O:Tarnvale GmbH", False),
        ("O:University of Tarnvale", "O:Tarnvale University", True),
        ("O:Board of Directors", "O:Board of Directors", False),
        ("O:IBM", "O:International Business Machines", True),
        ("G:U.S.", "G:United States of America", True),
    ],
)
def test_spellings(kb, first, second, same):
    assert groups(kb, store(kb, [[first]], [[second]]), first[2:], second[2:]) == (["ab"] if same else ["a", "b"])


@pytest.mark.parametrize(
    ("first", "second", "relation", "others"),
    [
        ("P:William Quarrie", "P:Bill Quarrie", "dbo:employer", "O:"),
        ("P:Ida Mae Quarrie", "P:I. M. Quarrie", "dbo:employer", "O:"),
        ("P:Ida Quarrie", "P:Quarrie", "dbo:spouse", "P:Bo "),
        ("O:Tarnvale Labs", "O:Tarnvale", "dbo:foundedBy", "P:Bo "),
    ],
)
@pytest.mark.parametrize(("other", "expected"), [("Ossett", ["ab"]), ("Penhale", ["a", "b"])])
def test_a_shortened_name_needs_a_shared_bond(kb, first, second, relation, others, other, expected):
    stored = store(kb, [(first, relation, f"{others}Ossett")], [(second, relation, others + other)])
    assert groups(kb, stored, first[2:], second[2:]) == expected


@pytest.mark.parametrize(("role", "expected"), [("", ["ab"]), (":plumber", ["a", "b"])])
def test_an_unsure_link_follows_a_sure_one_unless_it_is_ruled_out(kb, role, expected):
    stored = [
        extraction("a", ["P:Bill Gates:philanthropist"]),
        extraction("b", [f"P:Bill Gates{role}"], enriched=False),
    ]
    kb.put(stored)
    assert groups(kb, stored, "Bill Gates") == expected


@pytest.mark.parametrize("town", ["Portland", "Zorbury"])
def test_towns_of_one_name_are_told_apart_by_their_states(kb, town):
    stored = store(kb, *([[f"G:{town}", f"G:{state}"]] for state in ("Maine", "Oregon", "Maine")))
    assert groups(kb, stored, town) == ["ac", "b"]


def test_an_acronym_follows_the_one_name_that_spells_it_out(kb):
    names = "Tarn Vale Water Board", "Two Valleys Wool Buyers"
    stored = store(kb, [["O:TVWB"]], [[f"O:{names[0]}", f"O:{names[0]}=TVWB"]])
    assert groups(kb, stored, "TVWB", *names) == ["ab"]
    assert kb.entity(entity_id(stored[0], "TVWB")).name == names[0]
    stored.append(extraction("c", [f"O:{names[1]}", f"O:{names[1]}=TVWB"]))
    kb.put(stored[2:])
    assert groups(kb, stored, "TVWB", *names) == ["a", "b", "c"]


def test_a_surname_needs_the_same_context_as_a_full_name(kb):
    stored = [
        extraction("a", ["P:Ida Walker"], opening="The harbour pilots' strike spread"),
        extraction("b", ["P:Walker"], opening="Pilots ended their strike at the harbour"),
        extraction("c", ["P:Walker"], opening="A new recipe for plum jam"),
    ]
    kb.put(stored)
    assert groups(kb, stored, "Ida Walker", "Walker") == ["ab", "c"]


signatures = st.builds(
    Signature,
    name=st.sampled_from([NAME, "Ida M. Quarrie", "Ida R. Quarrie"]),
    type=st.just("PERSON"),
    start=st.sampled_from([None, 1900, 1950, 1951]),
    end=st.sampled_from([None, 1940, 2000]),
    fields=st.sampled_from([(), ("arts",), ("sport",)]),
    bond=st.sampled_from([None, 1]),
    alive=st.sampled_from([(), (1990, 9999)]),
    roles=st.sampled_from([(), ("potter",)]),
)


@given(st.lists(st.tuples(signatures, st.sampled_from([1, 2, 8])), max_size=12), st.randoms(use_true_random=False))
def test_density_peaks_ignore_order_and_never_join_the_impossible(weighted, rng):
    points = [Point(str(index), *pair) for index, pair in enumerate(weighted)]
    found = density_peaks("block", points)
    assert found == density_peaks("block", rng.sample(points, len(points)))
    together = [(a, b) for a in points for b in points if a is not b and found[a.id] == found[b.id]]
    assert all(clustering.distance(a.signature, b.signature) < float("inf") for a, b in together)


def test_a_crowded_block_takes_linear_work(monkeypatch):
    calls, distance = [], clustering.distance
    monkeypatch.setattr(clustering, "distance", lambda a, b: calls.append(1) or distance(a, b))
    points = [Point(str(n), Signature(NAME, "PERSON", start=1000 + 3 * (n // 2)), 1) for n in range(600)]
    assert len(set(density_peaks("block", points).values())) == 300
    assert len(calls) < 4 * clustering.LANDMARKS * len(points)


def test_a_merge_outlasts_later_documents_and_can_be_undone(kb):
    stored = store(kb, [born(1950)], [("P:Ida Penhale", "dbo:employer", "O:Tarnvale")])
    judgement = kb.merge([entity_id(stored[0], NAME), kb.entities(EntityQuery(name="penhale")).items[0].id])
    stored += [extraction("c", ["P:Ida Penhale"]), extraction("d", born(1950))]
    kb.put(stored[2:])
    assert groups(kb, stored, NAME, "Ida Penhale") == ["abcd"]
    assert len({subject for subject, _, _ in triples(kb)}) == 1
    kb.delete(stored.pop(0).document.id)
    assert groups(kb, stored, NAME, "Ida Penhale") == ["bcd"]
    assert kb.judgements().items == [judgement]
    kb.undo(judgement.id)
    assert groups(kb, stored, NAME, "Ida Penhale") == ["bc", "d"]


def test_a_split_outlasts_later_documents_and_its_own_being_sent_again(kb):
    stored = store(kb, *[[(f"P:{NAME}", "dbo:employer", f"O:{mill}")] for mill in ("Tarnvale", "Ossett", "Brill")])
    judgement = kb.split([entity_id(item, NAME) for item in stored[:2]])
    stored.append(extraction("d", [f"P:{NAME}"]))
    kb.delete("a")
    kb.put(stored)
    assert groups(kb, stored, NAME) == ["ab", "cd"]
    assert {employer for _, _, employer in triples(kb, subject=entity_id(stored[0], NAME))} == {"Tarnvale", "Ossett"}
    kb.undo(judgement.id)
    assert groups(kb, stored, NAME) == ["abcd"]


def test_a_split_overrules_a_merge_for_that_entity_alone(kb):
    stored = store(kb, [[f"P:{NAME}"]], [[f"P:{NAME}"]], [["P:Ida Penhale"]])
    kb.merge([entity_id(stored[0], NAME), entity_id(stored[2], "Ida Penhale")])
    kb.split([entity_id(stored[0], NAME)])
    assert groups(kb, stored, NAME, "Ida Penhale") == ["a", "bc"]


def test_a_merge_hides_a_relation_between_the_two(kb):
    (stored,) = store(kb, [("O:Tarnvale", "dbo:parentOrganisation", "O:Ossett")])
    kb.merge([entity.id for entity in stored.result.entities])
    assert triples(kb, all=True) == set()
    assert not kb.relation(stored.result.relations[0].id).best


def test_faulty_judgements_change_nothing(kb):
    own = entity_id(store(kb, [[f"P:{NAME}"]])[0], NAME)
    with pytest.raises(BadInputError, match="2 to"):
        kb.merge([own, own])
    with pytest.raises(NotFoundError, match="e_none"):
        kb.merge([own, "e_none"])
    with pytest.raises(BadInputError, match="whole cluster"):
        kb.split([kb.entity(own).id])
    with pytest.raises(NotFoundError):
        kb.undo("j_none")
    assert kb.judgements().items == []
