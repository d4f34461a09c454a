"""Reads mappings.tsv: which trained relations each name of a built-in schema stands for."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from factwalk.core.kinds import EntityType
from factwalk.core.schema import in_order
from factwalk.core.trained import trained_relations

_ENTRY = re.compile(r"(\^?)([\w:]+)(?:\(([A-Z,]+)\))?")


class Link(NamedTuple):
    """One trained relation under a schema's name, with its types as that name reads them."""

    same_as: str
    subject: tuple[EntityType, ...]
    object: tuple[EntityType, ...]


def read_links(schema: str) -> dict[str, list[Link]]:
    """By the schema's names, without their prefix."""
    lines = Path(__file__).with_name("mappings.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t", restval="")
    cells = {row["trained"]: row[schema] for row in rows}
    if strays := cells.keys() ^ trained_relations().keys():
        raise ValueError(f"mappings.tsv and trained.tsv disagree on {sorted(strays)}")
    links = defaultdict(list)
    for trained in trained_relations().values():
        cell = cells[trained.name] or (" ".join(trained.wikidata[:1]) if schema == "wikidata" else "")
        for caret, name, only in _ENTRY.findall(cell):
            ends = tuple(only.split(",")) if only else trained.subject, trained.object
            links[name].append(Link(caret + trained.name, *(reversed(ends) if caret else ends)))
    return dict(links)


def linked_fields(links: list[Link]) -> dict[str, Any]:
    """The fields that a relation takes from its links. An ontology's own types would block true facts."""
    same_as, subjects, objects = zip(*links, strict=True)
    return {"same_as": same_as, "subject": in_order(*subjects), "object": in_order(*objects)}
