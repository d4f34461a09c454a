"""Finds the full name behind a surname, an acronym or a company's first word (the name rules of OpenKN 5.3)."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from factwalk.kb.clustering import CUT_OFF, distance
from factwalk.kb.context import NAMED
from factwalk.kb.names import is_acronym, name_key
from factwalk.kb.signatures import Signature, read_signature
from factwalk.kb.tables import entities, signatures
from factwalk.kb.transaction import Transaction

CROWD = 32
"""A short name that more signatures than this offer says nothing."""
SAMPLE = 4
"""How many of a signature's entities give it its context."""
SHARED_WORDS = 3
"""For a common surname. A rare one needs one fewer, and a shared name counts twice."""


def homes(tx: Transaction, short_names: Collection[str], arrivals: int) -> Iterator[tuple[Any, str]]:
    """The signatures that are one of these short names, each with the cluster that it now belongs in.

    Only the first CROWD of a name find a home. No name has more new signatures than `arrivals`, so any that they
    have pushed past that limit are in the next so many.
    """
    limit = CROWD << (arrivals // CROWD + 1).bit_length()
    asking = _grouped(tx.first(limit, signatures.c.asks, short_names, signatures.c.id), "asks")
    offering = _grouped(tx.first(CROWD + 1, signatures.c.offers, asking, signatures.c.id), "offers")
    people = [row.id for key in asking if key.startswith("PERSON") for row in asking[key][:CROWD] + offering[key]]
    contexts: dict[str, set[str]] = defaultdict(set)
    for entity in tx.first(SAMPLE, entities.c.signature, people, entities.c.id):
        contexts[entity.signature].update(entity.context.split())
    for key, askers in asking.items():
        full = offering[key] if len(offering[key]) <= CROWD else []
        found: dict[str, str] = {}
        yield from ((row, row.peak) for row in askers[CROWD:])
        for index, row in enumerate(askers[:CROWD]):
            choices = {other.peak for other in _matching(row, full, contexts)}
            if not choices and row.block is None:
                choices = {found[other.id] for other in _matching(row, askers[:index], contexts)}
            found[row.id] = choices.pop() if len(choices) == 1 else row.peak
            yield row, found[row.id]


def _matching(row: Any, others: Sequence[Any], contexts: dict[str, set[str]]) -> Iterator[Any]:
    """An acronym need only be spelled out somewhere. Another short name needs the same bond, or words around it."""
    short = read_signature(row.signature)
    shared = SHARED_WORDS if short.private else SHARED_WORDS - 1
    for other in others:
        full = read_signature(other.signature)
        common = contexts[row.id] & contexts[other.id]
        alike = sum(1 + word.startswith(NAMED) for word in common) >= shared or (short.bond == full.bond is not None)
        if is_acronym(short.name) and short.type != "PERSON":
            alike = any(name_key(name) == name_key(short.name) for name in (full.name, *full.aliases))
        if alike and _may_shorten(short, full):
            yield other


def _may_shorten(short: Signature, full: Signature) -> bool:
    """Whether the initials agree, and nothing else conflicts."""
    initials = zip(name_key(short.name).split()[:-1], name_key(full.name).split()[:-1], strict=False)
    if short.type == "PERSON" and not all(word.startswith(initial) for initial, word in initials):
        return False
    return distance(short, full._replace(name=short.name, identity="")) < CUT_OFF


def _grouped(rows: Sequence[Any], column: str) -> dict[str, list[Any]]:
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.id):
        groups[getattr(row, column)].append(row)
    return groups
