"""Keeps parses on disk, so that the later stages can be scored again and again without the parser."""

import sqlite3
import sys
from contextlib import closing
from functools import cached_property
from pathlib import Path

from factwalk.core import stages
from factwalk.core.document import Document
from factwalk.core.ids import content_id
from factwalk.core.parse import Parse


class CachedParser:
    """A parser that parses each document once. It cannot tell that the parser has changed: delete the file then."""

    def __init__(self, path: Path, parser: stages.Parser | None = None) -> None:
        self._path, self._given = path, parser
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            print(f"Reusing the parses in {path}; delete it if the parser has changed.", file=sys.stderr)

    def parse(self, documents: list[Document]) -> list[Parse]:
        """One parse for each document."""
        keys = [content_id("p", document.model_dump_json()) for document in documents]
        with closing(sqlite3.connect(self._path, timeout=60)) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, parse TEXT)")
            rows = (cache.execute("SELECT * FROM parses WHERE key = ?", [key]).fetchone() for key in keys)
            known = dict(filter(None, rows))
            if new := {key: document for key, document in zip(keys, documents, strict=True) if key not in known}:
                parses = self._parser.parse(list(new.values()))
                known |= {key: parse.model_dump_json() for key, parse in zip(new, parses, strict=True)}
                cache.executemany("REPLACE INTO parses VALUES (?, ?)", [(key, known[key]) for key in new])
        return [Parse.model_validate_json(known[key]) for key in keys]

    @cached_property
    def _parser(self) -> stages.Parser:
        from factwalk.parser import Parser

        return self._given or Parser()
