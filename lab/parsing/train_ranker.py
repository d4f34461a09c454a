"""Trains the antecedent ranker: python -m lab.parsing.train_ranker --data FOLDER

An anaphor's features depend on how the earlier ones were resolved, so each round reads the texts with the last
round's ranker.
"""

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from factwalk.parser import ranker
from factwalk.parser.aliases import link_names
from factwalk.parser.anaphora import resolve
from factwalk.parser.literals import find_literals
from factwalk.parser.names import find_names
from factwalk.parser.networks import ROWS
from factwalk.parser.nouns import find_nouns
from lab.parsing import anaphor_labels, corpora

HIDDEN, EPOCHS, BATCH, LEARNING_RATE = 24, 12, 128, 4e-3
ROUNDS = 2
FEATURE_DROPOUT, DECAY = 0.25, 10.0
SOURCE_WEIGHTS = {"gap": 1.0, "gum": 0.7, "knowledgenet": 0.5, "docred": 0.3}

Decision = tuple[np.ndarray, list[bool], float]


def decisions(sources: list, weights: dict | None) -> list[Decision]:
    """The rows, the allowed answers and the weight of each labelled anaphor."""
    found = []
    for source, tokens, judge in sources:

        def choose(anaphor, candidates, judge=judge, weight=SOURCE_WEIGHTS[source]):
            rows, allowed = anaphor.rows(candidates), judge(anaphor, candidates)
            if allowed and any(allowed):
                found.append((rows, allowed, weight))
            if weights:
                return [*candidates, None][ranker.chances(weights, rows).argmax()]
            return max(candidates, key=lambda chain: anaphor.discourse.salience(chain, anaphor.index))

        literals = find_literals(tokens, None)
        names = find_names(tokens, literals)
        resolve(tokens, link_names(tokens, names), find_nouns(tokens, literals + names), choose)
    return found


def scores(weights: dict[str, torch.Tensor], rows: torch.Tensor) -> torch.Tensor:
    """The ranker's network. Each anaphor loses some kinds of feature, the same for all its candidates."""
    kept = (torch.rand(len(rows), 1, rows.shape[2]) > FEATURE_DROPOUT) / (1 - FEATURE_DROPOUT)
    flat = rows.flatten(0, 1)
    summed = functional.embedding_bag(
        flat, weights["embeddings"], mode="sum", per_sample_weights=kept.expand(rows.shape).reshape(flat.shape)
    ).view(*rows.shape[:2], -1)
    return summed[..., 0] + (summed[..., 1:] + weights["bias"]).relu() @ weights["output"]


def padded(found: list[Decision]) -> tuple[torch.Tensor, ...]:
    """The rows, which are real, which are allowed, and each anaphor's weight."""
    rows, allowed = (pad_sequence([torch.as_tensor(each[n]) for each in found], batch_first=True) for n in (0, 1))
    real = torch.arange(rows.shape[1]) < torch.tensor([len(each[1]) for each in found])[:, None]
    return rows, real, allowed, torch.tensor([each[2] for each in found])


def fit(found: list[Decision]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    rows, real, allowed, shares = padded(found)
    used, rows = rows.unique(return_inverse=True)
    weights = {
        "embeddings": torch.randn(len(used), 1 + HIDDEN) * 0.01,
        "bias": torch.zeros(HIDDEN),
        "output": torch.randn(HIDDEN) * 0.3,
    }
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(found)).split(BATCH)]
    optimiser = torch.optim.Adam([weight.requires_grad_() for weight in weights.values()], LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        given = scores(weights, rows[batch])
        total, right = (given.masked_fill(~mask[batch], -1e4).logsumexp(1) for mask in (real, allowed))
        penalty = DECAY * sum(weight.square().sum() for weight in weights.values()) / len(found)
        (((total - right) * shares[batch]).mean() + penalty).backward()
        optimiser.step()
        schedule.step()
    weights["embeddings"] = torch.zeros(ROWS, 1 + HIDDEN).index_copy(0, used, weights["embeddings"])
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def main() -> None:
    torch.set_flush_denormal(True)
    sources, weights = list(anaphor_labels.sources(corpora.arguments(__doc__).parse_args().data)), None
    for _ in range(ROUNDS):
        weights = fit(decisions(sources, weights))
    np.savez_compressed(ranker.WEIGHTS, **{name: weight.astype(np.float16) for name, weight in weights.items()})


if __name__ == "__main__":
    main()
