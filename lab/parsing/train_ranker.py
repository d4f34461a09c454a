"""Trains the rankers of antecedents and speakers: python -m lab.parsing.train_ranker --data FOLDER

An anaphor's cues depend on how the earlier ones were resolved, so the first round reads the texts with the labels'
answers, and the second with the first round's rankers.
"""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import block_diag
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from factwalk.parser.aliases import link_names
from factwalk.parser.anaphora import Rank, resolve
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import DATA
from factwalk.parser.literals import find_literals
from factwalk.parser.names import find_names
from factwalk.parser.nouns import find_nouns
from factwalk.parser.ranker import Cues, Question, Ranker, Vocabulary, look_up
from factwalk.parser.tokens import Tokens
from lab.parsing import anaphor_labels, corpora
from lab.parsing.anaphor_labels import Text

WIDTH, HIDDEN, BATCH, LEARNING_RATE = 32, 16, 128, 3e-3
ROUNDS = ((1, 4), (3, 16))
"""How many networks are averaged in each, and their epochs."""
SLIPS = 0.7
LEAST_STEPS, LEAST_COUNT = 600, 10
CUE_DROPOUT, DROPOUT, DECAY = 0.4, 0.2, 5.0
SOURCE_WEIGHTS = {"gap": 2.0, "gum": 0.7, "written": 0.7, "marked": 1.0}


class Decision(NamedTuple):
    own: Cues
    """The question's, and last whether it is from a written page."""
    rows: list[Cues]
    allowed: list[bool]
    weight: float


class Examples(NamedTuple):
    """Decisions as tensors."""

    own: torch.Tensor
    rows: list[torch.Tensor]
    allowed: torch.Tensor
    weights: torch.Tensor


def read(tokens: Tokens, ranker: Rank) -> list[Chain]:
    literals = find_literals(tokens, None)
    names = find_names(tokens, literals)
    return resolve(tokens, link_names(tokens, names), find_nouns(tokens, literals + names), ranker)


def decisions(texts: list[Text], rankers: dict[str, Ranker]) -> dict[str, list[Decision]]:
    """The labelled questions that each ranker is asked."""
    found, chance = {"antecedents": [], "speakers": []}, np.random.default_rng(0)
    for text in texts:

        def answer(question: Question, text: Text = text) -> np.ndarray:
            allowed = text.judge(question)
            if allowed and any(allowed):
                found[question.ranker].append(_decision(text.source, question, allowed))
            if rankers:
                return _slipped(rankers[question.ranker].chances(question), chance)
            return _first_answer(question, allowed)

        asked = len(found["speakers"])
        read(text.tokens, answer)
        # A text's first-person questions mostly share one answer, so they count for less than as many others.
        voices = found["speakers"][asked:]
        found["speakers"][asked:] = [each._replace(weight=2 / len(voices) ** 0.5) for each in voices]
    return found


def _decision(source: str, question: Question, allowed: list[bool]) -> Decision:
    """Written pages change their subject more often than real ones. A cue that only they have takes up that bias."""
    written = source == "written" and question.ranker == "antecedents"
    return Decision((*question.own, written), question.rows, allowed, SOURCE_WEIGHTS[source])


def _slipped(chances: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A ranker seldom errs on the texts that it was trained on, so now and then its two best answers change places."""
    second, first = chances.argsort()[-2:]
    if chance.random() < SLIPS * chances[second]:
        chances[[first, second]] = chances[[second, first]]
    return chances


def _first_answer(question: Question, allowed: list[bool] | None) -> np.ndarray:
    """The label's, or else the candidate with most mentions."""
    votes = np.array([*(len(chain.mentions) + 1 for chain in question.candidates), 0.5]) * (allowed or 1)
    return np.eye(len(votes))[votes.argmax()]


def vocabulary(rows: list[Cues], first: int) -> Vocabulary:
    """The cues that are not rare, numbered from `first`."""
    slots = []
    for column in zip(*rows, strict=True):
        common = [cue for cue, count in Counter(column).items() if count >= LEAST_COUNT]
        slots.append({cue: row for row, cue in enumerate(common, first)})
        first += len(common)
    return slots


def _summed(embeddings: torch.Tensor, rows: torch.Tensor, kept: torch.Tensor) -> torch.Tensor:
    return functional.embedding_bag(
        rows, embeddings, mode="sum", per_sample_weights=kept * (rows > 0) / (1 - CUE_DROPOUT)
    )


def scores(
    weights: dict[str, torch.Tensor], own: torch.Tensor, rows: torch.Tensor, sizes: torch.Tensor
) -> torch.Tensor:
    """The ranker's network, with "none" after each question's candidates. A question's rows lose the same cues."""
    kept = (torch.rand(len(sizes), rows.shape[1]) > CUE_DROPOUT).repeat_interleave(sizes, dim=0)
    places = torch.arange(sizes.max() + 1)
    summed = weights["none"].expand(len(sizes), len(places), -1).clone()
    summed[places < sizes[:, None]] = _summed(weights["embeddings"], rows, kept)
    summed = summed + _summed(weights["embeddings"], own, torch.rand(own.shape) > CUE_DROPOUT)[:, None]
    first = summed.relu() * (torch.rand(len(sizes), 1, WIDTH) > DROPOUT) / (1 - DROPOUT)
    second = (first @ weights["layer"] + first.amax(dim=1, keepdim=True) @ weights["rivals"]).relu()
    return (first @ weights["direct"] + second @ weights["output"]).masked_fill(places > sizes[:, None], -1e4)


def _initial(rows: int) -> dict[str, torch.Tensor]:
    shapes = {"embeddings": (rows, WIDTH), "none": (1, WIDTH), "layer": (WIDTH, HIDDEN), "rivals": (WIDTH, HIDDEN)}
    shapes |= {"direct": (WIDTH,), "output": (HIDDEN,)}
    return {
        name: (torch.randn(shape) * (0.01 if name == "embeddings" else 0.1)).requires_grad_()
        for name, shape in shapes.items()
    }


def _trained(examples: Examples, embeddings: int, epochs: int) -> dict[str, np.ndarray]:
    weights, count = _initial(embeddings), len(examples.rows)
    sizes = torch.tensor([len(each) for each in examples.rows])
    epochs = max(epochs, LEAST_STEPS * BATCH // count)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(count).split(BATCH)]
    groups = [{"params": [weight], "weight_decay": DECAY * (name == "embeddings")} for name, weight in weights.items()]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        rows = torch.cat([examples.rows[each] for each in batch.tolist()])
        given = scores(weights, examples.own[batch], rows, sizes[batch])
        right = given.masked_fill(~examples.allowed[batch, : given.shape[1]], -1e4)
        ((given.logsumexp(1) - right.logsumexp(1)) * examples.weights[batch]).mean().backward()
        optimiser.step()
        schedule.step()
    weights["embeddings"].data[0] = 0
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _averaged(networks: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """One wide network whose score is the mean of theirs."""
    parts = {name: [network[name] for network in networks] for name in networks[0]}
    return (
        {name: np.hstack(parts[name]) for name in ("embeddings", "none")}
        | {name: block_diag(*parts[name]) for name in ("layer", "rivals")}
        | {name: np.hstack(parts[name]) / len(networks) for name in ("direct", "output")}
    )


def fit(found: list[Decision], networks: int, epochs: int) -> Ranker:
    torch.manual_seed(0)
    own = vocabulary([each.own for each in found], 1)
    candidate = vocabulary([row for each in found for row in each.rows], 1 + sum(map(len, own)))
    embeddings = 1 + sum(map(len, own + candidate))
    own[-1][False] = 0
    examples = Examples(
        torch.as_tensor(look_up(own, [each.own for each in found])),
        [torch.as_tensor(look_up(candidate, each.rows)) for each in found],
        pad_sequence([torch.tensor(each.allowed) for each in found], batch_first=True),
        torch.tensor([each.weight for each in found]),
    )
    return Ranker(own[:-1], candidate, _averaged([_trained(examples, embeddings, epochs) for _ in range(networks)]))


def save(name: str, ranker: Ranker) -> None:
    cues = json.dumps([[list(slot.items()) for slot in slots] for slots in (ranker.own, ranker.candidate)])
    halves = {key: weight.astype(np.float16) for key, weight in ranker.weights.items()}
    np.savez_compressed(DATA / f"{name}.npz", cues=np.frombuffer(cues.encode(), np.uint8), **halves)


def main() -> None:
    torch.set_flush_denormal(True)
    texts, rankers = list(anaphor_labels.training_texts(corpora.arguments(__doc__).parse_args().data)), {}
    for networks, epochs in ROUNDS:
        rankers = {name: fit(found, networks, epochs) for name, found in decisions(texts, rankers).items()}
    for name, ranker in rankers.items():
        save(name, ranker)


if __name__ == "__main__":
    main()
