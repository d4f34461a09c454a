"""Files and folders."""

import os
from pathlib import Path

from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.ingest.formats import JSON_LINES, Items, Origin, media_type_of, read_stream


def read_path(path: Path) -> Items:
    """The documents of a file, or of all files below a folder in order of name."""
    try:
        if path.is_dir():
            for entry in _entries(path):
                yield from read_path(entry)
        else:
            yield from _file(path)
    except OSError as error:
        yield Failure.of(BadInputError(f"{error.strerror}."), str(path))


def expected_documents(path: Path) -> int:
    """About how many documents `read_path` will give, for a progress bar. A pipe is not read, and counts for none."""
    try:
        if path.is_dir():
            return sum(map(expected_documents, _entries(path)))
        if path.is_file() and media_type_of(path.name) == JSON_LINES:
            with path.open("rb") as lines:
                return sum(not line.isspace() for line in lines)
        return int(path.is_file())
    except OSError:
        return 0


def _entries(folder: Path) -> list[Path]:
    """Hidden entries are passed over, as are links to folders, which may loop."""
    shown = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(path for path in shown if path.is_file() or (path.is_dir() and not path.is_symlink()))


def _file(path: Path) -> Items:
    """A text file's id is its full path, so a namesake in another folder never replaces it in a store.

    A pipe's path says nothing of its text, so that gets the usual hash.
    """
    with path.open("rb") as stream:
        name = os.fsencode(path.resolve()).decode(errors="backslashreplace") if path.is_file() else None
        yield from read_stream(stream, media_type_of(path.name), Origin(str(path), {"id": name}))
