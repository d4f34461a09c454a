"""Answers as changes to a schema and to its file. No model is loaded."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from factwalk.core.errors import BadSchemaError
from factwalk.core.schema import MAX_ITEMS, RelationType, Schema
from factwalk.core.schema_files import parse_schema, read_schema
from factwalk.teach.answers import taught
from factwalk.teach.files import as_yaml, note_in_file
from factwalk.teach.views import Answer

SENTENCES = [f"[A{number}](subject) says: 'no' to [B](object) # twice." for number in range(MAX_ITEMS + 1)]
PATTERN = "S <subj buy >obj O"
BARE = RelationType(name="no")
FILE = """\
# Our deals.
name: deals
relations:
  - sold  # Not taught yet.
  - name: "no"
    object: organization
    examples:
      - "[Halden](subject) bought [Brisa](object)."  # The first.
"""


def answer(number, accepted):
    return Answer(examples=[SENTENCES[number]], accepted=accepted)


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([True, False, None]))))
def test_the_last_word_on_each_sentence_stands(words):
    (relation,) = taught(None, "s", BARE, [answer(*word) for word in words]).relations
    for listed, accepted in ((relation.examples, True), (relation.counterexamples, False)):
        assert sorted(listed) == sorted(SENTENCES[number] for number, last in dict(words).items() if last is accepted)


def test_defining_a_relation_again_keeps_its_answers_and_its_neighbours():
    schema = Schema(name="s", relations=["other", {"name": "no", "object": "DATE", "counterexamples": SENTENCES[:2]}])
    other, relation = taught(schema, "s", RelationType(name="no", description="New.", examples=SENTENCES[1])).relations
    assert (other.name, relation.description, relation.object) == ("other", "New.", ("DATE",))
    assert (relation.examples, relation.counterexamples) == ((SENTENCES[1],), (SENTENCES[0],))


def test_a_pattern_brings_its_matches_only_if_it_is_accepted():
    def after(*words):
        answers = [Answer(pattern=PATTERN, examples=SENTENCES[:3], accepted=word) for word in words]
        return taught(None, "s", BARE, answers).relations[0]

    assert after(True) == RelationType(name="no", patterns=PATTERN, examples=SENTENCES[:3])
    assert after(False) == RelationType(name="no", rejected_patterns=PATTERN)
    assert after(True, None) == BARE


def test_a_built_in_name_and_too_many_answers_are_refused():
    with pytest.raises(BadSchemaError, match="built-in"):
        taught(None, "dbpedia", BARE)
    with pytest.raises(BadSchemaError, match=f"at most {MAX_ITEMS}"):
        taught(None, "s", BARE, [answer(number, True) for number in range(MAX_ITEMS + 1)])


@pytest.mark.parametrize(
    "pattern", ["S O", "S >of S", "S buy O", "S >a|b O", "S = @list >of O", "S" + " = x" * 4 + " = O"]
)
def test_a_faulty_pattern_is_refused_with_the_schema(pattern):
    with pytest.raises(ValidationError, match="a pattern leads from S to O"):
        RelationType(name="r", patterns=[pattern])


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).filter(str.strip) | st.just("null"))
def test_any_words_come_back_from_yaml(words):
    example = f"[a](subject) {words.replace('[', '')} [b](object)"
    schema = Schema(name="s", relations=[{"name": words, "description": words, "examples": [example]}])
    assert parse_schema(as_yaml(schema).encode(), "s", is_json=False) == schema


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_comments_and_its_own_spellings(tmp_path, encoding):
    (path := tmp_path / "deals.yaml").write_text(FILE, encoding)
    note_in_file(path, BARE, answer(0, True), answer(1, False))
    assert path.read_text("utf-8").startswith(FILE)
    note_in_file(path, RelationType(name="sold"), answer(2, False))
    sold, no = read_schema(path).relations
    assert (sold.counterexamples, no.examples[1:], no.counterexamples) == tuple((SENTENCES[n],) for n in (2, 0, 1))
    assert [each.name for each in tmp_path.iterdir()] == ["deals.yaml"]


def test_a_new_json_file_is_named_after_itself(tmp_path):
    note_in_file(path := tmp_path / "mine.json", BARE, answer(0, True))
    assert json.loads(path.read_text()) == {"name": "mine", "relations": [{"name": "no", "examples": SENTENCES[:1]}]}


def test_a_faulty_file_is_left_as_it_is(tmp_path):
    (path := tmp_path / "deals.yaml").write_text(FILE + "  oops: [")
    with pytest.raises(BadSchemaError, match="line"):
        note_in_file(path, BARE, answer(0, True))
    assert path.read_text() == FILE + "  oops: ["
