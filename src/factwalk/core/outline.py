"""A YAML or JSON file as plain data that remembers its lines, so that a fault can be shown where it is."""

import json
import re
from typing import Any

import yaml

MAX_DEPTH = 10
MAX_EXPANDED = 4_000_000
"""Characters, once every alias is written out. A value counts for at least `_LEAST`."""

_LEAST = 10
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SURROGATE_PAIR = re.compile(rb"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

Place = tuple[int | str, ...]


class LineError(Exception):
    """A fault at a line, counted from 1."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line, self.reason = line, reason


class Outline:
    """Every scalar stays text, so a relation may be called `no` or `2024`. A field left empty is left out."""

    def __init__(self, data: bytes, *, is_json: bool) -> None:
        self._lines: dict[Place, int] = {}
        self._size = 0
        root = _compose(_json_as_yaml(data) if is_json else data)
        if root is None:
            raise LineError(1, "the file is empty")
        self.content = self._plain(root, ())

    def line(self, place: Place) -> int:
        """The line of the value at a path of keys and indexes, or of the nearest value around it."""
        while place not in self._lines:
            place = place[:-1]
        return self._lines[place]

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        line = self._lines.setdefault(place, node.start_mark.line + 1)
        self._size += max(_LEAST, len(node.value))
        if self._size > MAX_EXPANDED:
            raise LineError(line, f"with its aliases written out, the file exceeds {MAX_EXPANDED:,} characters")
        if len(place) > MAX_DEPTH:
            raise LineError(line, _TOO_DEEP)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, index)) for index, item in enumerate(node.value)]
        return self._fields(node, place) if isinstance(node, yaml.MappingNode) else node.value

    def _fields(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise LineError(line, "a field's name must be text")
            if key.value in fields:
                raise LineError(line, f"the field {key.value[:40]!r} is given twice")
            self._lines[*place, key.value] = line
            plain = self._plain(value, (*place, key.value))
            fields[key.value] = None if value.tag.endswith(":null") else plain
        if isinstance(fields.get("<<"), dict):
            fields = fields.pop("<<") | fields
        return {name: value for name, value in fields.items() if value is not None}


def _json_as_yaml(data: bytes) -> bytes:
    """JSON is YAML, but for its escapes of emoji and the like. Its own parser gives the better messages."""
    try:
        json.loads(data)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        pass  # The YAML reader reports a wrong encoding and deep nesting, with their lines.
    return _SURROGATE_PAIR.sub(lambda pair: json.loads(b'"%s"' % pair[0]).encode(), data)


def _compose(data: bytes) -> yaml.Node | None:
    try:
        _check_depth(data)
        root: yaml.Node | None = yaml.compose(data, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise LineError(mark.line + 1 if mark else 1, _syntax_reason(error)) from None
    except yaml.reader.ReaderError as error:
        raise LineError(data.count(b"\n", 0, error.position) + 1, f"not UTF-8 text ({error.reason})") from None
    return root


def _syntax_reason(error: yaml.MarkedYAMLError) -> str:
    within = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
    return f"not valid YAML: {error.problem}{within}. Indent with spaces, and quote text that starts with [."


def _check_depth(data: bytes) -> None:
    """Composing recurses in C, where deep nesting would end the process."""
    depth = 0
    for event in yaml.parse(data, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise LineError(event.start_mark.line + 1 if event.start_mark else 1, _TOO_DEEP)
