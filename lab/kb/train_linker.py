"""Learns the linker's weights from KnowledgeNet's train file.

python -m lab.kb.train_linker --data FOLDER [--stated FOLDER]
"""

import argparse
import gzip
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from factwalk.kb import known_entities, linking
from factwalk.kb.linking import Features, Reading
from factwalk.kb.names import name_key
from factwalk.kb.views import Extraction
from lab.kb.labelled_links import Labelled, aligned, extracted, knowledgenet
from lab.kb.stated import KEPT

RIDGE = 0.15
NAMESAKES = 0.1
"""The share of unknown people who are also given a known person's name."""

Example = tuple[np.ndarray, int | None]
"""The candidates' features, and which is right; None for NIL."""


def examples(labelled: Sequence[Labelled], extractions: Sequence[Extraction], famous: list[str]) -> Iterator[Example]:
    """The set has few unknown namesakes of the famous, so some are made by renaming its unknown people."""
    rng = random.Random(0)
    commonness = np.cumsum([linking.commonness(name_key(name).split()) ** 2 for name in famous]).tolist()
    for (_, labels), extraction in zip(labelled, extractions, strict=True):
        reading = Reading(extraction.document, extraction.result)
        named = {entity.id: (entity, label) for span, label in labels.items() if (entity := aligned(extraction, span))}
        for entity, label in named.values():
            choices = [] if entity.place else reading.choices(entity, known_entities.candidates)
            right = next((index for index, (entry, _) in enumerate(choices) if label in entry.links), None)
            # A full name without a label is as often an oversight as a stranger.
            if choices and (label or " " not in entity.name):
                yield np.array([features for _, features in choices], float), right
            if entity.type == "PERSON" and not choices and rng.random() < NAMESAKES:
                namesake = entity.model_copy(update={"name": rng.choices(famous, cum_weights=commonness)[0]})
                if choices := reading.choices(namesake, known_entities.candidates):
                    yield np.array([features for _, features in choices], float), None


def fit(found: Sequence[Example]) -> np.ndarray:
    """Maximises the likelihood of the right choices, NIL scoring 0."""
    most = max(len(features) for features, _ in found) + 1
    table, absent = np.zeros((len(found), most, len(Features._fields))), np.full((len(found), most), -np.inf)
    for row, (features, _) in enumerate(found):
        table[row, 1 : len(features) + 1], absent[row, : len(features) + 1] = features, 0
    chosen = table[np.arange(len(found)), [0 if right is None else right + 1 for _, right in found]].sum(axis=0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights + absent
        totals = logsumexp(scores, axis=1, keepdims=True)
        expected = np.einsum("ec,ecf->f", np.exp(scores - totals), table)
        return totals.sum() - chosen @ weights + RIDGE * weights @ weights, expected - chosen + 2 * RIDGE * weights

    return minimize(loss, np.zeros(len(chosen)), jac=True, method="L-BFGS-B").x


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--stated", type=Path, help=KEPT)
    given = options.parse_args()
    with gzip.open(given.data / "wikidata/entities.jsonl.gz") as lines:
        people = [row["name"] for row in map(json.loads, lines) if row["types"] == ["human"] and " " in row["name"]]
    training = knowledgenet(given.data, "train")
    read = extracted(training, given.stated)
    learned = dict(zip(Features._fields, fit(list(examples(training, read, people))).round(2).tolist(), strict=True))
    Path(linking.__file__).with_name("linker.json").write_text(json.dumps(learned, indent=1) + "\n")
    print(learned)
