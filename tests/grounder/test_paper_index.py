import bz2
import gzip

import numpy as np
import pytest

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError, UnavailableError
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.stages import Task
from factwalk.grounder.paper import building
from factwalk.grounder.paper.building import build_index
from factwalk.grounder.paper.grounding import PaperGrounder
from factwalk.grounder.paper.index import RelationIndex
from factwalk.grounder.paper.vectors import word_vectors

ONTOLOGY = """
@prefix : <http://example.org/terms#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Chef rdfs:subClassOf :Person . :Loop rdfs:subClassOf :Loop .
:cooksAt a owl:ObjectProperty ; rdfs:domain :Chef ; rdfs:range :Company ; rdfs:label "kocht"@de, "cooks at"@en .
:admires a owl:ObjectProperty ; rdfs:range :Loop .
:opened a owl:DatatypeProperty .
:supplies a owl:ObjectProperty ; rdfs:domain :Company .
"""
TRIPLES = """\
<x:/Anna_Smith> <http://example.org/terms#cooksAt> <x:/Caf%C3%A9_Royal> .
<x:/Paul> <http://example.org/terms#cooksAt> <x:/Savoy> .
<x:/Paul> <http://example.org/terms#admires> <x:/Savoy> .
_:nobody <http://example.org/terms#admires> <x:/Savoy> .
<x:/Savoy> <http://example.org/terms#opened> "1889"^^<http://www.w3.org/2001/XMLSchema#gYear> .
<x:/Savoy> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://schema.org/Building> .
<x:/Savoy> <http://example.org/other#unknown> "ignored" .
"""


@pytest.fixture
def build(tmp_path):
    def write_and_build(data=None, name="triples.nt", **options):
        (tmp_path / "terms.ttl").write_text(ONTOLOGY)
        (tmp_path / name).write_bytes(TRIPLES.encode() if data is None else data)
        return build_index(tmp_path / "terms.ttl", [tmp_path / name], **options)

    return write_and_build


def types(index, name):
    ends = index.signatures[index.names.tolist().index(name)]
    return [{kind: share for kind, share in zip(ENTITY_TYPES, end.tolist(), strict=True) if share} for end in ends]


def test_a_translation_is_the_mean_of_head_minus_tail(build):
    index, mean = build(), word_vectors().mean
    expected = (mean(["Anna", "Smith"]) - mean(["Café", "Royal"]) + mean(["Paul"]) - mean(["Savoy"])) / 2
    assert dict(zip(index.names, index.counts, strict=True)) == {"admires": 1, "cooksAt": 2, "opened": 1, "supplies": 0}
    assert index.labels[1] == "cooks at"
    np.testing.assert_allclose(index.translations[1], expected, atol=0.01)
    assert expected.any() and not index.translations[3].any()


def test_types_come_from_rdf_type_then_other_relations_then_the_ontology(build):
    index = build()
    assert types(index, "cooksAt") == [{"PERSON": 1}, {"ORGANIZATION": 0.5, "FACILITY": 0.5}]
    assert types(index, "admires") == [{"PERSON": 1}, {"FACILITY": 1}]
    assert types(index, "opened") == [{"FACILITY": 1}, {"DATE": 1}]
    subject, object_ = types(index, "supplies")
    assert (subject, len(object_)) == ({"ORGANIZATION": 1}, len(ENTITY_TYPES))


@pytest.mark.parametrize(("name", "compress"), [("triples.nt.gz", gzip.compress), ("triples.ttl.BZ2", bz2.compress)])
def test_compressed_dumps_give_the_same_index(build, name, compress):
    np.testing.assert_equal(vars(build(compress(TRIPLES.encode()), name)), vars(build()))


def test_the_sample_covers_the_whole_of_a_sorted_dump(build, monkeypatch):
    monkeypatch.setattr(building, "SAMPLE", 200)
    line = '<x:/e{0}> <http://example.org/terms#opened> "{0}"^^<http://www.w3.org/2001/XMLSchema#{1}> .\n'
    seen = []
    dump = "".join(line.format(n, "gYear" if n < 2500 else "integer") for n in range(10_000))
    index = build(dump.encode(), progress=seen.append)
    assert types(index, "opened")[1] == pytest.approx({"DATE": 0.25, "NUMBER": 0.75}, abs=0.08)
    assert (index.counts.sum(), seen) == (10_000, [10_000, 20_000])


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (TRIPLES.encode() + b"<x:/a> oops .\n", "triples.nt", r"triples\.nt.*line 8"),
        (gzip.compress(TRIPLES.encode(), mtime=0)[:-30], "cut.nt.gz", r"Cannot read .*cut\.nt\.gz"),
        (b"<x:/a> <x:/b> <x:/c> .\n", "other.nt", "No triple .* uses a property"),
    ],
    ids=["syntax", "truncated", "unrelated"],
)
def test_bad_triples_are_refused(build, data, name, message):
    with pytest.raises(BadInputError, match=message):
        build(data, name)


@pytest.mark.parametrize("content", [None, b"", b"not an index", b"PK\x03\x04cut"])
def test_a_bad_index_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "index.npz").write_bytes(content)
    with pytest.raises(UnavailableError, match=r"index\.npz"):
        RelationIndex.load(tmp_path / "index.npz")


def test_a_users_index_decides_the_types(build, tmp_path, monkeypatch, parser, extractor):
    index = build()
    index.save(tmp_path / "mine.npz")
    task = Task(target=index.schema("kitchens"), method="paper")
    sentences = parser.parse([Document(text="Maria Lind admires Peter Olsen.")])[0].sentences

    def relations():
        facts = PaperGrounder().ground(sentences, extractor.extract(sentences, task), task)
        return [statement.relation for statement in facts[0].statements]

    assert relations() == ["admires"]
    monkeypatch.setenv("FACTWALK_INDEX", str(tmp_path / "mine.npz"))
    assert relations() == [None]
