"""The sets' file formats."""

import csv
import gzip
import json
from pathlib import Path
from typing import Any


def read_text(path: Path) -> str:
    """A UTF-8 file, gzipped or not."""
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode("utf-8-sig")


def read_lines(path: Path) -> list[Any]:
    """JSON Lines. Only a line feed ends one: the texts hold other line breaks."""
    return [json.loads(line) for line in read_text(path).split("\n") if line.strip()]


def read_table(path: Path) -> list[dict[str, str]]:
    """Tab-separated values with a header and no quoting."""
    return list(csv.DictReader(read_text(path).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE))
