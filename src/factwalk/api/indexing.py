"""Builds the paper method's relation-embedding index for a user's own knowledge base."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from factwalk.core.errors import BadInputError
from factwalk.grounder.paper.building import build_index


def write_index(
    ontology: Path,
    triples: Sequence[Path],
    output: Path,
    schema_output: Path | None = None,
    progress: Callable[[int], None] | None = None,
) -> tuple[int, int]:
    """Writes the index, and if asked the ontology as a custom schema. Gives the counts of relations and triples."""
    for path in filter(None, (output, schema_output)):
        if path.is_dir() or not os.access(path.parent, os.W_OK):  # A full dump takes too long to learn this after.
            raise BadInputError(f"{path} cannot be written. Name a file in a folder that exists.")
    index = build_index(ontology, triples, progress)
    index.save(output)
    if schema_output:
        schema = index.schema(schema_output.stem)
        schema_output.write_text(schema.model_dump_json(exclude_defaults=True, indent=1), "utf-8")
    return len(index.names), int(index.counts.sum())
