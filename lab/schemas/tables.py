"""Writes the page that lists the built-in schemas' relations: python -m lab.schemas.tables"""

import textwrap
from collections import defaultdict
from pathlib import Path

from factwalk.core.schema import RelationType
from factwalk.core.schema_files import BUILT_IN, resolve
from factwalk.core.trained import directed, trained_relations

PAGE = Path(__file__).parents[2] / "docs" / "relations.md"

_OPENING = """\
# Relations of the built-in schemas

`python -m lab.schemas.tables` writes this page. [Schemas](schemas.md) explains it.

## Trained

The first column is what a custom schema may give as `same_as`. A `^` marks a name that reads the other way. Where a
cell has several names, the types of the two ends, or the kind of place, choose among them.
"""


def render() -> str:
    """The whole page."""
    return "\n".join([_OPENING, *_trained(), "", "## From their description alone", *_described()]) + "\n"


def _trained() -> list[str]:
    cells = defaultdict(list)
    for schema in BUILT_IN:
        for relation in resolve(schema).relations:
            for name, swapped in map(directed, relation.same_as):
                cells[name, schema].append(f"`{'^' * swapped}{relation.name}`")
    rows = [["Trained relation", "Meaning", *BUILT_IN], ["---"] * (2 + len(BUILT_IN))]
    for name, trained in trained_relations().items():
        rows.append([f"`{name}`", trained.description, *(" ".join(cells[name, schema]) for schema in BUILT_IN)])
    return [f"| {' | '.join(row)} |" for row in rows]


def _described() -> list[str]:
    lines = []
    for schema in BUILT_IN:
        names = [
            _named(relation) for relation in resolve(schema).relations if relation.offered and not relation.same_as
        ]
        lines += ["", f"### {schema}", "", textwrap.fill(", ".join(names) or "None.", 120, break_on_hyphens=False)]
    return lines


def _named(relation: RelationType) -> str:
    return f"`{relation.name}`" + (f" {relation.aliases[0]}" if relation.name.startswith("wdt:") else "")


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
