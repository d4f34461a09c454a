"""The batch calls go past SQLAlchemy, so their errors must be turned into ours apart."""

import pytest

from factwalk.core.errors import UnavailableError
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.tables import schemas

ROW = "name", '{"name": "name", "relations": ["owns"]}'
CALLS = {
    "insert": lambda tx: tx.insert(schemas, [ROW]),
    "rows": lambda tx: tx.rows(schemas.c.id, ["name"]),
    "delete": lambda tx: tx.delete(schemas.c.id, ["name"]),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_connection_lost_in_a_write_is_an_outage_and_the_next_write_works(postgres_url, call):
    with KnowledgeBase(postgres_url) as kb:
        with pytest.raises(UnavailableError), kb.database.writing() as tx:
            process = tx.connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
            with kb.database.reading() as other:
                other.connection.exec_driver_sql(f"SELECT pg_terminate_backend({process}, 10000)")
            CALLS[call](tx)
        with kb.database.writing() as tx:
            tx.insert(schemas, [ROW])
        assert [schema.name for schema in kb.schemas()] == ["name"]


def test_copied_rows_keep_the_characters_that_copy_gives_a_meaning(postgres_url):
    rows = [("a\tb", "\\N"), ("\\.", "line\r\n\\.\n😀")]
    with KnowledgeBase(postgres_url) as kb, kb.database.writing() as tx:
        tx.insert(schemas, rows)
        assert set(tx.rows(schemas.c.id, [key for key, _ in rows])) == set(rows)
