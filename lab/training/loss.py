"""How far a network is from the labels."""

import math
import random
from collections.abc import Iterable

import torch
from sklearn.metrics import average_precision_score, precision_recall_curve
from torch import Tensor
from torch.nn import functional

from factwalk.grounder.learned.rows import MISCUT, NO_GLOSS, RELATED, gloss_logits
from lab.training.batches import made, plan, run, run_glosses
from lab.training.corpus import Corpus
from lab.training.glosses import GlossSampler
from lab.training.labelled import Labelled, Labeller
from lab.training.network import Network

NOTHING = -1e4
GLOSS_WEIGHT, RECOGNITION_WEIGHT = 1.2, 0.5
USUAL_SCHEMA = 35
"""A pair's threshold is set against this many wrong glosses, however many a batch has."""


def losses(network: Network, batch: Labelled, bias: Tensor) -> dict[str, Tensor]:
    """On the trained rows, on naming pairs by glosses, and on telling which trained relation a gloss means."""
    logits, meanings, _ = run(network, batch.inputs)
    recognised, vectors = run_glosses(network, batch.glosses)
    biased = logits + bias[:, None, None]
    recognition = functional.binary_cross_entropy_with_logits(recognised[..., :RELATED], batch.meant, reduction="sum")
    return {
        "rows": (functional.softplus(biased) * batch.negatives).sum() + _shortfall(biased, batch.positives),
        "glosses": GLOSS_WEIGHT * _gloss_loss(gloss_logits(meanings @ vectors.T, logits[..., NO_GLOSS]), batch),
        "recognition": RECOGNITION_WEIGHT * recognition,
    }


def _best(scores: Tensor, groups: Tensor) -> Tensor:
    """A smooth maximum of each group of cells."""
    return scores[groups.unbind(-1)].masked_fill(groups[..., 0] < 0, NOTHING).logsumexp(-1)


def _shortfall(scores: Tensor, groups: Tensor) -> Tensor:
    return functional.softplus(-_best(scores, groups)).sum()


def _gloss_loss(scores: Tensor, batch: Labelled) -> Tensor:
    """A pair's own gloss must beat its NO_GLOSS score, and that score must beat all other glosses.

    Such a learned threshold leaves "none of these" a possible answer in any schema.
    """
    crowding = math.log(max(1, scores.shape[-1] / USUAL_SCHEMA))
    strongest = scores.masked_fill(~batch.wrong, NOTHING).logsumexp(-1) - crowding
    return (functional.softplus(strongest) * batch.judged).sum() + 1.5 * _shortfall(scores, batch.named)


def held_out_batches(network: Network, corpus: Corpus) -> list[Labelled]:
    """The same sentences and glosses for any network."""
    samples, glosses = corpus.held_out, GlossSampler(corpus.descriptions, corpus.labelled + corpus.held_out)
    batches = plan([sample.sentence for sample in samples], [1] * len(samples), 3000, random.Random(0))
    return list(made(batches, Labeller(samples, glosses, network.reader.featurizer, None)))


@torch.no_grad()
def held_out_scores(network: Network, batches: Iterable[Labelled]) -> str:
    """Average precision and the best F1, before any rule of the grounder."""
    network.eval()
    sides: dict[str, tuple[list[Tensor], list[Tensor]]] = {name: ([], []) for name in ("rows", "glosses", "miscut")}
    for batch in batches:
        logits, meanings, _ = run(network, batch.inputs)
        for name, first, stop in (("rows", 0, RELATED), ("miscut", MISCUT, MISCUT + 1)):
            rows = batch.positives[:, 0, 3]
            sides[name][0].append(_best(logits, batch.positives[(first <= rows) & (rows < stop)]))
            sides[name][1].append(logits[..., first:stop][batch.negatives[..., first:stop] >= 1])
        scores = gloss_logits(meanings @ run_glosses(network, batch.glosses)[1].T, logits[..., NO_GLOSS])
        sides["glosses"][0].append(_best(scores, batch.named))
        sides["glosses"][1].append(scores.masked_fill(~batch.wrong, NOTHING).amax(-1)[batch.judged > 0])
    network.train()
    return ", ".join(f"{name} {_ranking(*map(torch.cat, parts))}" for name, parts in sides.items())


def _ranking(right: Tensor, wrong: Tensor) -> str:
    wrong = wrong.topk(min(len(wrong), 20 * len(right))).values
    truths, scores = [1] * len(right) + [0] * len(wrong), torch.cat([right, wrong]).tolist()
    precision, recall, _ = precision_recall_curve(truths, scores)
    best = (2 * precision * recall / (precision + recall + 1e-9)).max()
    return f"AP {average_precision_score(truths, scores):.3f} F1 {best:.3f}"
