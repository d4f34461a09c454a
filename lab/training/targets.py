"""What each pair of a sample should score, and how far its set can be trusted on what it leaves unlabelled."""

import random
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from factwalk.core.trained import trained_relations
from factwalk.grounder.learned.features import Inputs
from factwalk.grounder.learned.rows import (
    FORMER,
    KINDS_OF_AFFILIATION,
    MISCUT,
    NO_GLOSS,
    OUTPUTS,
    RELATED,
    ROWS,
    UNASSERTED,
    implied,
)
from lab.training.passages import EVERY, Region
from lab.training.samples import Label, Sample

UNLABELLED, BESIDE_A_LABEL = 0.01, 0.1
"""The weights of a negative that no one checked: on any pair, and on a pair labelled with something else."""
NOT_MODEL_LABELLED = ("contains", "notable_work", "jurisdiction")
MOST_PAIRS, MOST_UNLABELLED_PAIRS = 48, 8

Cells = tuple[tuple[int, int], ...]
"""Each is (direction, pair), and direction 1 reads the pair backwards."""


@dataclass
class Targets:
    """One sentence's inputs and what they should score."""

    inputs: Inputs
    negatives: np.ndarray
    """(2, pairs, rows) the weight with which each score is pushed down."""
    positives: dict[tuple[int, Cells], float] = field(default_factory=dict)
    """The weight with which the best of some cells is pushed up in a row."""
    named: list[tuple[str, Cells]] = field(default_factory=list)
    """Each relation's name and cells, for training glosses."""
    complete: bool = False


@cache
def _trust(complete: frozenset[str]) -> np.ndarray:
    weights = np.full(OUTPUTS, 1.0 if EVERY in complete else UNLABELLED, np.float32)
    weights[[ROWS[name] for name in NOT_MODEL_LABELLED]] = 5 * UNLABELLED
    weights[[ROWS[name] for name in complete - {EVERY}]] = 1
    weights[[FORMER, UNASSERTED, NO_GLOSS, MISCUT]] = 0
    return weights


def targets(sample: Sample, inputs: Inputs, rng: random.Random) -> Targets:
    """The sample's targets on its labelled pairs and a random share of the others."""
    labelled = {frozenset(pair) for label in sample.labels for pair in label.pairs}
    pairs = inputs.pairs.tolist()
    kept = [row for row, pair in enumerate(pairs) if frozenset(pair) in labelled]
    others = sorted(set(range(len(pairs))) - set(kept))
    most = max(MOST_PAIRS - len(kept), MOST_PAIRS // 2) if sample.region.complete else MOST_UNLABELLED_PAIRS
    rows = kept + rng.sample(others, min(most, len(others)))
    negatives = np.tile(_trust(sample.region.complete), (2, len(rows), 1))
    if sample.region.complete and len(others) > most:
        negatives[:, len(kept) :] *= len(others) / most
    chosen = inputs._replace(pairs=inputs.pairs[rows], weights=inputs.weights[rows], path=inputs.path[rows])
    result = Targets(chosen, negatives, complete=EVERY in sample.region.complete)
    cell_of = {(pairs[row][way], pairs[row][1 - way]): (way, n) for n, row in enumerate(kept) for way in (0, 1)}
    placed = [(label, tuple(cell_of[pair] for pair in label.pairs if pair in cell_of)) for label in sample.labels]
    placed = [(label, cells) for label, cells in placed if cells]
    for label, cells in placed:
        _deny(result, label, cells)
    for label, cells in placed:
        if label.fact.true:
            _teach(result, label, cells, sample.region)
    miscut = {end: wrong for label, _ in placed for end, wrong in label.miscut.items() if sample.region.complete}
    for (_, object_), (way, pair) in cell_of.items():
        if miscut.get(object_):
            _raise(result, MISCUT, ((way, pair),), 1)
        elif object_ in miscut:
            result.negatives[way, pair, MISCUT] = 1
    return result


def _deny(result: Targets, label: Label, cells: Cells) -> None:
    """A label says something against the pair's other relations, and much against its own reverse."""
    row = ROWS.get(label.fact.relation)
    for way, pair in cells if label.sure else ():
        if label.fact.true:
            others = result.negatives[:, pair, :RELATED]
            np.maximum(others, BESIDE_A_LABEL, out=others)
        if row is not None:
            result.negatives[1 - way if label.fact.true else way, pair, row] = 1


def _teach(result: Targets, label: Label, cells: Cells, region: Region) -> None:
    fact, weight = label.fact, float(label.sure)
    backwards = _backwards(cells)
    relations = implied(fact.relation) if fact.relation in ROWS else ()
    for name, reverse in relations:
        if fact.gold or name not in region.gold:
            _raise(result, ROWS[name], backwards if reverse else cells, weight)
    for way in (cells, backwards):
        _raise(result, RELATED, way, weight)
    if fact.relation == "affiliation":
        for name in KINDS_OF_AFFILIATION:
            _raise(result, ROWS[name], cells, 0)
    if label.sure and not fact.gold:
        result.named.append((fact.relation, cells))
    if result.complete and not fact.gold and fact.evidence is None:
        _teach_flag(result, UNASSERTED, fact.unasserted, cells)
        if relations and trained_relations()[fact.relation].time == "period":
            _teach_flag(result, FORMER, fact.former, cells)


def _teach_flag(result: Targets, flag: int, holds: bool, cells: Cells) -> None:
    if holds:
        _raise(result, flag, cells, 1)
        _raise(result, flag, _backwards(cells), 1)
    elif (flag, tuple(sorted(cells))) not in result.positives:
        result.negatives[:, [pair for _, pair in cells], flag] = 0.5


def _backwards(cells: Cells) -> Cells:
    return tuple((1 - way, pair) for way, pair in cells)


def _raise(result: Targets, row: int, cells: Cells, weight: float) -> None:
    for way, pair in cells:
        result.negatives[way, pair, row] = 0
    if weight:
        result.positives[row, tuple(sorted(cells))] = weight
