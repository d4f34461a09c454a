"""A user's own reference KB."""

import gzip

import pytest

from factwalk.core.document import Document
from factwalk.core.errors import BadInputError
from factwalk.kb.reference_files import read_reference
from lab.kb.synthetic import extraction
from tests.kb.stores import groups

TABLE = "ID,Name,Aliases,Type,Description\r\n\r\nurn:x:1,Zoë Quarrie,Z. Q.|Zoe Penhale,Person,potter\r\n,,,,\r\n"
FILES = {
    "a.csv": TABLE.encode("utf-8-sig"),
    "b.CSV": TABLE.replace(",", ";").encode("cp1252"),
    "c.tsv": TABLE.replace(",", "\t").encode("utf-16"),
    "title.csv": f"Our people, 2024\n\n{TABLE}".replace("Aliases", "Other_names").encode(),
    "d.csv.gz": gzip.compress(TABLE.encode()),
    "e.jsonl": '\n{"id": "urn:x:1", "name": "Zoë Quarrie", "aliases": ["Z. Q.", "Zoe Penhale"], "types": ["Person"],'
    ' "description": "potter"}\n'.encode(),
    "f.ttl": """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix s: <http://schema.org/> .
        <urn:x:1> a s:Person ; skos:prefLabel "Zoé"@fr, "Zoë Quarrie"@en-GB ; skos:altLabel "Z. Q." .
        <urn:x:2> s:knows <urn:x:1> . <urn:x:1> s:description "potter" ; s:alternateName "Zoe Penhale" .""".encode(),
}
OWN = """id,name,aliases,types,description
p1,Ida Quarrie,Ida Penhale,PERSON,cellist
p2,Bo Ossett,,PERSON,
p3,Bo Ossett,,PERSON,
o1,Tarnvale,,company,
m1,zorblimab,,drug,
w1,It,,novel,
w2,Under the Quiet Tarn,,novel,
"""


@pytest.fixture
def own(kb, tmp_path):
    (tmp_path / "own.csv").write_text(OWN)
    assert kb.import_reference(tmp_path / "own.csv") == 7
    return kb


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_entry(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    ((_, entry),) = read_reference(tmp_path / name)
    assert entry[:5] == (["urn:x:1"], "Zoë Quarrie", ["Z. Q.", "Zoe Penhale"], "PERSON", "potter, Person")


def links(kb, end):
    kb.link([item := extraction("d", [end])])
    return item.result.entities[0].links


@pytest.mark.parametrize(
    ("end", "expected"),
    [("P:Ida Quarrie", ["p1"]), ("P:Ida Penhale", ["p1"]), ("O:Tarnvale Ltd", ["o1"]), ("P:Ida Quarrie:jockey", []),
     ("P:Bo Ossett", []), ("P:Tarnvale", []), ("P:Quarrie", [])],
)  # fmt: skip
def test_links_to_the_one_entry_that_fits(own, end, expected):
    assert links(own, end) == expected


def test_a_link_joins_names_that_clustering_would_not(own):
    stored = [extraction("a", ["P:Ida Quarrie"]), extraction("b", ["P:Ida Penhale"])]
    own.link(stored)
    own.put(stored)
    assert groups(own, stored, "Ida Quarrie", "Ida Penhale") == ["ab"]


def test_its_names_become_mentions(own, parser):
    text = "It is said that Under the Quiet Tarn praises zorblimab, under the quiet tarn."
    (document,) = own.with_known_names([Document(text=text)])
    expected = [("Under the Quiet Tarn", "WORK"), ("zorblimab", "PRODUCT")]
    assert [(text[name.start : name.end], name.type) for name in document.known_names] == expected
    (parse,) = parser.parse([document])
    assert set(expected) <= {(m.name, m.type) for sentence in parse.sentences for m in sentence.mentions}


def test_a_new_reference_makes_the_stored_documents_outdated(own, tmp_path):
    own.put([extraction("a")])
    own.import_reference(tmp_path / "own.csv")
    assert list(own.outdated("synthetic")) == []
    (tmp_path / "own.csv").write_text("id,name\n1,Brill\n")
    own.import_reference(tmp_path / "own.csv")
    assert [document.id for document, _ in own.outdated("synthetic")] == ["a"]
    assert links(own, "P:Ida Quarrie") == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", "id,name\n1,Brill\n2,\n", "row 3: it has no name"),
        ("x.csv", "id,name\n1,Brill\n1,Brisa\n", "row 3: an earlier row has the id '1'"),
        ("x.csv", "id,name\n1,Brill, Ltd\n", "row 2: it has more cells"),
        ("x.csv", 'id,name\n1,"Brill\n', "row 2: it is not CSV"),
        ("x.csv", "key,name\n1,Brill\n", "row 1: the header has no column `id`"),
        ("x.csv", "", "row 1"),
        ("x.csv", "Firms\n\nid,name\n1,\n", "row 4: it has no name"),
        ("x.jsonl", '{"id": 1, "name": "Brill"}\n{"id": 2,\n', "row 2: it is not JSON"),
        ("x.jsonl", '{"id": 1, "name": "Brill", "aliases": [{}]}', "row 1: `aliases` must be text"),
        ("x.jsonl", "[1]", "row 1: expected an object"),
        ("x.jsonl", "\n", "no entry"),
        ("x.nt", '<urn:a> <urn:b/label> "Brill" .\n<urn:a> oops .\n', "row 2: it is not RDF"),
        ("x.csv.gz", "id,name", "Cannot read"),
        ("x.xlsx", "", "one of .jsonl"),
    ],
)
def test_a_faulty_file_is_refused_and_changes_nothing(own, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(BadInputError, match=message):
        own.import_reference(tmp_path / name)
    assert links(own, "P:Ida Quarrie") == ["p1"]
