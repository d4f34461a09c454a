import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from factwalk.core.errors import BadSchemaError
from factwalk.core.schema import RelationType, Schema, parse_example
from factwalk.core.schema_files import MAX_BYTES, read_schema, resolve

GOOD = """\
name: kitchens
relations:
  - name: cooks_at
    description: The subject is a chef at the café.
    subject: person
    object: [Organization, FACILITY]
    examples: "[Ada](subject) runs the stove at [Brisa](object)."
    inverse: has_chef
  - has_chef
"""


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="schema.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_schema(path)

    return write_and_read


def test_loose_spellings_are_accepted(read):
    cooks_at, has_chef = read(GOOD).relations
    assert (cooks_at.subject, cooks_at.object) == (("PERSON",), ("ORGANIZATION", "FACILITY"))
    assert len(cooks_at.examples) == 1
    assert has_chef == RelationType(name="has_chef")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    assert read(GOOD.replace("\n", "\r\n").encode(encoding)) == read(GOOD)
    assert read(read(GOOD).model_dump_json(indent=2).encode(encoding), "schema.JSON") == read(GOOD)


def test_names_that_yaml_would_convert_stay_text(read):
    schema = read("relations:\n  - no\n  - 2024\n  - name: on\n    description:\n    symmetric: yes\n", "votes.yml")
    assert (schema.name, [relation.name for relation in schema.relations]) == ("votes", ["no", "2024", "on"])
    assert schema.relations[2].symmetric


def test_anchors_and_merges_work(read):
    schema = read(
        "relations:\n  - &deal {name: a, subject: &firm [ORGANIZATION]}\n  - {<<: *deal, name: b, object: *firm}"
    )
    assert schema.relations[1] == RelationType(name="b", subject=["ORGANIZATION"], object=["ORGANIZATION"])


@given(st.text(st.characters(exclude_categories=("Cs", "Cc", "Z")), min_size=1, max_size=20), st.booleans())
def test_any_name_survives_json(tmp_path_factory, name, escaped):
    path = tmp_path_factory.getbasetemp() / "any.json"
    content = {"name": "any", "relations": [{"name": name + "🍲\\ud83c"}]}
    path.write_text(json.dumps(content, indent="\t", ensure_ascii=escaped), "utf-8")
    assert read_schema(path) == Schema.model_validate(content)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("  - has_chef", "  - has_chef\n  - cooks_at", 10, "two relations are named 'cooks_at'"),
        ("person", "chef", 5, "unknown type 'chef'"),
        ("[Organization, FACILITY]", "\n      - GPE\n      - SHOP", 8, "unknown type 'SHOP'"),
        ("[Brisa](object)", "Brisa", 7, "marks each end once"),
        ("(object)", "(subject)", 7, "marks each end once"),
        ("inverse: has_chef", "inverse: has_chief", 8, "no relation 'has_chief'; did you mean 'has_chef'"),
        ("inverse: has_chef", "same_as: ^employr", 8, "did you mean 'employer'"),
        ("inverse: has_chef", "inverse: has_chef\n    symmetric: true", 8, "its own inverse"),
        ("inverse: has_chef", "symmetric: maybe", 8, "true or false"),
        ("inverse: has_chef", "subject: GPE", 8, "'subject' is given twice"),
        ("description", "descripton", 4, "did you mean 'description'"),
        ("- name: cooks_at\n   ", "-", 3, "name: this field is required"),
        ("relations", "relation", 2, "did you mean 'relations'"),
        ("    subject", "\tsubject", 5, "not valid YAML"),
        ('"', "", 7, "not valid YAML"),
        ("kitchens", "dbpedia", 1, "built-in"),
        (GOOD, "name: a\nrelations: []", 2, "at least one relation"),
        (GOOD, "# nothing\n", 1, "empty"),
        (GOOD, "- a\n- b\n", 1, "expected fields"),
    ],
)
def test_a_fault_is_reported_with_its_line(read, old, new, line, reason):
    with pytest.raises(BadSchemaError, match=rf"schema\.yaml, line {line}: .*{reason}"):
        read(GOOD.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"relations": [\n"a",\n"b" "c"]}', "line 3: not valid JSON"),
        ('{"relations": [\n"a",\n{"name": "b",\n"object": ["FIRM"]}]}', "line 4: object: unknown type"),
        ("[" * 100_000, "line 1: .*nest"),
        (b'{"relations":\n["caf\xe9"]}', "line 2: not UTF-8"),
        (" " * (MAX_BYTES + 1), "2,000,000 bytes at most"),
    ],
    ids=["syntax", "type", "depth", "encoding", "size"],
)
def test_a_faulty_json_file_is_refused(read, content, message):
    with pytest.raises(BadSchemaError, match=message):
        read(content, "schema.json")


def test_aliases_cannot_blow_a_file_up(read):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 20)}]\n" for n in range(8))
    with pytest.raises(BadSchemaError, match="aliases written out"):
        read(f"a0: &a0 {'x' * 1000}\n{levels}")
    with pytest.raises(BadSchemaError, match="nested more than"):
        read("relations: &loop [*loop]")


def test_a_missing_file_and_an_unknown_name_are_named(tmp_path):
    with pytest.raises(BadSchemaError, match=r"absent\.yaml: No such file"):
        read_schema(tmp_path / "absent.yaml")
    with pytest.raises(BadSchemaError, match="built-in ones are dbpedia, wikidata"):
        resolve("../schemas/business")


def test_an_inline_schema_meets_the_same_checks():
    with pytest.raises(ValidationError) as caught:
        Schema.model_validate({"name": "a", "relations": ["b", {"name": "c", "inverse": "z"}]})
    assert caught.value.errors()[0]["loc"] == ("relations", 1, "inverse")
    with pytest.raises(BadSchemaError, match="built-in"):
        resolve(Schema(name="business", relations=["b"]))


def test_same_as_supplies_only_the_types_that_are_missing():
    relation = RelationType(name="runs", same_as="^leader", object="FACILITY")
    assert (relation.subject, relation.object) == (("PERSON",), ("FACILITY",))


def test_an_example_gives_its_text_and_both_spans():
    text, subject, object_ = parse_example("In 2004 [sic] [Brisa](Object) went to [Halden Foods](subject).")
    assert text == "In 2004 [sic] Brisa went to Halden Foods."
    assert (text[slice(*subject)], text[slice(*object_)]) == ("Halden Foods", "Brisa")
