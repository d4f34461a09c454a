"""Fine-tunes and prunes the encoder, exports it and weighs the votes: `python -m lab.training.train --data FOLDER`.

A run keeps a checkpoint in its work folder, and carries on from it when started again.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

import torch

from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.encoder import SHIPPED
from lab.training.batches import TOKENS, like_length, rounds
from lab.training.corpora import descriptions
from lab.training.export import examples_of, export
from lab.training.glosses import GlossSampler
from lab.training.labelled import Labeller
from lab.training.loss import Loss, average_precisions
from lab.training.network import Network
from lab.training.optimising import REPORT_EVERY, Optimiser, restore, save
from lab.training.pruning import Pruner
from lab.training.samples import load_samples
from lab.training.selection import USES
from lab.training.weigh import weigh

CHECKPOINT = "checkpoint.pt"
PRUNED_FROM = 0.62
"""The share of a run after which pruning begins."""


class Course:
    """The sentences that have a pair, less those that are held out, in batches."""

    def __init__(self, data: Path, work: Path, network: Network, seed: int) -> None:
        samples = [sample for source in USES for sample in load_samples(data, work, source)]
        paired = zip(samples, pair_batch([sample.sentence for sample in samples]), strict=True)
        samples = [sample for sample, found in paired if len(found.pairs)]
        self.samples, rng = [sample for sample in samples if not sample.calibrates], random.Random(seed)
        self.glosses = GlossSampler(descriptions(data), self.samples, rng)
        make = Labeller(self.glosses, network.reader.featurizer, rng)
        held_out = like_length([sample for sample in samples if sample.calibrates], TOKENS, rng)
        self.held_out = [make(batch, glossed=False, noisy=False) for batch in held_out]
        self.batches = (make(batch, glossed=glossed, noisy=True) for glossed, batch in rounds(self.samples, rng))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    parser.add_argument("--steps", type=int, default=21200)
    parser.add_argument("--model", type=Path, default=SHIPPED, help="the folder to write")
    options = parser.parse_args()
    torch.manual_seed(0)
    network, loss, checkpoint = Network(), Loss(), options.work / CHECKPOINT
    optimiser = Optimiser(
        network, loss, options.steps, restore(checkpoint, network, loss) if checkpoint.exists() else 0
    )
    course = Course(options.data, options.work, network, optimiser.step)
    pruner = Pruner(network.reader, round(PRUNED_FROM * options.steps))
    for batch in islice(course.batches, max(0, options.steps - optimiser.step)):
        optimiser.learn(loss(network, batch))
        if pruner.after(optimiser.step):
            optimiser.restart()
        if optimiser.step % REPORT_EVERY == 0 or optimiser.step == options.steps:
            save(checkpoint, network, loss, optimiser.step)
    print("heads and units:", *pruner.sizes(), "held out:", average_precisions(network, course.held_out))
    export(network, examples_of(network, course.samples, course.glosses), options.model)
    weigh(options.data, options.work, options.model)


if __name__ == "__main__":
    main()
