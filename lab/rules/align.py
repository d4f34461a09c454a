"""OpenKN 4.3: learns embeddings of phrases' words and of relations, by the hinge loss.

    python -m lab.rules.align --data FOLDER

Score(r, s) = f(r)ᵀs, where f sums the embeddings of a phrase's words and of its ends' types. The true relation must
beat each other by a margin of 1. NONE is one of the relations: the truth for a pair that complete labels leave out.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from factwalk.extractor import pair_batch
from factwalk.extractor.votes.alignment import NONE, Phrase, phrases_of, possible
from factwalk.extractor.words import data_file
from lab.rules.review import SOURCES, Reviewed, arguments, load
from lab.training.passages import EVERY

DIMENSIONS, EPOCHS, BATCH = 32, 20, 128
RATE, DECAY = 0.1, 0.1
LEAST_USES = 3
THRESHOLD = 0.8
"""The lead over NONE that a vote needs. The loss leaves the commonest phrases at a lead of just about 1."""

Example = tuple[Phrase, frozenset[str]]


def examples(corpus: list[Reviewed]) -> Iterable[Example]:
    """Each labelled phrase with its true relations; `^` marks one that points from the second end to the first."""
    for reviewed, candidates in zip(corpus, pair_batch([reviewed.sentence for reviewed in corpus]), strict=True):
        labels = [label for label in reviewed.sample.labels if label.sure and label.fact.true]
        known = [(label.fact.relation, label.pairs) for label in labels if not label.fact.relation.startswith("~")]
        for (first, second), phrase in phrases_of(reviewed.sentence, candidates).items():
            names = {name for name, pairs in known if (first, second) in pairs}
            names |= {f"^{name}" for name, pairs in known if (second, first) in pairs}
            if names or EVERY in reviewed.sample.region.complete:
                yield phrase, frozenset(names or {NONE})


def hinge_slope(scores: np.ndarray, true: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The slope by each score of max(0, 1 - Score(r, s) + Score(r, s')), for the best true s and best false s'."""
    rows, slope = np.arange(len(scores)), np.zeros_like(scores)
    best = np.where(true, scores, -np.inf).argmax(1)
    rivals = np.where(allowed & ~true, scores, -np.inf)
    violated = 1 - scores[rows, best] + rivals.max(1) > 0
    slope[rows, best] -= violated
    slope[rows, rivals.argmax(1)] += violated
    return slope


def train(data: list[Example]) -> dict[str, np.ndarray]:
    """The arrays that `Alignment` reads, by AdaGrad."""
    words = _frequent(set(phrase) for phrase, _ in data)
    relations = tuple(sorted({NONE, *_frequent(names for _, names in data)}))
    bags, true = _indicators([phrase for phrase, _ in data], words), _indicators([n for _, n in data], relations)
    true, allowed = true.toarray() > 0, np.array([possible(relations)[phrase[0], phrase[1]] for phrase, _ in data])
    random = np.random.default_rng(0)
    vectors = [random.normal(0, 0.01, (len(table), DIMENSIONS)) for table in (words, relations)]
    squares = [np.full_like(table, 1e-6) for table in vectors]
    usable = np.flatnonzero((true & allowed).any(1))
    for _ in range(EPOCHS):
        for rows in np.array_split(random.permutation(usable), -(-len(usable) // BATCH)):
            phrases = bags[rows] @ vectors[0]
            slope = hinge_slope(phrases @ vectors[1].T, true[rows] & allowed[rows], allowed[rows])
            slopes = bags[rows].T @ (slope @ vectors[1]), slope.T @ phrases
            for table, square, change in zip(vectors, squares, slopes, strict=True):
                change = change + DECAY * table
                square += change**2
                table -= RATE * change / np.sqrt(square)
    return {
        "words": np.array(words),
        "relations": np.array(relations),
        "word_vectors": vectors[0].astype(np.float16),
        "relation_vectors": vectors[1].astype(np.float16),
        "threshold": np.array(THRESHOLD),
    }


def _frequent(sets: Iterable[Iterable[str]]) -> tuple[str, ...]:
    counts = Counter(item for items in sets for item in items)
    return tuple(sorted(item for item, count in counts.items() if count >= LEAST_USES))


def _indicators(sets: list[Iterable[str]], items: tuple[str, ...]) -> csr_array:
    columns = {item: column for column, item in enumerate(items)}
    cells = sorted({(row, columns[item]) for row, each in enumerate(sets) for item in each if item in columns})
    return csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(sets), len(items)))


def main() -> None:
    """Writes the extractor's alignment.npz."""
    parser = arguments(__doc__, (*SOURCES, "core", "fewrel"))
    parser.add_argument("--output", type=Path, default=data_file("alignment.npz"))
    options = parser.parse_args()
    data = list(examples(load(options, held_out=False)))
    arrays = train(data)
    np.savez_compressed(options.output, **arrays)
    print(f"{len(data)} phrases, {len(arrays['words'])} words, {len(arrays['relations'])} relations")


if __name__ == "__main__":
    main()
