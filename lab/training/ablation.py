"""What the walk and each extractor add, on KnowledgeNet: python -m lab.training.ablation --data FOLDER

The encoder is not trained again for each row, but the votes are weighed again.
"""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.core.stages import Task
from factwalk.extractor import Extractor
from factwalk.grounder.learned.grounding import LearnedGrounder
from lab.evaluation import knowledgenet
from lab.evaluation.bench import bench_for, options
from lab.training.weigh import fit, held_out, judged_claims

WALK = "walk"


class Without:
    """The extractor, less some of its votes. Without the walk, all of a pair's context words weigh the same."""

    def __init__(self, extractor: Extractor, parts: Collection[str]) -> None:
        self._extractor, self._parts = extractor, parts

    def extract(self, sentences: list[Sentence], task: Task) -> list[Candidates]:
        batch = self._extractor.extract(sentences, task)
        for candidates in batch:
            candidates.votes = [vote for vote in candidates.votes if vote.method not in self._parts]
            if WALK in self._parts:
                context = (candidates.weights > 0).astype(np.float32)
                mean = candidates.weights.sum(1, keepdims=True) / context.sum(1, keepdims=True).clip(1)
                candidates.weights = context * mean
        return batch


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    arguments = parser.parse_args()
    whole, grounder, samples = Extractor(), LearnedGrounder(), held_out(arguments.data, arguments.work)
    voters = list(grounder.weights.votes)
    for parts in ([], [WALK], *([voter] for voter in voters), voters):
        extractor = Without(whole, parts)
        grounder.weights = fit(judged_claims(samples, extractor, grounder.encoder))
        report = knowledgenet.evaluate(bench_for(arguments, extractor=extractor, grounder=grounder), arguments.data)
        print(f"without {', '.join(parts) or 'nothing':40} {report.total}", flush=True)


if __name__ == "__main__":
    main()
