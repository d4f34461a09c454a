"""Trains the name recogniser: python -m lab.parsing.train_recogniser --data FOLDER"""

import random
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from factwalk.parser.networks import ROWS
from factwalk.parser.recogniser import DILATIONS, WEIGHTS, Features
from factwalk.parser.tokens import NAME_TYPES
from lab.parsing import corpora, name_labels, reading
from lab.parsing.name_labels import Example

WIDTH, EMBEDDING, DENSE = 128, 48, 396
EPOCHS, BATCH_TOKENS, LEARNING_RATE = 4, 1000, 3e-3
# Names that no list holds must be found too, so a word's own embedding and vector are often hidden.
WORD_DROPOUT, DROPOUT = 0.15, 0.05


def initial_weights() -> dict[str, torch.Tensor]:
    shapes = {"input": (DENSE + EMBEDDING, WIDTH), "output": (WIDTH, 3 + len(NAME_TYPES))}
    weights = {name: torch.randn(shape) * 0.5 / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    for layer in range(len(DILATIONS)):
        weights[f"layer{layer}"] = torch.randn(WIDTH, 3 * WIDTH) * 0.02
        weights[f"layer{layer}_bias"] = torch.zeros(WIDTH)
    weights["embeddings"] = torch.zeros(ROWS, EMBEDDING)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def network(weights: dict[str, torch.Tensor], features: Features, noise: torch.Tensor) -> torch.Tensor:
    """The recogniser's network, with dropout. Masks are slices of `noise`, as drawing them costs more than the rest."""
    count = len(features.sentences)

    def masked(values: torch.Tensor) -> torch.Tensor:
        start = random.randrange(len(noise) - values.numel())
        return values * noise[start : start + values.numel()].view(values.shape)

    hidden = np.random.random(count) < WORD_DROPOUT
    shown = np.ones(features.hashed.shape, np.float32)
    shown[hidden, 0] = 0
    dense = reading.recogniser().dense(features._replace(vector_rows=np.where(hidden, -1, features.vector_rows)))
    embedded = functional.embedding_bag(
        torch.from_numpy(features.hashed), weights["embeddings"], mode="sum", per_sample_weights=torch.from_numpy(shown)
    )
    state = masked(torch.from_numpy(dense)) @ weights["input"][:DENSE] + weights["input_bias"]
    state = state + masked(embedded) @ weights["input"][DENSE:]
    for layer, step in enumerate(DILATIONS):
        own, left, right = (masked(state.relu()) @ weights[f"layer{layer}"]).split(WIDTH, dim=1)
        same = torch.from_numpy(features.sentences[step:] == features.sentences[:-step]).float()[:, None]
        state = state + own + weights[f"layer{layer}_bias"]
        state = state + functional.pad(left[:-step] * same, (0, 0, step, 0))
        state = state + functional.pad(right[step:] * same, (0, 0, 0, step))
    return state.relu() @ weights["output"] + weights["output_bias"]


def loss(scores: torch.Tensor, batch: Example) -> torch.Tensor:
    """The likelihood of any allowed answer."""
    allowed = scores.masked_fill(~torch.from_numpy(batch.allowed), -1e4)
    parts = [scores[:, part].logsumexp(1) - allowed[:, part].logsumexp(1) for part in (slice(3), slice(3, None))]
    return (torch.stack(parts, 1) * torch.from_numpy(batch.weights)).sum() / len(scores)


def batches(examples: list[Example]) -> Iterator[Example]:
    """Shuffled sentences, end to end."""
    sentences = [
        (example, slice(first, first + length))
        for example in examples
        for _, first, length in zip(*np.unique(example.features.sentences, True, False, True), strict=True)
    ]
    for _ in range(EPOCHS):
        random.shuffle(sentences)
        some, size = [], 0
        for example, part in sentences:
            some.append([column[part] for column in (*example.features[:3], example.allowed, example.weights)])
            size += part.stop - part.start
            if size >= BATCH_TOKENS:
                # Batches of one size let torch reuse its compiled products.
                columns = [np.concatenate(column)[:BATCH_TOKENS] for column in zip(*some, strict=True)]
                numbers = np.repeat(np.arange(len(some)), [len(each[0]) for each in some])[:BATCH_TOKENS]
                yield Example(Features(*columns[:3], numbers), *columns[3:])
                some, size = [], 0


def train(examples: list[Example]) -> dict[str, np.ndarray]:
    random.seed(0), np.random.seed(0), torch.manual_seed(0)
    weights, noise = initial_weights(), (torch.rand(1 << 21) > DROPOUT) / (1 - DROPOUT)
    steps = EPOCHS * sum(len(example.weights) for example in examples) // BATCH_TOKENS
    optimiser = torch.optim.AdamW(weights.values(), LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / steps))
    recent = 0.0
    for step, batch in enumerate(batches(examples), 1):
        optimiser.zero_grad()
        with torch.autocast("cpu"):
            scores = network(weights, batch.features, noise)
        error = loss(scores.float(), batch)
        error.backward()
        optimiser.step()
        schedule.step()
        recent += error.item()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {recent / 500:.4f}", flush=True)
            recent = 0.0
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}


def main() -> None:
    torch.set_flush_denormal(True)
    np.savez_compressed(WEIGHTS, **train(name_labels.examples(corpora.arguments(__doc__).parse_args().data)))


if __name__ == "__main__":
    main()
