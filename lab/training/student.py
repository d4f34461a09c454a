"""Trains the small encoder to give the teacher's answers, and prunes it on the way."""

import random
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwalk.grounder.learned.features import Inputs
from factwalk.grounder.learned.rows import NO_GLOSS, RELATED, gloss_logits
from lab.training.answers import LOGIT_STEPS, Answers, Bank, real_pairs
from lab.training.batches import DEVICE, run, run_glosses
from lab.training.labelled import Labelled
from lab.training.loss import held_out_scores
from lab.training.network import Network
from lab.training.optimising import Optimiser
from lab.training.pruning import Pruner
from lab.training.readers import WIDTH

RATES, TEMPERATURE = (4e-4, 1.5e-3), 2.0
STATE_WEIGHT, GLOSS_WEIGHT = 0.5, 0.4
NEAR_GLOSSES, RANDOM_GLOSSES = 140, 40
CUTS, FIRST_CUT, LAST_CUT, OBSERVED = 12, 0.12, 0.5, 60
"""The number of prunings, the shares of the run at which they begin and end, and the steps observed before each."""


class Aim(NamedTuple):
    """How long to train, and how many attention heads and inner units to end with."""

    steps: int
    heads: int
    units: int


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """Of each yes-or-no answer, softened so that the teacher's near misses count."""
    ours, theirs = ours / TEMPERATURE, theirs / TEMPERATURE
    chance = theirs.sigmoid()
    return TEMPERATURE**2 * (functional.softplus(ours) - functional.softplus(theirs) + chance * (theirs - ours))


def _row_loss(ours: Tensor, theirs: Tensor, real: Tensor) -> Tensor:
    """The rows after RELATED mean something only on a related pair."""
    each = _divergence(ours, theirs)
    flags = each[..., RELATED + 1 :].sum(-1) - each[..., NO_GLOSS]
    return ((each[..., : RELATED + 1].sum(-1) + flags * theirs[..., RELATED].sigmoid()) * real).sum()


def _gloss_losses(
    network: Network, bank: Bank, answers: Answers, logits: Tensor, meanings: Tensor
) -> dict[str, Tensor]:
    """On glosses that the teacher finds near the batch's pairs, above all those that no trained relation names."""
    cells = answers.related.unbind(-1)
    theirs, their_meanings = answers.logits[cells] / LOGIT_STEPS, functional.normalize(answers.meanings.float(), dim=-1)
    interest = theirs[:, RELATED].sigmoid() * (1.2 - theirs[:, :RELATED].amax(-1).sigmoid())
    near = gloss_logits(
        their_meanings[interest.multinomial(NEAR_GLOSSES, True)] @ bank.vectors.T, interest.new_zeros(1)
    )
    chosen = (near / 1.5).softmax(-1).multinomial(1)[:, 0]
    chosen = torch.cat([chosen, torch.randint(len(bank.vectors), (RANDOM_GLOSSES,), device=DEVICE)])
    recognised, vectors = run_glosses(network, Inputs(*(part[chosen] for part in bank.inputs)))
    wanted = gloss_logits(their_meanings @ bank.vectors[chosen].T, theirs[:, NO_GLOSS])
    given = gloss_logits(meanings[cells] @ vectors.T, logits[..., NO_GLOSS][cells])
    ranks = (functional.pad(scores / TEMPERATURE, (0, 1)).log_softmax(-1) for scores in (given, wanted))
    ranking = TEMPERATURE**2 * functional.kl_div(*ranks, reduction="none", log_target=True).sum(-1)
    each = (ranking + 0.15 * _divergence(given, wanted).sum(-1)) * (0.1 + theirs[:, RELATED].sigmoid())
    recognition = _divergence(recognised[..., :RELATED], bank.logits[chosen][..., :RELATED])
    return {"glosses": GLOSS_WEIGHT * each.sum(), "recognition": recognition.sum()}


class Prompter(nn.Module):
    """Draws the student's view of each token toward the teacher's. It is not exported."""

    def __init__(self) -> None:
        super().__init__()
        self.translate = nn.Linear(WIDTH, WIDTH)

    def forward(self, states: Tensor, answers: Answers) -> dict[str, Tensor]:
        likeness = functional.cosine_similarity(self.translate(states), answers.states.float(), dim=-1)
        return {"states": STATE_WEIGHT * ((1 - likeness) * (answers.heads >= 0)).sum()}


def _losses(network: Network, prompter: Prompter, answers: Answers, bank: Bank | None) -> dict[str, Tensor]:
    logits, meanings, states = run(network, answers.inputs)
    losses = {"rows": _row_loss(logits, answers.logits / LOGIT_STEPS, real_pairs(answers.inputs))}
    losses |= prompter(states, answers)
    return losses | (_gloss_losses(network, bank, answers, logits, meanings) if bank and len(answers.related) else {})


def train_student(network: Network, prompter: Prompter, folder: Path, held_out: list[Labelled], aim: Aim) -> None:
    """Trains on a folder of answers. Every second step also reads glosses."""
    rng, files, bank = random.Random(0), sorted(folder.glob("*.answers")), _load(folder / "bank.pt")
    order = [file for _ in range(aim.steps // len(files) + 1) for file in rng.sample(files, len(files))]
    optimiser = Optimiser(nn.ModuleList([network, prompter]).to(DEVICE).train(), aim.steps, RATES)
    pruner = Pruner(network.reader)
    cuts = _cuts(aim.steps, [sum(each) for each in pruner.sizes()], [aim.heads, aim.units])
    for step, file in enumerate(order[: aim.steps], 1):
        optimiser.learn(_losses(network, prompter, _load(file), bank if step % 2 else None))
        if any(0 <= cut - step < OBSERVED for cut in cuts):
            pruner.observe()
        if step in cuts:
            pruner.prune(*cuts[step])
            optimiser.restart()
        if step % 2000 == 0 or step == aim.steps:
            print("student", step, *pruner.sizes(), held_out_scores(network, held_out), flush=True)


def _cuts(steps: int, first: list[int], last: list[int]) -> dict[int, list[int]]:
    """The sizes after each pruning, by its step. Each takes the same share of what is left."""
    return {
        round(steps * (FIRST_CUT + (LAST_CUT - FIRST_CUT) * n / CUTS)): [
            round(a * (b / a) ** (n / CUTS)) for a, b in zip(first, last, strict=True)
        ]
        for n in range(1, CUTS + 1)
    }


def _load(path: Path) -> Answers | Bank:
    return torch.load(path, DEVICE, weights_only=False, mmap=True)
