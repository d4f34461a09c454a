"""Fine-tunes the large encoder on the labels."""

import random

import torch
from torch import nn

from factwalk.grounder.learned.rows import OUTPUTS
from lab.training.batches import DEVICE, made, plan
from lab.training.corpus import Corpus
from lab.training.glosses import GlossSampler
from lab.training.labelled import CONVENTIONS, Labeller
from lab.training.loss import held_out_batches, held_out_scores, losses
from lab.training.network import Network
from lab.training.optimising import Optimiser
from lab.training.selection import USES

BATCH_TOKENS, RATES = 3200, (3e-5, 7e-4)


def train_teacher(network: Network, corpus: Corpus, steps: int) -> None:
    """Trains for that many batches, and prints its scores on the held-out sentences."""
    rng, samples, batches = random.Random(0), [s for s in corpus.labelled if len(s.sentence.mentions) > 1], []
    while len(batches) < steps:
        batches += plan([s.sentence for s in samples], [USES[s.source].share for s in samples], BATCH_TOKENS, rng)
    conventions = nn.Embedding(len(CONVENTIONS) + 1, OUTPUTS, 0, _weight=torch.zeros(len(CONVENTIONS) + 1, OUTPUTS))
    optimiser = Optimiser(nn.ModuleList([network, conventions]).to(DEVICE).train(), steps, RATES)
    glosses, held_out = GlossSampler(corpus.descriptions, samples), held_out_batches(network, corpus)
    for batch in made(batches[:steps], Labeller(samples, glosses, network.reader.featurizer, network.reader.mask)):
        optimiser.learn(losses(network, batch, conventions(batch.conventions)))
        if optimiser.step % 500 == 0 or optimiser.step == steps:
            print("teacher", optimiser.step, held_out_scores(network, held_out), flush=True)
