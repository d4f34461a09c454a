"""Documents in and out, the queries, and opening a store."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text
from typer.testing import CliRunner

from factwalk.cli import app
from factwalk.core.errors import BadInputError, NotFoundError, UnavailableError
from factwalk.core.schema import Schema
from factwalk.kb import database, tables
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import EntityQuery, Paging, RelationQuery, StoreError
from lab.kb.synthetic import extraction
from tests.kb.stores import entity_id, follow, listed, triples

IDA, MILL = "P:Ida Quarrie", "O:Tarnvale Mills Ltd"
WORKS = IDA, "dbo:employer", MILL


def pages(read):
    cursor = None
    while True:
        yield (page := read(cursor))
        if not (cursor := page.next):
            return


def test_a_document_survives_a_restart(new_location):
    location, item = (
        new_location(),
        extraction("a/é", WORKS, opening="\0 nul", date="2020-02-03", metadata={"url": "x\0"}),
    )
    schema = Schema(name="deals", relations=["bought"])
    with KnowledgeBase(location) as kb:
        kb.put([item])
        kb.put_schema(schema)
    with KnowledgeBase(location, create=False) as kb:
        stored, (evidence,) = kb.document("a/é"), kb.relation(item.result.relations[0].id).evidence
        assert (stored.text, stored.date, kb.parse("a/é")) == (item.document.text, item.document.date, item.parse)
        assert [result.model_dump() for result in stored.results] == [item.result.model_dump() | {"model": "synthetic"}]
        assert (evidence.metadata, stored.text[evidence.start : evidence.end]) == ({"url": "x\0"}, evidence.text)
        assert (kb.schemas(), kb.schema("deals"), kb.schema("other")) == ([schema], schema, None)


def test_sending_a_document_again_changes_nothing(kb):
    kb.put([extraction("a", WORKS)] * 2)
    cursor = kb.changes().next
    kb.put([extraction("a", WORKS)._replace(model="newer")])
    assert [relation.support for relation in listed(kb)] == [1]
    assert (kb.changes(Paging(cursor=cursor)).items, kb.document("a").results[0].model) == ([], "newer")


def test_new_text_replaces_the_results_of_every_schema(kb):
    old = extraction("a", WORKS)
    kb.put([old, extraction("a", (IDA, "wdt:P108", MILL), schema="wikidata")])
    assert [result.schema_name for result in kb.document("a").results] == ["dbpedia", "wikidata"]
    assert [relation.relation for relation in listed(kb, schema="wikidata")] == ["wdt:P108"]
    kb.put([extraction("a", (IDA, "dbo:employer", "O:Ossett"))])
    assert triples(kb) == {("Ida Quarrie", "dbo:employer", "Ossett")}
    with pytest.raises(NotFoundError):
        kb.relation(old.result.relations[0].id)


def test_deleting_a_document_leaves_no_trace_in_the_file(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.put([extraction("a", WORKS, metadata={"source": "Quarrie papers"}), extraction("b", ["P:Bo Penhale"])])
        copy = {}
        cursor = follow(kb, copy, None)
        assert copy
        kb.delete("a")
        follow(kb, copy, cursor)
        assert copy == {}
        assert not any(b"quarrie" in file.read_bytes().lower() for file in tmp_path.iterdir())


def test_a_failed_batch_stores_nothing(kb):
    twice = extraction("b", WORKS)
    twice.result.relations *= 2
    with pytest.raises(Exception, match=r"(?i)unique"):
        kb.put([extraction("a", WORKS), twice])
    assert kb.documents().items == []


@pytest.mark.parametrize("call", ["document", "parse", "delete", "relation", "entity", "neighbourhood"])
@pytest.mark.parametrize("key", ["none", "\0", "x" * 5000])
def test_an_unknown_id_is_not_found(kb, call, key):
    with pytest.raises(NotFoundError):
        getattr(kb, call)(key)


def test_filters(kb):
    first = extraction("a", WORKS, (IDA, "dbo:birthDate", "D:1950", 0.6), (IDA, "open rowed for", MILL))
    kb.put([first, extraction("b", ("P:Bo Penhale", "dbo:employer", MILL), WORKS)])
    works, born = ("Ida Quarrie", "dbo:employer", MILL[2:]), ("Ida Quarrie", "dbo:birthDate", "1950")
    assert triples(kb, subject="ida quarrie") == triples(kb, subject=entity_id(first, "Ida Quarrie")) == {works, born}
    assert (
        triples(kb, subject="Ida Quarrie", object="Tarnvale Mills")
        == triples(kb, document="a", min_confidence=0.7)
        == {works}
    )
    assert triples(kb, object="1950") == triples(kb, relation="dbo:birthDate") == {born}
    assert triples(kb, subject="Ida") == triples(kb, relation="\0") == triples(kb, subject="\0") == set()
    assert {e.document for relation in listed(kb, document="b") for e in relation.evidence} == {"b"}
    assert triples(kb, open=True) == {("Ida Quarrie", "rowed for", MILL[2:])}
    assert kb.relation(first.result.open_relations[0].id).relation == "rowed for"


def test_every_list_pages_through_each_item_once(kb):
    kb.put(
        [
            extraction(f"d{n}", WORKS, (f"{IDA}:{role}", "dbo:almaMater", f"O:Quar{n} Quay"))
            for n, role in enumerate(["jockey", "x"] * 3)
        ]
    )
    works = listed(kb, relation="dbo:employer")[0]
    lists = {
        "items": [
            (7, lambda cursor: kb.relations(RelationQuery(cursor=cursor, limit=2))),
            (8, lambda cursor: kb.entities(EntityQuery(cursor=cursor, limit=3))),
            (7, lambda cursor: kb.entities(EntityQuery(name="QUA", cursor=cursor, limit=2))),
            (6, lambda cursor: kb.entities(EntityQuery(name="qua", type="ORGANIZATION", cursor=cursor, limit=2))),
            (6, lambda cursor: kb.documents(Paging(cursor=cursor, limit=3))),
        ],
        "evidence": [(6, lambda cursor: kb.relation(works.id, Paging(cursor=cursor, limit=4)))],
        "mentions": [(12, lambda cursor: kb.entity(works.subject.id, Paging(cursor=cursor, limit=2)))],
    }
    for field, each in lists.items():
        for expected, read in each:
            items = [item.model_dump_json() for page in pages(read) for item in getattr(page, field)]
            assert len(items) == len(set(items)) == expected


@pytest.mark.parametrize("cursor", ["x", "é", "WzFd", "WzEsMl0", "WyJcdTAwMDAiLCJhIl0"])
def test_a_foreign_cursor_is_refused(kb, cursor):
    with pytest.raises(BadInputError, match="cursor"):
        kb.relations(RelationQuery(cursor=cursor))


def test_a_neighbourhood_reaches_two_hops(kb):
    kb.put(
        [
            item := extraction("a", WORKS),
            extraction("b", (MILL, "dbo:foundedBy", "P:Bo Penhale"), ("P:Bo Penhale", "dbo:employer", "O:Ossett")),
        ]
    )
    ida = entity_id(item, "Ida Quarrie")
    reached = [[entity.name for entity in kb.neighbourhood(ida, hops).entities] for hops in (1, 2)]
    assert reached == [["Ida Quarrie", MILL[2:]], ["Ida Quarrie", MILL[2:], "Bo Penhale"]]
    assert (kb.neighbourhood(ida, 2, 1).truncated, kb.neighbourhood(ida, 2, 2).truncated) == (True, False)


def test_outdated_documents_can_be_stored_again_as_they_are_read(kb):
    items = {f"d{number}": extraction(f"d{number}", metadata={"n": number}) for number in range(60)}
    kb.put(list(items.values()))
    assert list(kb.outdated("synthetic")) == []
    for document, task in kb.outdated("newer"):
        item = items.pop(document.id)
        assert (document, task) == (item.document, item.task)
        kb.put([item._replace(model="newer")])
    assert items == {}


def test_the_migrations_make_the_tables(kb):
    with kb.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    assert ScriptDirectory(Path(database.__file__).with_name("migrations")).get_current_head() == database.REVISION


def test_a_newer_store_is_refused_untouched(new_location):
    location = new_location()
    with KnowledgeBase(location) as kb, kb.database.writing() as tx:
        tx.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    before = Path(location).read_bytes() if kb.database.is_sqlite else None
    with pytest.raises(StoreError, match="newer factwalk"):
        KnowledgeBase(location)
    assert before is None or before == Path(location).read_bytes()


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "notes.db").write_text("my notes " * 100)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id)")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for file in before:
        with pytest.raises(StoreError, match="knowledge base"):
            KnowledgeBase(file)
    for location in (tmp_path / "missing.db", tmp_path, "mysql://host/name"):
        with pytest.raises(BadInputError):
            KnowledgeBase(location, create=False)
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}


def test_a_database_that_cannot_be_used_is_named_without_its_password(postgres):
    with pytest.raises(UnavailableError, match="absent") as raised:
        KnowledgeBase(postgres.url("absent").replace("factwalk@", "factwalk:hunter2@"))
    assert "hunter2" not in str(raised.value)


def test_the_commands_search_merge_undo_and_delete(tmp_path):
    def run(*arguments):
        done = CliRunner().invoke(app, ["kb", *arguments, "--db", str(tmp_path / "kb.db")], catch_exceptions=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.put([extraction(name, [f"P:Ida {name}"]) for name in ("Quarrie", "Penhale")])
    (judgement,) = run("merge", *(entity["id"] for entity in run("entities", "ida")))
    (merged,) = run("entities")
    assert len(run("entity", merged["id"])[0]["mentions"]) == 2
    run("undo", judgement["id"])
    assert len(run("entities")) == 2
    run("delete", "Quarrie")
    assert [entity["name"] for entity in run("entities")] == ["Ida Penhale"]


def test_many_may_make_one_new_file_at_once(tmp_path):
    def make(path):
        start.wait()
        KnowledgeBase(path).close()

    start = threading.Barrier(6)
    with ThreadPoolExecutor(6) as threads:
        for number in range(12):
            path = tmp_path / f"{number}.db"
            list(threads.map(make, [path] * 6))
            with closing(sqlite3.connect(path)) as made:
                assert made.execute("PRAGMA journal_mode").fetchone() == ("wal",)
