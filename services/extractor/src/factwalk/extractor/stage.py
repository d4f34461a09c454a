"""The extractor as a stage."""

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.core.schema_files import BUILT_IN
from factwalk.core.stages import Task
from factwalk.extractor.frames import find_frames
from factwalk.extractor.pairs import pair_batch
from factwalk.extractor.salient import salient_pairs
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.taught import teach


class Extractor:
    """Trees to pairs of mentions with their context. The paper's method has neither votes nor frames."""

    def __init__(self) -> None:
        from factwalk.extractor.votes.voting import Voters  # It imports spaCy.

        self._voters = Voters()

    def extract(self, sentences: list[Sentence], task: Task) -> list[Candidates]:
        """The candidates of each sentence."""
        if task.method == "paper":
            return [salient_pairs(sentence) for sentence in sentences]
        batch = pair_batch(sentences, of_terms=task.schema_name not in BUILT_IN)
        paired = [row for row, candidates in enumerate(batch) if len(candidates.pairs)]
        trees, found = [Syntax(sentences[row]) for row in paired], [batch[row] for row in paired]
        for syntax, candidates, votes in zip(trees, found, self._voters.votes(trees, found), strict=True):
            candidates.votes, candidates.frames = votes, find_frames(syntax, candidates)
        teach(trees, found, task)
        return batch
