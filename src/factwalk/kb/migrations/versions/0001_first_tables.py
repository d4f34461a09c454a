"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _index(table: str, *columns: str, sparse: bool = False) -> None:
    where = sa.text(f"{columns[0]} IS NOT NULL") if sparse else None
    op.create_index("_".join([table, "by", *columns]), table, list(columns), sqlite_where=where, postgresql_where=where)


def upgrade() -> None:
    """Makes an empty knowledge base."""
    op.create_table(
        "state",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("reference", sa.Text, nullable=False),
        sa.Column("redirects", sa.Text, nullable=False),
    )
    op.create_table(
        "documents",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("sketch", sa.LargeBinary, nullable=False),
        sa.Column("text", sa.LargeBinary, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("parse", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("document", KEY, primary_key=True),
        sa.Column("schema", KEY, primary_key=True),
        sa.Column("task", KEY, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("reference", sa.Text, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
    op.create_table("tasks", sa.Column("id", KEY, primary_key=True), sa.Column("task", sa.Text, nullable=False))
    op.create_table("schemas", sa.Column("id", KEY, primary_key=True), sa.Column("schema", sa.Text, nullable=False))
    op.create_table(
        "judgements",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("entities", sa.Text, nullable=False),
    )
    op.create_table(
        "verdicts",
        sa.Column("anchor", KEY, primary_key=True),
        sa.Column("id", KEY, nullable=False),
        sa.Column("verdict", KEY, nullable=False),
    )
    op.create_index("verdicts_by_id", "verdicts", ["id"])
    op.create_table(
        "judged",
        sa.Column("entity", KEY, primary_key=True),
        sa.Column("judgement", KEY, primary_key=True),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("cluster", KEY, nullable=False),
    )
    _index("judged", "judgement")
    _index("judged", "kind")
    op.create_table(
        "reference_entries", sa.Column("id", KEY, primary_key=True), sa.Column("entry", sa.Text, nullable=False)
    )
    op.create_table(
        "reference_names",
        sa.Column("key", KEY, primary_key=True),
        sa.Column("entry", KEY, primary_key=True),
        sa.Column("kind", KEY, nullable=False),
    )
    op.create_table(
        "reference_starts", sa.Column("word", KEY, primary_key=True), sa.Column("lengths", sa.Integer, nullable=False)
    )
    op.create_table(
        "entities",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("document", KEY, nullable=False),
        sa.Column("signature", KEY, nullable=False),
        sa.Column("context", sa.Text, nullable=False),
        sa.Column("mentions", sa.Text, nullable=False),
    )
    _index("entities", "document")
    _index("entities", "signature", "id")
    op.create_table(
        "statements",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("document", KEY, nullable=False),
        sa.Column("fact", KEY, nullable=False),
        sa.Column("rank", sa.Double, nullable=False),
        sa.Column("claim", sa.Text, nullable=False),
        sa.Column("evidence", sa.Text, nullable=False),
    )
    _index("statements", "document")
    _index("statements", "fact", "rank", "id")
    op.create_table(
        "signatures",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("block", KEY),
        sa.Column("offers", KEY),
        sa.Column("asks", KEY),
        sa.Column("signature", sa.Text, nullable=False),
        sa.Column("entities", sa.Integer, nullable=False),
        sa.Column("peak", KEY, nullable=False),
        sa.Column("home", KEY, nullable=False),
        sa.Column("cluster", KEY, nullable=False),
    )
    _index("signatures", "asks", "id", sparse=True)
    _index("signatures", "block", sparse=True)
    _index("signatures", "cluster", "id")
    _index("signatures", "offers", "id", sparse=True)
    op.create_table(
        "clusters",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("type", KEY, nullable=False),
        sa.Column("cluster", sa.Text, nullable=False),
    )
    _index("clusters", "type", "id")
    op.create_table(
        "cluster_names",
        sa.Column("key", KEY, primary_key=True),
        sa.Column("cluster", KEY, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "facts",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("schema", KEY),
        sa.Column("relation", KEY),
        sa.Column("subject", KEY),
        sa.Column("object", KEY),
        sa.Column("slot", KEY),
        sa.Column("from_via", KEY),
        sa.Column("to_via", KEY),
        sa.Column("standing", KEY, nullable=False),
        sa.Column("absorber", KEY),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("support", sa.Integer, nullable=False),
        sa.Column("combined", sa.Text, nullable=False),
        sa.Column("held", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger),
    )
    _index("facts", "from_via", sparse=True)
    _index("facts", "object", "relation", "id")
    _index("facts", "relation", "id")
    _index("facts", "slot", sparse=True)
    _index("facts", "subject", "object", "relation", "id")
    _index("facts", "subject", "relation", "id")
    _index("facts", "to_via", sparse=True)
    _index("facts", "version", "id", sparse=True)
    op.create_table(
        "derivations",
        sa.Column("via", KEY, primary_key=True),
        sa.Column("fact", KEY, primary_key=True),
        sa.Column("claim", sa.Text, nullable=False),
    )
    _index("derivations", "fact", "via")
    op.create_table(
        "jobs",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("status", KEY, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("schema", sa.Text, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("store", sa.Boolean, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
    )
    _index("jobs", "status")
    op.create_table(
        "job_parts",
        sa.Column("job", KEY, primary_key=True),
        sa.Column("first", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("begun", sa.Boolean, nullable=False),
        sa.Column("documents", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "job_documents",
        sa.Column("job", KEY, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("document", sa.Text),
        sa.Column("text", sa.Text),
        sa.Column("stored", KEY),
        sa.Column("status", KEY, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("result", sa.LargeBinary),
    )
    _index("job_documents", "stored", "job", "position", sparse=True)
    op.execute("INSERT INTO state (id, version, reference, redirects) VALUES (1, 0, '', '{}')")
