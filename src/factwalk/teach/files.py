"""A taught schema as a file that people can read, edit and keep in git."""

import io
import json
import os
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import read_schema
from factwalk.teach.answers import relation_in, taught
from factwalk.teach.views import Answer


def as_yaml(schema: Schema) -> str:
    """With each sentence and each pattern on a line of its own."""
    return _dump(schema.model_dump(mode="json", exclude_defaults=True))


def note_in_file(path: Path, relation: RelationType, *answers: Answer) -> RelationType:
    """Defines or extends a relation of a file, which is made if need be. Its comments and other lines stay."""
    before = read_schema(path) if path.exists() else None
    after = taught(before, before.name if before else path.stem, relation, answers)
    is_json = path.suffix.lower() == ".json"
    content = {"name": after.name, "relations": []}
    if before:
        content = json.loads(path.read_bytes()) if is_json else _yaml().load(io.BytesIO(path.read_bytes()))
    _update(content["relations"], before.relations if before else (), relation_in(after, relation.name))
    _replace(path.resolve(), json.dumps(content, indent=2, ensure_ascii=False) + "\n" if is_json else _dump(content))
    return relation_in(after, relation.name)


def _update(entries: Any, before: tuple[RelationType, ...], relation: RelationType) -> None:
    """Rewrites only the fields that have changed, and of a list only the items."""
    row = next((row for row, each in enumerate(before) if each.name == relation.name), len(before))
    if row == len(before):
        entries.append({"name": relation.name})
    elif not isinstance(entries[row], dict):
        entries[row] = {"name": relation.name}
    old = (before[row] if row < len(before) else RelationType(name=relation.name)).model_dump(mode="json")
    for field, value in relation.model_dump(mode="json").items():
        if value == old[field]:
            continue
        if value and isinstance(listed := entries[row].get(field), list) and value[: len(listed)] == old[field]:
            listed.extend(value[len(listed) :])
            if hasattr(listed, "fa"):
                listed.fa.set_block_style()
        else:
            entries[row][field] = value


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(content: Any) -> str:
    text = io.StringIO()
    _yaml().dump(content, text)
    return text.getvalue()


def _replace(path: Path, text: str) -> None:
    """All at once, so that an interruption loses no earlier answer."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(text, "utf-8")
    if path.exists():
        draft.chmod(path.stat().st_mode)
    draft.replace(path)
