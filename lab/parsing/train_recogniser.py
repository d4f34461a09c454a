"""Trains the name recogniser: python -m lab.parsing.train_recogniser --data FOLDER"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from factwalk.parser.name_features import Features
from factwalk.parser.recogniser import PLACES
from factwalk.parser.tokens import Tokens
from lab.parsing import corpora, reading
from lab.parsing.name_labels import allowed_answers
from lab.parsing.name_network import Network
from lab.parsing.name_sources import sources
from lab.parsing.name_variants import Variants

EPOCHS, BATCH_TOKENS, LEARNING_RATE = 5, 2000, 4e-3


class Lessons(NamedTuple):
    """All sentences, end to end."""

    features: Features
    allowed: np.ndarray
    repeats: np.ndarray
    """How often an epoch reads each sentence."""

    def features_of(self, tokens: np.ndarray) -> Features:
        return Features(*(column[tokens] for column in self.features))


def labelled_texts(data: Path) -> Iterator[tuple[Tokens, np.ndarray, float]]:
    """Each text's tokens, the answers that they allow, and its repeats."""
    variants = Variants()
    for source in sources(data):
        for passage in source.passages:
            if (tokens := reading.trees(passage.text)).words:
                allowed = allowed_answers(passage, tokens, source.labelling)
                variants.add(tokens, allowed, source.variants)
                yield tokens, allowed, source.repeats
    yield from ((*each, 1) for each in variants)


def lessons(data: Path) -> Lessons:
    parts, count = [], 0
    for tokens, allowed, repeats in labelled_texts(data):
        *columns, sentences = reading.name_features().read(tokens, range(len(tokens.words)))
        parts.append([*columns, sentences + count, allowed, [repeats] * len(tokens.sentences)])
        count += len(tokens.sentences)
    *features, allowed, repeats = map(np.concatenate, zip(*parts, strict=True))
    return Lessons(Features(*features), allowed, repeats)


def batches(lessons: Lessons) -> np.ndarray:
    """The tokens of shuffled sentences. Batches of one size let torch reuse its compiled products."""
    lengths, orders = np.bincount(lessons.features.sentences), []
    for _ in range(EPOCHS):
        copies = (lessons.repeats + np.random.random(len(lengths))).astype(int)
        drawn = np.random.permutation(np.repeat(np.arange(len(lengths)), copies))
        shifts = np.repeat(np.cumsum(lengths)[drawn] - np.cumsum(lengths[drawn]), lengths[drawn])
        orders.append(shifts + np.arange(len(shifts)))
    order = np.concatenate(orders)
    return order[: len(order) // BATCH_TOKENS * BATCH_TOKENS].reshape(-1, BATCH_TOKENS)


def loss(scores: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """The likelihood of any allowed place, and of any allowed type."""
    kept, parts = scores.masked_fill(~allowed, -1e4), (slice(PLACES), slice(PLACES, None))
    return sum((scores[:, part].logsumexp(1) - kept[:, part].logsumexp(1)).mean() for part in parts)


def train(lessons: Lessons) -> Network:
    network, plan, recent = Network(), batches(lessons), 0.0
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, (0.9, 0.99), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 150, 1 - step / len(plan)))
    for step, batch in enumerate(plan, 1):
        optimiser.zero_grad()
        with torch.autocast("cpu"):
            scores = network(lessons.features_of(batch))
        (error := loss(scores.float(), torch.from_numpy(lessons.allowed[batch]))).backward()
        optimiser.step()
        schedule.step()
        recent += error.item()
        if step % 500 == 0:
            print(f"step {step} of {len(plan)}: loss {recent / 500:.4f}", flush=True)
            recent = 0.0
    return network


def main() -> None:
    random.seed(0), np.random.seed(0), torch.manual_seed(0), torch.set_flush_denormal(True)
    taught = lessons(corpora.arguments(__doc__).parse_args().data)
    train(taught).export(taught.features_of(batches(taught)[:20].ravel()))


if __name__ == "__main__":
    main()
