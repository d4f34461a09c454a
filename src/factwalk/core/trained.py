"""The relations that the model was trained on. Schemas, patterns and rules all map to these names."""

import csv
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from factwalk.core.kinds import EntityType

_Split = BeforeValidator(str.split)


class TrainedRelation(BaseModel):
    """A line of `schemas/trained.tsv`. A `^` before a name swaps its subject and object."""

    name: str
    wikidata: Annotated[tuple[str, ...], _Split]
    """The Wikidata properties whose labels train it, the closest first."""
    subject: Annotated[tuple[EntityType, ...], _Split]
    object: Annotated[tuple[EntityType, ...], _Split]
    implies: Annotated[tuple[str, ...], _Split]
    time: Literal["period", "moment", ""]
    """Whether it holds for a while, happens once, or takes no time qualifier at all."""
    description: str


@cache
def trained_relations() -> dict[str, TrainedRelation]:
    """All of them, by name."""
    lines = files("factwalk.core").joinpath("schemas/trained.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {row["name"]: TrainedRelation.model_validate(row) for row in rows}


def directed(name: str) -> tuple[str, bool]:
    """`^parent` as ("parent", True)."""
    return name.removeprefix("^"), name.startswith("^")
