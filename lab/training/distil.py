"""Makes the shipped encoder from that of `lab.training.train`: `python -m lab.training.distil --data FOLDER`.

A copy of the trained network is pruned to half its size while it learns to answer as before, on all the sets' text.
A run keeps a checkpoint in its work folder, and carries on from it when started again.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor

from factwalk.core.batching import chunks
from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.encoder import SHIPPED, Encoder
from factwalk.grounder.learned.features import Inputs
from lab.training.batches import TOKENS, like_length, run
from lab.training.course import CHECKPOINT, TEACHER, Course, options, paired
from lab.training.imitation import Imitation
from lab.training.network import Network
from lab.training.noise import disturbed
from lab.training.optimising import Optimiser, restore
from lab.training.pruning import Plan
from lab.training.samples import load_unlabelled
from lab.training.selection import USES

STUDENT = "student.pt"
HEADS, UNITS, CUTS = 30, 2816, 16
PRUNED_BY = 0.3
"""The share of a run."""
LABELLED, GLOSSES = 0.5, 0.06
"""Shares of the batches. The rest are sentences without labels."""
GLOSSES_AT_ONCE, NOISY = 50, 0.5
UNLABELLED = [source for source in USES if source not in ("written", "properties", "pararel")]


def unlabelled(data: Path, work: Path, network: Network, rng: random.Random) -> Iterator[list[Inputs]]:
    """Batches of every sentence that has a pair, round after round."""
    found = {sample.sentence.text: sample for source in UNLABELLED for sample in load_unlabelled(data, work, source)}
    samples = paired(list(found.values()))
    while True:
        batches = list(like_length(samples, TOKENS, rng))
        for batch in rng.sample(batches, len(batches)):
            sentences = [sample.sentence for sample in batch]
            inputs = map(network.reader.featurizer.sentence, sentences, pair_batch(sentences))
            yield [disturbed(each, rng) if rng.random() < NOISY else each for each in inputs]


def glosses(course: Course, network: Network) -> Iterator[list[Inputs]]:
    """Batches of glosses of like length, of any relation that has a description."""
    while True:
        drawn = [network.reader.featurizer.gloss(each.gloss) for each in course.glosses.any(5 * GLOSSES_AT_ONCE)]
        drawn.sort(key=lambda inputs: len(inputs.pieces))
        yield from chunks(drawn, GLOSSES_AT_ONCE)


def losses(
    network: Network, imitation: Imitation, course: Course, sentences: Iterator[list[Inputs]], rng: random.Random
) -> Iterator[dict[str, Tensor]]:
    """Of one batch after another."""
    described = glosses(course, network)
    while True:
        if (draw := rng.random()) < LABELLED:
            yield imitation(network, next(course.batches))
        else:
            inputs = next(described if (is_gloss := draw > 1 - GLOSSES) else sentences)
            yield imitation.distance(run(network, inputs), inputs, is_gloss)


def main() -> None:
    parser = options(__doc__, steps=14000)
    parser.add_argument("--model", type=Path, default=SHIPPED, help="the folder to write")
    given = parser.parse_args()
    torch.manual_seed(0)
    network, imitation, checkpoint = Network(), Imitation(Encoder(given.work / TEACHER)), given.work / STUDENT
    restore(given.work / CHECKPOINT, network, imitation)
    step = restore(checkpoint, network, imitation) if checkpoint.exists() else 0
    course, rng = Course(given.data, given.work, network, step), random.Random(step)
    lessons = losses(network, imitation, course, unlabelled(given.data, given.work, network, rng), rng)
    plan = Plan(HEADS, UNITS, 0, CUTS, max(1, round(PRUNED_BY * given.steps / CUTS)))
    course.follow(Optimiser(network, imitation, given.steps, step), lessons, plan, checkpoint)
    course.finish(given.model)


if __name__ == "__main__":
    main()
