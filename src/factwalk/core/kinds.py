"""The closed vocabularies that every room shares."""

from typing import Literal, get_args

EntityType = Literal[
    "PERSON", "ORGANIZATION", "GPE", "LOCATION", "FACILITY", "WORK", "PRODUCT", "EVENT", "CONCEPT",
    "DATE", "NUMBER", "TEXT",
]  # fmt: skip
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
LITERAL_TYPES: frozenset[EntityType] = frozenset({"DATE", "NUMBER", "TEXT"})

Method = Literal["default", "paper"]
Modality = Literal["denied", "questioned", "supposed", "planned"]
