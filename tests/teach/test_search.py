"""Which sentences a round reads, when the store holds more than that."""

import pytest

from factwalk.api import Factwalk
from factwalk.core.schema import RelationType
from factwalk.teach import search
from tests.teach.corpus import OTHERS

WANTED = "In Málaga — “the city” — they said that Zolvan TREATED migraines."
NAMED = "She then joined Harbour Light."


@pytest.fixture(scope="module")
def corpus(stages, tmp_path_factory):
    filler = " ".join(f"The ferry left harbour {number} at noon." for number in range(30))
    texts = [f"{'é😀' * 20}. {filler} {WANTED} {OTHERS[0]}", filler, f"Una Voss is a painter. {NAMED}", *OTHERS]
    with Factwalk(tmp_path_factory.mktemp("search") / "facts.db", **stages) as factwalk:
        list(factwalk.stream(texts))
        yield factwalk.teacher.corpus


@pytest.fixture(autouse=True)
def few(monkeypatch):
    monkeypatch.setattr(search, "LIKE", 2)
    monkeypatch.setattr(search, "AT_RANDOM", 2)


def test_the_sentence_with_the_examples_words_comes_first_in_any_of_their_forms(corpus):
    relation = RelationType(name="r1", examples=["The drug [Kestrin](subject) treats [migraine](object)."])
    found = [sentence.text for sentence in search.shortlist(corpus, relation, [])]
    assert found[0] == WANTED
    assert len(found) == len(set(found)) == 4


def test_a_known_pair_is_found_where_one_end_is_a_pronoun(corpus):
    found = search.shortlist(corpus, RelationType(name="r1"), [("Una Voss", "Harbour Light")])
    assert NAMED in [sentence.text for sentence in found[:2]]
