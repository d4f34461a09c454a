"""How far the network is from the labels."""

from collections import defaultdict

import torch
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn import functional

from factwalk.grounder.learned.rows import MISCUT, NO_GLOSS, OUTPUTS, RELATED, gloss_logits
from lab.training.batches import Scored, run, run_glosses
from lab.training.labelled import Glossed, Labelled
from lab.training.network import Network
from lab.training.selection import USES

NOTHING = -1e4
GLOSS_WEIGHT, RECOGNITION_WEIGHT = 1.2, 0.5
_LOOSE = {source: n for n, source in enumerate((name for name, use in USES.items() if use.own_conventions), 1)}


class Loss(nn.Module):
    """It holds the biases of the sets that have conventions of their own."""

    def __init__(self) -> None:
        super().__init__()
        self.conventions = nn.Embedding(len(_LOOSE) + 1, OUTPUTS, padding_idx=0)
        nn.init.zeros_(self.conventions.weight)

    def forward(self, network: Network, batch: Labelled) -> dict[str, Tensor]:
        logits, meanings, _, _ = scored = run(network, batch.inputs)
        sources = torch.tensor([_LOOSE.get(sample.source, 0) for sample in batch.samples])
        biased = logits + self.conventions(sources)[:, None, None]
        rows = (functional.softplus(biased) * batch.negatives).sum() + _shortfall(biased, batch.positives)
        glosses = _gloss_losses(network, logits, meanings, batch.glossed) if batch.glossed else {}
        return {"rows": rows, **glosses, **self.beside(scored, batch)}

    def beside(self, scored: Scored, batch: Labelled) -> dict[str, Tensor]:
        """Other tasks than the labels'."""
        return {}


def _best(scores: Tensor, groups: Tensor) -> Tensor:
    """A smooth maximum of each group of cells."""
    return scores[groups.unbind(-1)].masked_fill(groups[..., 0] < 0, NOTHING).logsumexp(-1)


def _shortfall(scores: Tensor, groups: Tensor) -> Tensor:
    return functional.softplus(-_best(scores, groups)).sum()


def _gloss_losses(network: Network, logits: Tensor, meanings: Tensor, glossed: Glossed) -> dict[str, Tensor]:
    """A pair's own gloss must beat its NO_GLOSS score, and that score must beat all other glosses.

    Such a learned threshold leaves "none of these" a possible answer in any schema. On a gloss itself, the rows must
    tell which trained relation it means, if any.
    """
    recognised, vectors = run_glosses(network, glossed.inputs)
    scores = gloss_logits(meanings @ vectors.T, logits[..., NO_GLOSS])
    strongest = scores.masked_fill(~glossed.wrong, NOTHING).logsumexp(-1)
    naming = (functional.softplus(strongest) * glossed.judged).sum() + 1.5 * _shortfall(scores, glossed.named)
    recognition = functional.binary_cross_entropy_with_logits(recognised[..., :RELATED], glossed.meant, reduction="sum")
    return {"glosses": GLOSS_WEIGHT * naming, "recognition": RECOGNITION_WEIGHT * recognition}


@torch.no_grad()
def average_precisions(network: Network, batches: list[Labelled]) -> dict[str, float]:
    """Of the trained relations and of miscut ends, before any rule of the grounder."""
    right, wrong = defaultdict(list), defaultdict(list)
    for batch in batches:
        logits, rows = run(network.eval(), batch.inputs)[0], batch.positives[:, 0, 3]
        for name, first, stop in (("relations", 0, RELATED), ("miscut", MISCUT, MISCUT + 1)):
            right[name] += _best(logits, batch.positives[(first <= rows) & (rows < stop)]).tolist()
            wrong[name] += logits[..., first:stop][batch.negatives[..., first:stop] >= 1].tolist()
    network.train()
    truths = {name: [True] * len(right[name]) + [False] * len(wrong[name]) for name in right}
    return {name: round(average_precision_score(truths[name], right[name] + wrong[name]), 3) for name in right}
