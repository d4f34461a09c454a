"""What one encoder pass for parse, names and grounding would lose: `python -m lab.training.one_pass --data FOLDER`.

It takes the checkpoint of `lab.training.train`, stops telling the reader the parser's labels and mention types, and
trains it to predict the parser's trees and names beside the relations. It writes no model.
"""

from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from factwalk.grounder.learned.features import DEPENDENCIES, KINDS, TYPES, padded, stacked
from lab.training.batches import Scored, run
from lab.training.course import CHECKPOINT, Course, options
from lab.training.labelled import Labelled
from lab.training.loss import Loss, average_precisions
from lab.training.network import Network
from lab.training.optimising import Optimiser, restore
from lab.training.reader import WIDTH

ARC, WEIGHT = 128, 0.5


def _names(mentions: Tensor, tokens: int) -> Tensor:
    """For each token, its name's type if it has one, and whether it begins that name."""
    (first, stop, _, type_, kind), at = mentions[..., None].unbind(2), torch.arange(tokens)
    return (((first <= at) & (at < stop) & (kind == KINDS["name"])) * (2 * type_ + (at == first))).amax(1)


class Parsing(Loss):
    """Also reads a tree and names off the reader's states."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes = [ARC, ARC, len(DEPENDENCIES) + 1, 2 * len(TYPES) + 2]
        self.read = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, sum(self.sizes)))
        self.offsets = nn.Parameter(torch.zeros(21))

    def guesses(self, states: Tensor, batch: Labelled) -> dict[str, tuple[Tensor, Tensor]]:
        """For each task, the scores of all real tokens and the parser's own answers."""
        heads = torch.from_numpy(padded([np.array([sample.sentence.heads]) for sample in batch.samples], -1)[:, 0])
        tokens, mentions = map(torch.from_numpy, stacked(batch.inputs)[1:3])
        child, head, labels, names = self.read(states).split(self.sizes, -1)
        real, at = heads >= 0, torch.arange(heads.shape[1])
        arcs = child @ head.mT / ARC**0.5 + 10 * self.offsets[(at[:, None] - at).clamp(-10, 10)]
        tasks = {
            "heads": (arcs.masked_fill(~real[:, None], -1e4), heads),
            "labels": (labels, tokens[..., 1]),
            "names": (names, _names(mentions, len(at))),
        }
        return {name: (scores[real], wanted[real]) for name, (scores, wanted) in tasks.items()}

    def beside(self, scored: Scored, batch: Labelled) -> dict[str, Tensor]:
        tasks = self.guesses(scored.states, batch)
        return {name: WEIGHT * functional.cross_entropy(*task, reduction="sum") for name, task in tasks.items()}


@torch.no_grad()
def agreement(network: Network, parsing: Parsing, batches: list[Labelled]) -> dict[str, float]:
    """The share of tokens on which it agrees with the parser; for names, of the tokens in a name."""
    right: dict[str, list[bool]] = {"heads": [], "labels": [], "names": []}
    for batch in batches:
        for name, (scores, wanted) in parsing.guesses(run(network.eval(), batch.inputs).states, batch).items():
            right[name] += (scores.argmax(-1) == wanted)[wanted >= (name == "names")].tolist()
    return {name: round(sum(each) / len(each), 3) for name, each in right.items()}


def main() -> None:
    given = options(__doc__, steps=800).parse_args()
    network, parsing = Network(), Parsing()
    restore(given.work / CHECKPOINT, network, parsing)
    course = Course(given.data, given.work, network, 0)
    print("with the parser's hints:", average_precisions(network, course.held_out))
    for table in (network.label_hint, network.type_hint):
        nn.init.zeros_(table.weight).requires_grad_(False)
    optimiser = Optimiser(network, parsing, given.steps)
    for batch in islice(course.batches, given.steps):
        optimiser.learn(parsing(network, batch))
    print("in one pass:", average_precisions(network, course.held_out), agreement(network, parsing, course.held_out))


if __name__ == "__main__":
    main()
