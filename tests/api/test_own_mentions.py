"""What comes with a document reaches the parser: the caller's mentions, and a thread's authors and dates."""

import pickle
import unicodedata
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from factwalk.api import EntityQuery, Factwalk
from factwalk.component import pipe

THREAD = Path(__file__).parents[2] / "examples" / "files" / "thread.xml"


def given(text, *mentions):
    """Each mention is its words, which are sought after the one before, and its other fields."""
    listed, start = [], 0
    for words, fields in mentions:
        start = text.index(words, start)
        listed.append({"start": start, "end": start + len(words), **fields})
        start += len(words)
    return {"text": text, "mentions": listed}


def pairs(result):
    return {(fact.subject.name, fact.object.value or fact.object.name) for fact in result.relations}


def test_a_mention_that_the_parser_would_miss_is_used_with_its_type_and_id(factwalk):
    text = "Ann Lee works for blue harbour. She lives in Oslo."
    result = factwalk.extract(given(text, ("Ann Lee", {"id": 7}), ("blue harbour", {"type": "ORG", "id": "a"})))
    assert {(e.name, e.type, e.external_id) for e in result.entities if e.mentions} == {
        ("Ann Lee", "PERSON", "7"),
        ("blue harbour", "ORGANIZATION", "a"),
        ("Oslo", "GPE", None),
    }
    assert {("7", "a"), ("7", None)} <= {(f.subject.external_id, f.object.external_id) for f in result.relations}


def test_one_id_is_one_entity_and_two_ids_are_two(factwalk):
    text = "John Smith was born in Leeds. John Smith was born in Cork. Skipper lives in Bath."
    ids = [("John Smith", {"id": "a"}), ("John Smith", {"id": "b"}), ("Skipper", {"id": "a", "type": "PERSON"})]
    result = factwalk.extract(given(text, *ids))
    found = {(f.subject.external_id, f.object.name) for f in result.relations if f.subject.external_id}
    assert {pair for pair in found if pair[1] in ("Leeds", "Cork", "Bath")} == {
        ("a", "Leeds"),
        ("b", "Cork"),
        ("a", "Bath"),
    }


def test_a_given_pronoun_goes_where_it_is_sent(factwalk):
    text = "Ann Lee thanked Eva Berg. She lives in Oslo."
    for who in "ae":
        result = factwalk.extract(
            given(text, ("Ann Lee", {"id": "a"}), ("Eva Berg", {"id": "e"}), ("She", {"id": who}))
        )
        assert ({"a": "Ann Lee", "e": "Eva Berg"}[who], "Oslo") in pairs(result)
        assert len([entity for entity in result.entities if entity.type == "PERSON"]) == 2


def test_any_spans_give_a_result(factwalk):
    text = "Dr. Ann Lee's firm, Lee & Co., opened on 4 May 1990.\n\nShe said: “I won.”"
    for width in (1, 4, 9, 30):
        spans = [
            (start, start + width) for start in range(0, len(text) - width, 3) if text[start : start + width].strip()
        ]
        mentions = [{"start": start, "end": end, "id": start % 2} for start, end in spans]
        assert {e.external_id for e in factwalk.extract({"text": text, "mentions": mentions}).entities} >= {"0"}


def test_links_join_entities_across_documents_and_ids_do_not(stages, tmp_path):
    documents = [
        given(f"{name} lives in Oslo.", (name, {"id": "1", "link": link, "type": "PERSON"}))
        for name, link in [("Ann Lee", "crm:7"), ("Nan Berg", "crm:7"), ("Eva Holm", None)]
    ]
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        list(factwalk.stream(documents))
        people = factwalk.kb.entities(EntityQuery(type="PERSON")).items
    assert sorted(sorted(person.names) for person in people) == [["Ann Lee", "Nan Berg"], ["Eva Holm"]]


def test_in_a_thread_i_is_the_posts_author_and_its_date_is_the_posts(factwalk):
    result, text = factwalk.extract(THREAD), THREAD.read_text("utf-8")
    assert pairs(result) >= {
        ("Zoë Marsh", "Leeds"),
        ("Zoë Marsh", "Pratt & Whitney"),
        ("Zoë Marsh", "Durham University"),
        ("tidal_bob", "Toronto"),
        ("Gordon Hale", "2015-08-19"),
    }
    assert not {"Ann Quill", "Dublin"} & {entity.name for entity in result.entities}
    (author,) = (entity for entity in result.entities if entity.name == "Zoë Marsh")
    assert author.type == "PERSON"
    assert [text[mention.start : mention.end] for mention in author.mentions] == [
        "Zoë Marsh",
        "I",
        "I",
        "Zoë Marsh",
        "I",
    ]


def test_i_in_a_quotation_is_not_the_author(factwalk):
    post = b'<doc id="d"><post author="al">Eva Berg said, "I was born in Lund." I live in Cork.</post></doc>'
    found = pairs(factwalk.extract(post))
    assert ("al", "Cork") in found
    assert ("al", "Lund") not in found


@pytest.fixture
def nlp(factwalk, monkeypatch):
    monkeypatch.setattr(pipe, "_reader", lambda url, process: factwalk)
    nlp = spacy.blank("en")
    patterns = [{"label": "ORG", "pattern": "blue harbour", "id": "a3"}, {"label": "DATE", "pattern": "1961"}]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "STAFF", "pattern": "Ann Lee"}])
    nlp.add_pipe("factwalk")
    return nlp


def test_the_spacy_component_uses_the_pipelines_entities(nlp):
    texts = ["Ann Lee works for blue harbour.", "", "Ann Lee was born in 1961."]
    job, empty, birth = nlp.pipe(texts)
    assert ("Ann Lee", "a3") in {(fact.subject.name, fact.object.external_id) for fact in job._.relations}
    assert (empty._.relations, pairs(birth._.factwalk) >= {("Ann Lee", "1961")}) == ([], True)
    assert nlp(texts[0])._.relations == job._.relations
    assert [entity.label_ for entity in job.ents] == ["STAFF", "ORG"]


def test_the_component_and_its_docs_can_be_saved(nlp, tmp_path):
    doc = nlp("Ann Lee works for blue harbour.")
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.relations == doc._.relations != []
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(doc.text)._.relations == doc._.relations
    assert pickle.loads(pickle.dumps(nlp.get_pipe("factwalk")))(nlp.make_doc("Hi."))._.relations == []


def test_accents_written_apart_and_colour_codes_change_no_fact(factwalk):
    text = "Émile José was born in Malmö."
    apart = unicodedata.normalize("NFD", text)
    result = factwalk.extract(apart)
    assert (
        pairs(result) == pairs(factwalk.extract(f"\x1b[1;31m{text}\x1b[0m")) == pairs(factwalk.extract(text)) != set()
    )
    spans = [apart[mention.start : mention.end] for entity in result.entities for mention in entity.mentions]
    assert spans == [unicodedata.normalize("NFD", name) for name in ("Émile José", "Malmö")]
