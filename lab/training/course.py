"""What training and distilling share: the labelled sentences, the loop over them, and the model folder at the end."""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from torch import Tensor

from factwalk.extractor.pairs import pair_batch
from lab.training.batches import TOKENS, like_length, rounds
from lab.training.corpora import descriptions
from lab.training.export import examples_of, export
from lab.training.glosses import GlossSampler
from lab.training.labelled import Labeller
from lab.training.loss import average_precisions
from lab.training.network import Network
from lab.training.optimising import REPORT_EVERY, Optimiser
from lab.training.pruning import Plan, Pruner
from lab.training.samples import Sample, load_samples
from lab.training.selection import USES
from lab.training.weigh import weigh

CHECKPOINT, TEACHER = "checkpoint.pt", "teacher"
"""What `lab.training.train` leaves in the work folder."""


def options(description: str | None, steps: int) -> argparse.ArgumentParser:
    """Those of every run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    parser.add_argument("--steps", type=int, default=steps)
    return parser


def paired(samples: list[Sample]) -> list[Sample]:
    """Those whose sentences have a pair."""
    found = pair_batch([sample.sentence for sample in samples])
    return [sample for sample, candidates in zip(samples, found, strict=True) if len(candidates.pairs)]


class Course:
    """The labelled sentences that have a pair, less those that are held out, in batches for one network."""

    def __init__(self, data: Path, work: Path, network: Network, seed: int) -> None:
        self._data, self._work, self._network = data, work, network
        samples = paired([sample for source in USES for sample in load_samples(data, work, source)])
        self.samples, rng = [sample for sample in samples if not sample.calibrates], random.Random(seed)
        self.glosses = GlossSampler(descriptions(data), self.samples, rng)
        make = Labeller(self.glosses, network.reader.featurizer, rng)
        held_out = like_length([sample for sample in samples if sample.calibrates], TOKENS, rng)
        self.held_out = [make(batch, glossed=False, noisy=False) for batch in held_out]
        self.batches = (make(batch, glossed=glossed, noisy=True) for glossed, batch in rounds(self.samples, rng))

    def follow(self, optimiser: Optimiser, losses: Iterator[dict[str, Tensor]], plan: Plan, checkpoint: Path) -> None:
        """Takes the steps that are left, and prunes on the way."""
        pruner = Pruner(self._network.reader, plan)
        for each in islice(losses, max(0, optimiser.steps - optimiser.step)):
            optimiser.learn(each)
            if pruner.after(optimiser.step):
                optimiser.restart()
            is_last = optimiser.step == optimiser.steps
            if optimiser.step % REPORT_EVERY == 0 or is_last:
                optimiser.save(checkpoint)
            if optimiser.step % (10 * REPORT_EVERY) == 0 or is_last:
                scores = average_precisions(self._network, self.held_out)
                print("heads and units:", *pruner.sizes(), "held out:", scores, flush=True)

    def finish(self, folder: Path) -> None:
        """Writes the network and the weights of its votes."""
        export(self._network, examples_of(self._network, self.samples, self.glosses), folder)
        weigh(self._data, self._work, folder)
