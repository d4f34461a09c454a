"""Learns the votes' weights on sentences that the encoder never saw."""

from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from factwalk.core import stages
from factwalk.extractor import Extractor
from factwalk.grounder.learned.claims import Claim, find_claims
from factwalk.grounder.learned.encoder import Encoder
from factwalk.grounder.learned.votes import ENCODER_FLOOR, Weights
from lab.rules.review import Reviewed
from lab.training.samples import Sample, load_samples
from lab.training.targets import NOT_MODEL_LABELLED

SOURCES = ("knowledgenet", "docred", "gum", "gap", "core", "webred", "written", "properties")
VOTE_PENALTY, RELATION_PENALTY = 1.0, 6.0
"""Most relations have few held-out facts, so their own biases are held near nothing."""
LABEL_GAPS = 0.3
"""Added to the bias. The labels leave out some true facts, which then count as wrong. Chosen on the dev files."""


def judged_claims(
    samples: list[Sample], extractor: stages.Extractor, encoder: Encoder
) -> list[list[tuple[Claim, bool]]]:
    """The rival claims for each fact, one for each pair of mentions of its two ends, and whether it holds."""
    groups = []
    for sample, candidates in zip(
        samples, extractor.extract([s.sentence for s in samples], stages.Task()), strict=True
    ):
        review, by_fact = Reviewed(sample), {}
        sentence = sample.sentence
        for claim in find_claims(encoder.read([(sentence, candidates)])[0]) if len(candidates.pairs) else ():
            verdict = review.verdict(claim.subject, claim.relation.name, claim.object)
            if verdict is not None and claim.relation.name not in NOT_MODEL_LABELLED:
                ends = (sentence.mentions[end].entity or end for end in (claim.subject, claim.object))
                by_fact.setdefault((claim.relation.name, *ends), []).append((claim, verdict))
        groups += by_fact.values()
    return groups


def fit(groups: list[list[tuple[Claim, bool]]]) -> Weights:
    """A penalised logistic regression on each fact's best claim."""
    claims, truths = zip(
        *(max(group, key=lambda each: each[0].logit + len(each[0].methods)) for group in groups), strict=True
    )
    methods = sorted({method for claim in claims for method in claim.methods})
    names = sorted({claim.relation.name for claim in claims})
    features = np.hstack(
        [
            [(max(claim.logit, ENCODER_FLOOR), 1, claim.mistyped) for claim in claims],
            [[method in claim.methods for method in methods] for claim in claims],
            [[claim.relation.name == name for name in names] for claim in claims],
        ]
    )
    signs = np.where(truths, 1, -1)
    penalty = np.array([0, 0, VOTE_PENALTY, *[VOTE_PENALTY] * len(methods), *[RELATION_PENALTY] * len(names)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (features @ weights)
        slope = penalty * weights - (signs * expit(-margins)) @ features
        return penalty @ weights**2 / 2 - log_expit(margins).sum(), slope

    encoder, bias, mistyped, *rest = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x.round(3)
    votes, relations = dict(zip(methods, rest, strict=False)), dict(zip(names, rest[len(methods) :], strict=True))
    return Weights(
        encoder=encoder, bias=round(bias + LABEL_GAPS, 3), mistyped=mistyped, votes=votes, relations=relations
    )


def held_out(data: Path, work: Path) -> list[Sample]:
    """The fully labelled sentences that the encoder was not trained on."""
    return [sample for source in SOURCES for sample in load_samples(data, work, source) if sample.calibrates]


def weigh(data: Path, work: Path, folder: Path) -> None:
    """Writes a model folder's votes.json, and prints how the held-out facts fare."""
    samples = held_out(data, work)
    groups = judged_claims(samples, Extractor(), Encoder(folder))
    weights = fit(groups)
    (folder / "votes.json").write_text(weights.model_dump_json(indent=1) + "\n")
    print(weights.model_dump(exclude={"relations"}))
    best = np.array([
        max((expit(weights.combine(c.logit, c.relation.name, c.methods, c.mistyped)), true) for c, true in group)
        for group in groups
    ])  # fmt: skip
    for least in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        kept = best[best[:, 0] >= least, 1]
        print(f"at {least}: {kept.sum():.0f} right in {len(samples)} sentences, precision {kept.mean():.3f}")
