"""Files and folders."""

import os
from pathlib import Path

from factwalk.core.errors import BadInputError
from factwalk.core.problem import Failure
from factwalk.ingest.formats import read_stream
from factwalk.ingest.media_types import CSV, JSON_LINES, TSV, media_type_of
from factwalk.ingest.origin import Directions, Items, Origin

_LITTER = frozenset({"thumbs.db", "desktop.ini", "__macosx"})


def read_path(path: Path, directions: Directions | None = None) -> Items:
    """The documents of a file, or of all files below a folder in order of name."""
    try:
        if path.is_dir():
            for entry in _entries(path):
                yield from read_path(entry, directions)
        else:
            yield from _file(path, directions or Directions())
    except OSError as error:
        address = str(path).startswith(("http:", "https:"))
        cause = "factwalk fetches no address. Save it as a file first" if address else error.strerror
        yield Failure.of(BadInputError(f"{cause}."), str(path))


def expected_documents(path: Path) -> int:
    """About how many documents `read_path` will give, for a progress bar. A pipe is not read, and counts for none."""
    try:
        if path.is_dir():
            return sum(map(expected_documents, _entries(path)))
        media_type = media_type_of(path.name)
        if path.is_file() and media_type in (JSON_LINES, CSV, TSV) and path.suffix.lower() != ".gz":
            with path.open("rb") as lines:
                return max(0, sum(not line.isspace() for line in lines) - (media_type != JSON_LINES))
        return int(path.is_file())
    except OSError:
        return 0


def _entries(folder: Path) -> list[Path]:
    """Links to folders are passed over, as they may loop."""
    shown = (path for path in folder.iterdir() if not _is_litter(path))
    return sorted(path for path in shown if path.is_file() or (path.is_dir() and not path.is_symlink()))


def _is_litter(path: Path) -> bool:
    """Hidden entries, Word's lock files, and the folder of scripts and pictures that a browser saves with a page."""
    name = path.name
    pages = [f"{name.removesuffix('_files')}.{suffix}" for suffix in ("html", "htm") if name.endswith("_files")]
    return name.startswith((".", "~$")) or name.lower() in _LITTER or any(path.with_name(n).exists() for n in pages)


def _file(path: Path, directions: Directions) -> Items:
    """A whole file's id is its full path, so a namesake in another folder never replaces it in a store.

    A pipe's path says nothing of its text, so that gets the usual hash.
    """
    with path.open("rb") as stream:
        name = os.fsencode(path.resolve()).decode(errors="backslashreplace") if path.is_file() else None
        yield from read_stream(stream, media_type_of(path.name), Origin(str(path), {"id": name}, directions))
