"""The closed vocabularies that every room shares."""

from typing import Literal, get_args

EntityType = Literal[
    "PERSON", "ORGANIZATION", "GPE", "LOCATION", "FACILITY", "WORK", "PRODUCT", "EVENT", "CONCEPT",
    "DATE", "NUMBER", "TEXT",
]  # fmt: skip
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
LITERAL_TYPES: frozenset[EntityType] = frozenset({"DATE", "NUMBER", "TEXT"})

Method = Literal["default", "paper"]
FileFormat = Literal["text", "markdown", "json", "jsonl", "csv", "tsv", "html", "xml", "pdf", "docx"]
Modality = Literal["denied", "questioned", "supposed", "planned"]

_LABELS: dict[str, EntityType] = {type_: type_ for type_ in ENTITY_TYPES} | {
    "PER": "PERSON", "ORG": "ORGANIZATION", "ORGANISATION": "ORGANIZATION", "LOC": "LOCATION", "FAC": "FACILITY",
    "WORK_OF_ART": "WORK", "NORP": "CONCEPT", "LANGUAGE": "CONCEPT", "LAW": "CONCEPT", "MISC": "CONCEPT",
    "TIME": "DATE", "CARDINAL": "NUMBER", "ORDINAL": "NUMBER", "MONEY": "NUMBER", "PERCENT": "NUMBER",
    "QUANTITY": "NUMBER",
}  # fmt: skip


def type_named(label: str) -> EntityType | None:
    """The type that a label of ours, OntoNotes, CoNLL or TAC stands for, in any letter case."""
    return _LABELS.get(label.upper())
