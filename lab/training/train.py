"""Fine-tunes the encoder that `lab.training.distil` then makes smaller: `python -m lab.training.train --data FOLDER`.

A run keeps a checkpoint in its work folder, and carries on from it when started again.
"""

import torch

from lab.training.course import CHECKPOINT, TEACHER, Course, options
from lab.training.loss import Loss
from lab.training.network import Network
from lab.training.optimising import Optimiser, restore
from lab.training.pruning import Plan

HEADS, UNITS, CUTS, STEPS_BETWEEN = 54, 5888, 5, 96
PRUNED_FROM = 0.62
"""The share of a run after which pruning begins."""


def main() -> None:
    given = options(__doc__, steps=21200).parse_args()
    torch.manual_seed(0)
    network, loss, checkpoint = Network(), Loss(), given.work / CHECKPOINT
    step = restore(checkpoint, network, loss) if checkpoint.exists() else 0
    course = Course(given.data, given.work, network, step)
    plan = Plan(HEADS, UNITS, round(PRUNED_FROM * given.steps), CUTS, STEPS_BETWEEN)
    losses = (loss(network, batch) for batch in course.batches)
    course.follow(Optimiser(network, loss, given.steps, step), losses, plan, checkpoint)
    course.finish(given.work / TEACHER)


if __name__ == "__main__":
    main()
