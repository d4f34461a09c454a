"""The extractor as a stage."""

from factwalk.core.candidates import Candidates
from factwalk.core.parse import Sentence
from factwalk.core.stages import Task
from factwalk.extractor.pairs import pair_mentions
from factwalk.extractor.salient import salient_pairs


class Extractor:
    """Trees to pairs of mentions with their context."""

    def extract(self, sentences: list[Sentence], task: Task) -> list[Candidates]:
        """The candidates of each sentence."""
        return [(salient_pairs if task.method == "paper" else pair_mentions)(sentence) for sentence in sentences]
