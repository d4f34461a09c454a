"""Short ways to look into a store."""

import json

from factwalk.kb import tables
from factwalk.kb.views import Paging, RelationQuery, Selection


def empty(kb):
    """Far quicker than making a new store."""
    with kb.database.writing() as tx:
        for table in tables.metadata.tables.values():
            tx.execute(table.update().values(reference="", redirects="{}") if table is tables.state else table.delete())
    return kb


def text(kb, format, **selection):
    return b"".join(kb.export(format, Selection(**selection))).decode()


def exported(kb, **selection):
    return [json.loads(line) for line in text(kb, "jsonl", **selection).split("\n") if line]


def listed(kb, **query):
    return kb.relations(RelationQuery(**query)).items


def triple(relation):
    return relation.subject.name, relation.relation, relation.object.name


def triples(kb, **query):
    return {triple(relation) for relation in listed(kb, **query)}


def entity_id(extraction, name):
    return next(entity.id for entity in extraction.result.entities if entity.name == name)


def groups(kb, extractions, *names):
    """The documents whose entities of these names share a cluster, such as ["ab", "c"]."""
    clusters = {}
    for extraction in extractions:
        for entity in extraction.result.entities:
            if entity.name in names:
                clusters.setdefault(kb.entity(entity.id).id, []).append(extraction.document.id)
    return sorted("".join(sorted(documents)) for documents in clusters.values())


def follow(kb, copy, cursor):
    """Brings a copy of the relations up to date from the change feed."""
    while True:
        page = kb.changes(Paging(cursor=cursor, limit=7))
        for change in page.items:
            if change.action == "put":
                copy[change.id] = change.relation
            else:
                copy.pop(change.id, None)
        cursor = page.next
        if not page.more:
            return cursor
