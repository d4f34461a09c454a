"""The version that stored results are marked with."""

import os
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

ROOMS = ("core", "gazetteer", "parser", "extractor", "grounder", "kb", "teach")
SETTINGS = ("FACTWALK_MODEL", "FACTWALK_INDEX")


@cache
def model_version(own: str = "") -> str:
    """The release, and a checksum of the code, rules and weights: any change to those may change a result."""
    checksum = zlib.crc32(own.encode())
    for root in _roots():
        for path in [root, *sorted(root.rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{version('factwalk')}+{checksum:08x}"


def own_stages(stages: Iterable[object]) -> str:
    """The classes of those that are the caller's own objects. No checksum tells when their code has changed."""
    classes = (type(stage) for stage in stages if not isinstance(stage, str | None))
    return " ".join(each.__qualname__ for each in classes if not each.__module__.startswith("factwalk."))


def _roots() -> Iterator[Path]:
    for room in ROOMS:
        spec = find_spec(f"factwalk.{room}")
        yield from map(Path, (spec and spec.submodule_search_locations) or ())
    yield from (Path(os.environ[name]) for name in SETTINGS if os.environ.get(name))
