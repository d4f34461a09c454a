"""How far a network is from what a finished encoder makes of the same inputs."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from factwalk.grounder.learned.encoder import EVERY_PAIR, Encoder
from factwalk.grounder.learned.features import Inputs, padded
from factwalk.grounder.learned.rows import RELATED
from lab.training.batches import Scored
from lab.training.labelled import Labelled
from lab.training.loss import Loss

TEMPERATURE = 2.0
PROFILE_WEIGHT, OTHERS_WEIGHT, MEANING_WEIGHT, STATE_WEIGHT, SCREEN_WEIGHT = 0.003, 0.15, 12.0, 3.0, 0.2
BESIDE_LABELS = 0.6
"""The teacher counts for less where labels can put it right."""
LENIENCE = 1.5
"""In log odds. A pair that comes this near to being a fact matters as much as one that is on the line."""


class Imitation(Loss):
    """The labels where there are any, and the teacher everywhere. The screen learns from the teacher alone."""

    def __init__(self, teacher: Encoder) -> None:
        super().__init__()
        self._teacher = teacher

    def beside(self, scored: Scored, batch: Labelled) -> dict[str, Tensor]:
        return {name: BESIDE_LABELS * loss for name, loss in self.distance(scored, batch.inputs).items()}

    def distance(self, scored: Scored, inputs: Sequence[Inputs], glosses: bool = False) -> dict[str, Tensor]:
        """Only a pair that may be a fact has a meaning and qualifiers worth learning. A gloss's always has."""
        real = torch.arange(scored.promise.shape[1]) < torch.tensor([len(each.pairs) for each in inputs])[:, None]
        logits, meanings, states, has_state = self._answers(inputs)
        ours, our_meanings = (each.transpose(1, 2)[real] for each in (scored.logits, scored.meanings))
        promise = (logits[..., : RELATED + 1].amax((1, 2)) + LENIENCE).sigmoid()
        matters = torch.ones_like(promise) if glosses else promise
        gaps = functional.smooth_l1_loss(ours, logits, reduction="none").sum(1)
        astray = (1 - (our_meanings * meanings).sum(-1)).sum(1)
        screen = functional.binary_cross_entropy_with_logits(scored.promise[real], promise, reduction="sum")
        return {
            "scores": _divergence(ours[..., : RELATED + 1], logits[..., : RELATED + 1]),
            "profile": matters @ (PROFILE_WEIGHT * gaps.sum(1) + OTHERS_WEIGHT * gaps[:, RELATED + 1 :].sum(1)),
            "meanings": MEANING_WEIGHT * matters @ astray,
            "states": STATE_WEIGHT * (scored.states - states)[has_state].square().mean(-1).sum(),
            "screen": SCREEN_WEIGHT * screen * (not glosses),
        }

    def _answers(self, inputs: Sequence[Inputs]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """All real pairs' logits and meanings, as (pairs, direction, ...); the padded states, and which are real."""
        answers = self._teacher.run(inputs, EVERY_PAIR)
        logits, meanings = (
            torch.cat([torch.from_numpy(rows).unflatten(0, (2, -1)).transpose(0, 1) for rows in output])
            for output in ([each.logits for each in answers], [each.meanings for each in answers])
        )
        states = torch.from_numpy(padded([each.states for each in answers]))
        return logits, meanings, states, states.any(-1)


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """Kullback and Leibler's, between softened chances (Hinton et al. 2015)."""
    ours, theirs = ours / TEMPERATURE, theirs / TEMPERATURE
    gaps = functional.softplus(ours) - functional.softplus(theirs) - theirs.sigmoid() * (ours - theirs)
    return TEMPERATURE * gaps.sum()
