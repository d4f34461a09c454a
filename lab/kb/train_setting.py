"""Learns where a document's entities probably belong, from Re-DocRED's train file.

python -m lab.kb.train_setting --data FOLDER [--stated FOLDER]
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from factwalk.core.document import Document
from factwalk.core.parse import Parse
from factwalk.core.result import Result
from factwalk.kb import setting
from factwalk.kb.enrichment import enrich
from factwalk.kb.linking import link_known_entities
from factwalk.kb.setting import Guess, Setting
from factwalk.kb.vocabulary import vocabulary_of
from lab.evaluation.redocred import Labelled, _align
from lab.evaluation.scores import offsets
from lab.kb.rules import TASK, read_split
from lab.kb.stated import KEPT, stated

RIDGE = 3.0
LEAST_DOCUMENTS = 4
"""A cue that fewer documents have gets no weight."""

Example = tuple[str, list[str], bool]
"""A document, the cues of a guess, and whether it is right."""


def judged(row: Labelled, document: Document, parse: Parse, result: Result) -> Iterator[tuple[Guess, bool]]:
    """The guesses that would add to what the text and the other rules give."""
    with patch.object(Setting, "guesses", return_value=[]):
        enrich(document, parse, result, TASK)
    said = {(r.subject.id, r.relation, r.object.id) for r in result.relations}
    ours = {e.id: _align([offsets(m) for m in e.mentions], row.entities, e.name) for e in result.entities}
    for guess in Setting(document.text, parse, result, link_known_entities(document, result)).guesses():
        if named := vocabulary_of(TASK.target).name_for(guess.meaning, guess.entity.type, "GPE"):
            head, tail = (guess.place.id, guess.entity.id) if named[1] else (guess.entity.id, guess.place.id)
            if (head, named[0].name, tail) not in said:
                yield guess, (ours[head], named[0].name.removeprefix("wdt:"), ours[tail]) in row.facts


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression."""
    seen = Counter(cue for _, cue in {(document, cue) for document, cues, _ in examples for cue in cues})
    columns = {cue: index for index, cue in enumerate(sorted(c for c, n in seen.items() if n >= LEAST_DOCUMENTS))}
    cells = [(row, columns[cue]) for row, (_, cues, _) in enumerate(examples) for cue in cues if cue in columns]
    table = csr_array((np.ones(len(cells)), np.transpose(cells)), (len(examples), len(columns)))
    right = np.array([is_right for *_, is_right in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        error = np.logaddexp(0, scores).sum() - scores[right].sum() + RIDGE * weights @ weights
        return error, table.T @ (expit(scores) - right) + 2 * RIDGE * weights

    weights = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x.round(2)
    return {cue: weight for cue, weight in zip(columns, weights.tolist(), strict=True) if abs(weight) > 0.02}


def main() -> None:
    """Writes `setting.json`."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--stated", type=Path, help=KEPT)
    given = options.parse_args()
    rows, documents = read_split(given.data, "train")
    examples = defaultdict(list)
    for row, (document, parse, result, *_) in zip(rows, stated(documents, TASK, given.stated), strict=True):
        for guess, is_right in judged(row, document, parse, result):
            examples[guess.meaning].append((document.id, guess.cues, is_right))
    learned = {meaning: fit(examples[meaning]) for meaning in sorted(examples)}
    Path(setting.__file__).with_name("setting.json").write_text(json.dumps(learned, indent=0) + "\n")
    for meaning, each in examples.items():
        print(f"{meaning}: {len(each)} guesses, {sum(e[2] for e in each)} right, {len(learned[meaning])} weights")


if __name__ == "__main__":
    main()
