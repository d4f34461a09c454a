"""The extractor as a stage."""

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.core.stages import Task
from factwalk.extractor.pairs import pair_batch
from factwalk.extractor.salient import salient_pairs


class Extractor:
    """Trees to pairs of mentions with their context."""

    def extract(self, sentences: list[Sentence], task: Task) -> list[Candidates]:
        """The candidates of each sentence."""
        if task.method == "paper":
            return [salient_pairs(sentence) for sentence in sentences]
        return pair_batch(sentences)
