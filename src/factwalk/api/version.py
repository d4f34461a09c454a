"""The version that stored results are marked with."""

import zlib
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

ROOMS = ("core", "gazetteer", "parser", "extractor", "grounder", "kb")


@cache
def model_version() -> str:
    """The release, and a checksum of the code, rules and weights: any change to those may change a result."""
    checksum = 0
    for room in ROOMS:
        spec = find_spec(f"factwalk.{room}")
        for folder in (spec and spec.submodule_search_locations) or ():
            for path in sorted(Path(folder).rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{version('factwalk')}+{checksum:08x}"
