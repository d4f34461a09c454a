"""The store's tables. A change here needs a migration, and a new `database.REVISION`."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()
KEY = Text().with_variant(Text(collation="C"), "postgresql")
"""Text that sorts by its bytes in both databases."""


def _id(name: str = "id") -> Column[Any]:
    return Column(name, KEY, primary_key=True)


def _required(name: str, kind: Any = KEY) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _index(table: Table, *names: str, sparse: bool = False) -> None:
    """A sparse index leaves out the rows whose first column is null, which makes them cheaper to write."""
    where = table.c[names[0]].is_not(None) if sparse else None
    columns = [table.c[name] for name in names]
    Index("_".join([table.name, "by", *names]), *columns, sqlite_where=where, postgresql_where=where)


state = Table(
    "state",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("version", BigInteger),  # Counts the writes. Each writer raises it first, and so waits its turn.
    _required("reference", Text),  # A hash of the reference KB, or nothing.
    _required("redirects", Text),  # What the users' merges come to, as JSON: the cluster that each one is part of.
)

# The source of truth.

documents = Table(
    "documents",
    metadata,
    _id(),
    _required("summary", Text),  # DocumentSummary
    _required("sketch", LargeBinary),  # MinHash
    _required("text", LargeBinary),
    _required("marks", Text),  # Its layout and the caller's mentions, as JSON.
    _required("parse", LargeBinary),
)
results = Table(
    "results",
    metadata,
    _id("document"),
    _id("schema"),
    _required("task"),
    _required("model", Text),
    _required("reference", Text),
    _required("result", LargeBinary),
)
tasks = Table("tasks", metadata, _id(), _required("task", Text))
schemas = Table("schemas", metadata, _id(), _required("schema", Text))
judgements = Table("judgements", metadata, _id(), _required("kind"), _required("entities", Text))
judged = Table(
    "judged",
    metadata,
    _id("entity"),
    _id("judgement"),
    _required("kind"),
    _required("cluster"),  # Where the entity was: a merge goes on holding there if the entity's document goes.
)
_index(judged, "judgement")
_index(judged, "kind")
verdicts = Table("verdicts", metadata, _id("anchor"), _required("id"), _required("verdict"))  # A fact or a statement.
_index(verdicts, "id")
reference_entries = Table("reference_entries", metadata, _id(), _required("entry", Text))
reference_names = Table("reference_names", metadata, _id("key"), _id("entry"), _required("kind"))
reference_starts = Table("reference_starts", metadata, _id("word"), _required("lengths", Integer))  # A bit for each.

# Each document's entities and relations, as rows.

entities = Table(
    "entities",
    metadata,
    _id(),
    _required("document"),
    _required("signature"),
    _required("context", Text),
    _required("mentions", Text),
)
_index(entities, "document")
_index(entities, "signature", "id")
statements = Table(
    "statements",
    metadata,
    _id(),
    _required("document"),
    _required("fact"),
    _required("rank", Double),  # The lowest is the best.
    _required("claim", Text),  # claims.Claim
    _required("evidence", Text),
)
_index(statements, "document")
_index(statements, "fact", "rank", "id")

# What follows from all documents together.

signatures = Table(
    "signatures",
    metadata,
    _id(),
    Column("block", KEY),
    Column("offers", KEY),  # Its surname or acronym.
    Column("asks", KEY),  # Its whole name, if that is only a surname or an acronym.
    _required("signature", Text),  # signatures.Signature
    _required("entities", Integer),
    _required("peak"),  # Its cluster by link or by density peaks,
    _required("home"),  # then once short names have found their full ones,
    _required("cluster"),  # and then after the users' merges.
)
_index(signatures, "block", sparse=True)
_index(signatures, "offers", "id", sparse=True)
_index(signatures, "asks", "id", sparse=True)
_index(signatures, "cluster", "id")
clusters = Table("clusters", metadata, _id(), _required("type"), _required("cluster", Text))  # Cluster
_index(clusters, "type", "id")
cluster_names = Table("cluster_names", metadata, _id("key"), _id("cluster"), sqlite_with_rowid=False)
facts = Table(
    "facts",
    metadata,
    _id(),
    Column("schema", KEY),  # These four are null in a retracted fact, which stays as a marker for the change feed.
    Column("relation", KEY),
    Column("subject", KEY),
    Column("object", KEY),
    Column("slot", KEY),  # Shared by the facts that may compete with or absorb each other.
    Column("from_via", KEY),  # Its subject and object, if it can be a premise across documents.
    Column("to_via", KEY),
    _required("standing"),
    Column("absorber", KEY),
    _required("confidence", Double),
    _required("support", Integer),
    _required("combined", Text),  # combination.Combined
    _required("held", Text),
    Column("version", BigInteger),
)
_index(facts, "subject", "relation", "id")
_index(facts, "object", "relation", "id")
_index(facts, "subject", "object", "relation", "id")
_index(facts, "relation", "id")
_index(facts, "slot", sparse=True)
_index(facts, "from_via", sparse=True)
_index(facts, "to_via", sparse=True)
_index(facts, "version", "id", sparse=True)
derivations = Table("derivations", metadata, _id("via"), _id("fact"), _required("claim", Text))
_index(derivations, "fact", "via")

# Jobs.

jobs = Table(
    "jobs",
    metadata,
    _id(),
    _required("status"),
    _required("created", Double),
    _required("schema", Text),
    _required("task", Text),
    _required("store", Boolean),
    _required("total", Integer),
    _required("done", Integer),
    _required("failed", Integer),
)
_index(jobs, "status")
job_parts = Table(
    "job_parts",
    metadata,
    _id("job"),
    Column("first", Integer, primary_key=True, autoincrement=False),
    _required("begun", Boolean),
    _required("documents", LargeBinary),  # One a line. The row goes when none of them waits.
)
job_documents = Table(
    "job_documents",
    metadata,
    _id("job"),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("document", Text),
    Column("text", Text),  # Its hash.
    Column("stored", KEY),  # Its key among the documents, once it is done.
    _required("status"),
    _required("tries", Integer),
    Column("error", Text),
    Column("result", LargeBinary),
)
_index(job_documents, "stored", "job", "position", sparse=True)
