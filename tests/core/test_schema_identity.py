import pickle

from factwalk.core.schema import Schema

DEALS = {"name": "deals", "relations": ["acquired", {"name": "owns", "subject": "ORGANIZATION"}]}


def test_schemas_with_the_same_content_are_one_key():
    schema = Schema.model_validate(DEALS)
    known = {schema: "index"}
    copies = Schema.model_validate_json(schema.model_dump_json()), pickle.loads(pickle.dumps(schema))
    assert [known[copy] for copy in copies] == ["index", "index"]


def test_a_changed_copy_is_another_schema():
    known = {(schema := Schema.model_validate(DEALS))}
    for change in ({"relations": schema.relations[:1]}, {"name": "sales"}, {"description": "Who bought whom."}):
        assert schema.model_copy(update=change) not in known
