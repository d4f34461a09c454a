"""A fact is right only if the parser also cut and resolved both its ends rightly."""

from collections.abc import Iterable, Iterator

from factwalk.grounder.learned.claims import chance
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import MISCUT

UNSEEN_FAULTS = 0.02
"""The share of facts that fail in a way that no score foresees, such as a wrong qualifier."""


def trusted(findings: Iterable[Finding], reading: Reading, least: float) -> Iterator[Finding]:
    """The findings with that allowed for in their confidence, less those that it takes below the least."""
    for finding in findings:
        if finding.confidence >= least and (confidence := finding.confidence * _trust(reading, finding.pair)) >= least:
            yield finding._replace(confidence=confidence)


def _trust(reading: Reading, pair: int) -> float:
    """The chance that both ends of a directed pair are what their names say."""
    found = 1 - UNSEEN_FAULTS
    for row in (pair, reading.reverse(pair)):
        end = reading.sentence.mentions[reading.ends[row][1]]
        found *= end.certainty * (chance(-reading.logits.item(row, MISCUT)) if end.kind in ("name", "literal") else 1)
    return found
