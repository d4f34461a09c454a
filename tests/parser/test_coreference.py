"""Who is who, and how sure the parser says it is, with the real model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.document import Document
from factwalk.parser.ranker import load_ranker, look_up


@pytest.fixture(scope="module")
def read(parser):
    """The last mention with each wording."""

    def read(text):
        (parse,) = parser.parse([Document(text=text)])
        return {sentence.quote(m): m for sentence in parse.sentences for m in sentence.mentions}

    return read


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("Brindle is a village in Kent, England. It has a church and a school.", "It", "Brindle"),
        ("The Reed Cutters are a folk band from Hull. They released their first album in 1990.", "They", "Cutters"),
        ("Tom Aldous\n\nI am an engineer at Tessel Foods. I studied in Leeds.", "I", "Tom Aldous"),
        ("Ida Berg joined Tom Aldous.\n\nTA: Where do you live?\n\nIB: I live in Oslo.", "I", "Ida Berg"),
        ("Ida Berg was the wife of the poet Tom Aldous, to whom she left her house.", "whom", "Tom Aldous"),
        ("Ida Berg moved to Tucson, Arizona, where she paints.", "where", "Tucson"),
        ("The Supreme Court of Kenya sits in Nairobi. The Supreme Court has seven judges.", "Supreme Court", "Kenya"),
        ("Tessel Foods\n\nTessel Fine Foods is a bakery in Hull.", "Tessel Foods", "Tessel Fine Foods"),
    ],
)
def test_it_stands_for(read, text, words, name):
    assert read(text)[words].name.endswith(name)


def test_a_house_is_not_the_person_that_it_is_named_for(read):
    mentions = read("Tom Aldous House\n\nTom Aldous (1820-1899) was a farmer near Hull.")
    assert mentions["Tom Aldous"].name == "Tom Aldous"


@pytest.mark.parametrize(("second", "count"), [("France", 2), ("Texas", 1), ("United States", 1)])
def test_towns_of_one_name_in_different_places_stay_two(parser, second, count):
    (parse,) = parser.parse([Document(text=f"Tom was born in Paris, Texas. Ida was born in Paris, {second}.")])
    assert len({m.entity for sentence in parse.sentences for m in sentence.mentions if m.name == "Paris"}) == count


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Ida Berg works for BBC Radio. Her father never joined the BBC.", "BBC Radio", "BBC"),
        ("Tessel Canada opened in 1990. Tessel was founded in 1920.", "Tessel Canada", "Tessel"),
        ("The old hermit of Leeds, also known as Hugh Aldous, was a monk.", "Leeds", "Hugh Aldous"),
        ("Tom Aldous is a pilot. He lives in Hull, where we met.", "Tom Aldous", "we"),
    ],
)
def test_two_entities_stay_two(read, text, one, other):
    found = read(text)
    assert found[one].entity != found[other].entity


def test_a_son_is_not_the_father_whose_name_he_bears(parser):
    text = "Tom Aldous is a pilot. He is the son of Tom Aldous, a miner."
    (parse,) = parser.parse([Document(text=text)])
    son, he, father = (m.entity for sentence in parse.sentences for m in sentence.mentions if m.type == "PERSON")
    assert son == he != father


def test_a_name_with_a_nickname_in_it_gives_way_to_a_plain_one(read):
    found = read('Ed Holt\n\nJohn Edward "Ed" Holt is a pilot.')
    assert {m.name for m in found.values() if m.type == "PERSON"} == {"Ed Holt"}


def test_a_rival_makes_a_pronoun_less_certain(read):
    alone = read("Tom Aldous is a pilot. He lives in Hull.")
    rivalled = read("Tom Aldous and Peter Lund met Jon Aske. He lives in Hull.")
    assert alone["Tom Aldous"].certainty == 1
    assert rivalled["He"].certainty < 0.9 < alone["He"].certainty


def test_a_shared_surname_is_less_certain_than_its_own(read):
    alone = read("Peter Berg is a judge. Berg lives in Hull.")
    shared = read("Peter Berg is a judge. Jon Berg is a pilot. Berg lives in Hull.")
    assert shared["Berg"].certainty < 0.9 < alone["Berg"].certainty


@pytest.mark.parametrize(
    ("text", "words", "nameless"),
    [
        ("He was born in Hull.", "He", True),
        ("I was born in Hull.", "I", True),
        ("The company was founded in Hull.", "company", True),
        ("Tom Aldous is a pilot. He was born in Hull.", "He", False),
        ("Ida Berg is a poet. Her father was a miner.", "father", False),
    ],
)
def test_an_entity_that_the_text_never_names_is_marked(read, text, words, nameless):
    assert read(text)[words].nameless == nameless


PIECES = """Ida Berg|Tom Berg|Berg|Tessel Foods|IB|Q|he|her|it|they|I|we|our|company|the company|who|that|where|said
|married|is|to|of|,|.|:|?|"|“|”|'|(|)"""


@given(st.lists(st.sampled_from([*PIECES.split("|"), "\n\n"]), max_size=40))
def test_a_certainty_is_a_chance(read, words):
    for mention in read("The " + " ".join(words)).values():
        assert 0 < mention.certainty <= 1
        assert mention.certainty == 1 or not mention.nameless


@pytest.mark.parametrize("name", ["antecedents", "speakers"])
def test_an_unknown_cue_counts_for_nothing(name):
    ranker = load_ranker(name)
    rows = look_up(ranker.candidate, [(object(),) * len(ranker.candidate)])
    assert not np.any(ranker.weights["embeddings"][rows])
