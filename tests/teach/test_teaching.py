"""Teaching with the real models."""

import pytest

from factwalk.api import Factwalk
from factwalk.core.errors import NotFoundError
from factwalk.core.schema import RelationType, Schema, parse_example
from factwalk.core.schema_files import read_schema
from factwalk.kb.views import Paging, RelationQuery
from factwalk.teach.files import as_yaml
from factwalk.teach.views import Answer
from factwalk.transport.calls import CALLS
from tests.teach.corpus import DEFINITION, EXAMPLES, FALSE, TEXTS, TRUE, is_true


class Watched:
    """The real parser, and a record of what it was given."""

    def __init__(self, parser):
        self.parser, self.given = parser, []

    def parse(self, documents):
        self.given += [document.id for document in documents]
        return self.parser.parse(documents)


@pytest.fixture(scope="module")
def watched(parser):
    return Watched(parser)


@pytest.fixture(scope="module")
def stored(stages, watched, tmp_path_factory):
    with Factwalk(tmp_path_factory.mktemp("teach") / "facts.db", **stages | {"parser": watched}) as factwalk:
        list(factwalk.stream({"id": f"stored {number}", "text": text} for number, text in enumerate(TEXTS)))
        watched.given.clear()
        yield factwalk


@pytest.fixture(scope="module")
def schema(stored):
    """After three rounds."""
    relation = stored.teacher.note("drugs", RelationType(**DEFINITION, examples=EXAMPLES))
    for _ in range(3):
        questions = stored.teacher.ask(relation).questions
        answers = [Answer(**dict(question), accepted=all(map(is_true, question.examples))) for question in questions]
        relation = stored.teacher.note("drugs", RelationType(name="treats"), answers)
    return stored.kb.schema("drugs")


def pairs(facts):
    return {(fact.subject.name, fact.object.name) for fact in facts}


def test_the_file_tells_what_was_accepted_from_what_was_rejected_elsewhere(schema, factwalk, tmp_path):
    (tmp_path / "drugs.yaml").write_text(as_yaml(schema), "utf-8")
    assert read_schema(tmp_path / "drugs.yaml") == schema
    texts = ["Pentavil is used to treat tuberculosis.", "Pentavil can cause tuberculosis.", TEXTS[-1]]
    found = [pairs(result.relations) for result in factwalk.stream(texts, schema=tmp_path / "drugs.yaml")]
    assert found == [{("Pentavil", "tuberculosis")}, set(), set()]


class OnTheWire:
    """A stage whose arguments and answers pass through JSON, as a service's do."""

    def __init__(self, name, stage):
        self.call, self.stage = CALLS[name], stage

    def __getattr__(self, method):
        def answer(*given):
            sent = self.call.arguments(**dict(zip(self.call.arguments.model_fields, given, strict=True)))
            received = dict(self.call.arguments.model_validate_json(sent.model_dump_json()))
            return self.call.answer.validate_json(self.call.answer.dump_json(getattr(self.stage, method)(**received)))

        return answer


def test_services_learn_the_same(schema, stages, factwalk):
    with Factwalk(**{name: OnTheWire(name, stage) for name, stage in stages.items()}) as remote:
        assert (
            remote.extract(TEXTS[0], schema=schema).relations
            == factwalk.extract(TEXTS[0], schema=schema).relations
            != []
        )


def test_a_denial_is_no_fact(schema, factwalk):
    result = factwalk.extract("Pentavil is not used to treat tuberculosis.", schema=schema)
    assert result.relations == []


def test_applying_stores_the_facts_and_parses_no_document_again(schema, stored, watched):
    assert len(list(stored.teacher.apply("drugs"))) == len(TEXTS)
    found = pairs(stored.kb.relations(RelationQuery(schema_name="drugs")).items)
    assert len(found & TRUE.keys()) >= 9
    assert not found & FALSE.keys()
    assert not [name for name in watched.given if name.startswith("stored")]


def test_applying_brings_back_no_document_that_was_deleted_meanwhile(stored, monkeypatch):
    stored.extract({"id": "a doomed one", "text": TEXTS[0]})
    monkeypatch.setattr(stored.kb, "link", lambda _: stored.kb.delete("a doomed one"))
    stored.teacher.apply_to_page("business", Paging(limit=1))
    with pytest.raises(NotFoundError):
        stored.kb.document("a doomed one")


def test_nothing_is_asked_twice_and_the_same_state_gives_the_same_round(schema, stored):
    (relation,) = schema.relations
    first, second = (stored.teacher.ask(relation, size=20).questions for _ in range(2))
    assert first == second != []
    asked = [example for question in first for example in question.examples]
    assert not set(asked) & {*relation.examples, *relation.counterexamples}
    later = stored.teacher.ask(relation, skipped=[question.key for question in first]).questions
    assert not {question.key for question in later} & {question.key for question in first}


def test_known_pairs_alone_find_their_sentences(stored):
    asked = stored.teacher.ask(RelationType(name="r1"), pairs=[("tivora", "Insomnia"), ("Belnax", "arthritis")])
    assert {parse_example(question.examples[0]).text for question in asked.questions[:2]} == {TEXTS[3], TEXTS[4]}
    assert all(is_true(question.examples[0]) for question in asked.questions[:2])


def test_a_pattern_is_offered_and_then_votes(stored, factwalk):
    relation = RelationType(**DEFINITION, examples=EXAMPLES)
    question = next(question for question in stored.teacher.ask(relation).questions if question.pattern)
    assert question.matches >= len(question.examples) == 3
    alone = Schema(name="alone", relations=[{"name": "r1", "patterns": [question.pattern]}])
    (fact,) = factwalk.extract(parse_example(question.examples[0]).text, schema=alone).relations
    assert "bootstrap" in fact.evidence[0].methods


def test_types_bound_questions_and_facts(schema, stored, factwalk):
    dated = schema.relations[0].model_copy(update={"object": ("DATE",)})
    objects = [parse_example(question.examples[0]) for question in stored.teacher.ask(dated).questions]
    assert {text[slice(*object_)] for text, _, object_ in objects} <= {"14 March 1961", "2024"}
    assert factwalk.extract(TEXTS[0], schema=Schema(name="dated", relations=[dated])).relations == []


def test_an_example_that_marks_no_mentions_is_pointed_out(stored):
    useless = "Doctors [often](subject) prescribe it [quickly](object)."
    (notice,) = stored.teacher.ask(RelationType(name="r1", examples=[useless, *EXAMPLES])).notices
    assert useless in notice
