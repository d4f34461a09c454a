"""The user's own reference KB, in the store: importing it, finding its names in a text, and linking to it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pydantic_core import from_json
from sqlalchemy import select

from factwalk.core.document import Document, KnownName
from factwalk.core.errors import BadInputError
from factwalk.kb.database import Database, Writing
from factwalk.kb.lexicon import STOP_WORDS
from factwalk.kb.linking import Reading
from factwalk.kb.names import name_key
from factwalk.kb.reference import Entry, Route, routes_to
from factwalk.kb.reference_files import read_reference, refusal
from factwalk.kb.tables import reference_entries, reference_names, reference_starts, state
from factwalk.kb.transaction import Transaction, dump, keyed
from factwalk.kb.views import Extraction

BATCH = 20_000
MOST_CANDIDATES = 50
"""A key that leads to more entries than this tells none of them apart."""
LONGEST_NAME = 12
"""In words, of a name that can become a mention."""
_WORD = re.compile(r"[^\W_]+")


def load(database: Database, path: Path) -> int:
    """Replaces the reference KB with a file's entries, in one transaction."""
    rows, digest, count = read_reference(path), hashlib.blake2b(digest_size=12), 0
    starts: dict[str, int] = defaultdict(int)
    with database.writing() as tx:
        for table in (reference_entries, reference_names, reference_starts):
            tx.execute(table.delete())
        while batch := list(islice(rows, BATCH)):
            digest.update(_write(tx, path, batch).encode())
            count += len(batch)
            for words in (_WORD.findall(name) for _, entry in batch for name in (entry.name, *entry.aliases)):
                if 0 < len(words) <= LONGEST_NAME:
                    starts[keyed(words[0])] |= 1 << len(words)
        if not count:
            raise BadInputError(f"{path} holds no entry with an id and a name. Nothing was imported.")
        tx.insert(reference_starts, sorted(starts.items()))
        tx.execute(state.update().values(reference=digest.hexdigest()))
    return count


def _write(tx: Writing, path: Path, batch: list[tuple[str, Entry]]) -> str:
    rows = [(keyed(entry.links[0]), dump(entry)) for _, entry in batch]
    seen = {key for (key,) in tx.rows(reference_entries.c.id, [key for key, _ in rows], reference_entries.c.id)}
    names = []
    for (key, _), (where, entry) in zip(rows, batch, strict=True):
        if key in seen:
            raise refusal(path, where, f"an earlier row has the id {entry.links[0]!r} too")
        seen.add(key)
        names += [(name, key, route) for name, route in routes_to(entry).items()]
    tx.insert(reference_entries, rows)
    tx.insert(reference_names, sorted(names))
    return "".join(stored for _, stored in rows)


def _has_reference(tx: Transaction) -> bool:
    return bool(tx.execute(select(state.c.reference)).scalar_one())


def _candidates(tx: Transaction, keys: set[str]) -> dict[str, list[tuple[Entry, Route]]]:
    routes = defaultdict(list)
    for key, entry, route in tx.first(MOST_CANDIDATES + 1, reference_names.c.key, keys, reference_names.c.entry):
        routes[key].append((entry, route))
    routes = defaultdict(list, {key: sorted(each) for key, each in routes.items() if len(each) <= MOST_CANDIDATES})
    wanted = {entry for each in routes.values() for entry, _ in each}
    entries = {key: Entry(*from_json(stored)) for key, stored in tx.rows(reference_entries.c.id, wanted)}
    return {key: [(entries[entry], route) for entry, route in each] for key, each in routes.items()}


def link(tx: Transaction, extractions: Sequence[Extraction]) -> None:
    """Puts each entity's link to the reference KB first among its links, so that it decides the entity's cluster."""
    if not extractions or not _has_reference(tx):
        return
    readings = [Reading(extraction.document, extraction.result) for extraction in extractions]
    entities = [(reading, entity) for reading in readings for entity in reading.result.entities]
    found = _candidates(tx, {key for reading, entity in entities for keys in reading.keys(entity) for key in keys})
    for reading, entity in entities:
        if entry := reading.link(entity, lambda key: found.get(key, ()), own=True):
            entity.links = list(dict.fromkeys([*entry.links, *entity.links]))


def with_known_names(tx: Transaction, documents: Sequence[Document]) -> list[Document]:
    """Marks where a text has a reference KB's name, in its very spelling (OpenKN 3.2.1)."""
    if not documents or not _has_reference(tx):
        return list(documents)
    return [
        document.model_copy(update={"known_names": list(_known_names(tx, document.text))}) for document in documents
    ]


def _known_names(tx: Transaction, text: str) -> Iterator[KnownName]:
    spans = list(_possible_names(tx, text))
    found, reached = _candidates(tx, {name_key(text[start:end]) for start, end in spans}), 0
    for start, end in spans:
        words = _WORD.findall(text, start, end)
        entries = (entry for entry, _ in found.get(name_key(text[start:end]), ()))
        same = [entry for entry in entries if words in map(_WORD.findall, (entry.name, *entry.aliases))]
        if start >= reached and same:
            reached = end
            yield KnownName(start=start, end=end, type=next((entry.type for entry in same if entry.type), "CONCEPT"))


def _possible_names(tx: Transaction, text: str) -> Iterator[tuple[int, int]]:
    """The runs of words that begin as a name does and are as long, the longest first. "It" and "May" are no names."""
    words = list(_WORD.finditer(text))
    spelled = {word[0] for word in words}
    lengths = dict(tx.rows(reference_starts.c.word, {keyed(word) for word in spelled}))
    for index, word in enumerate(words):
        if word[0] in lengths:
            lower = word[0].lower()
            shortest = 2 if lower in STOP_WORDS or lower.isdigit() or (lower != word[0] and lower in spelled) else 1
            for length in range(min(LONGEST_NAME, len(words) - index), shortest - 1, -1):
                if lengths[word[0]] >> length & 1:
                    yield word.start(), words[index + length - 1].end()
