"""Faults put into training sentences, so that the network learns neither names nor to lean on the parser."""

import random

from factwalk.grounder.learned.features import KINDS, TYPES, Inputs
from lab.training.reader import MASK

MISTYPED, NAME_HIDDEN, WORD_HIDDEN = 0.05, 0.12, 0.02


def disturbed(inputs: Inputs, rng: random.Random) -> Inputs:
    """Hides some words and names and mistypes others, which leaves the labels true."""
    pieces, mentions = inputs.pieces.copy(), inputs.mentions.copy()
    pieces[[rng.random() < WORD_HIDDEN and owner >= 0 for owner in pieces[:, 1].tolist()], 0] = MASK
    for row, (first, stop, _, type_, kind) in enumerate(inputs.mentions.tolist()):
        if kind == KINDS["name"]:
            if type_ in (TYPES["PERSON"], TYPES["ORGANIZATION"]) and rng.random() < NAME_HIDDEN:
                pieces[(first <= pieces[:, 1]) & (pieces[:, 1] < stop), 0] = MASK
            if rng.random() < MISTYPED:
                mentions[row, 3] = rng.randint(1, TYPES["CONCEPT"])
    return inputs._replace(pieces=pieces, mentions=mentions)
