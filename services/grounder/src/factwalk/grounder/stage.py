"""Hands each batch to the grounder of its method."""

from factwalk.core import stages
from factwalk.core.candidates import Candidates
from factwalk.core.facts import Facts
from factwalk.core.kinds import Method
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.grounding import LearnedGrounder


class Grounder:
    """Pairs to relations of a schema. The paper's word vectors are loaded only when its method is asked for."""

    def __init__(self) -> None:
        self._methods: dict[Method, stages.Grounder] = {"default": LearnedGrounder()}

    def ground(self, sentences: list[Sentence], candidates: list[Candidates], task: stages.Task) -> list[Facts]:
        """The facts of each sentence, at the task's least confidence or above."""
        if task.method not in self._methods:
            from factwalk.grounder.paper.grounding import PaperGrounder

            self._methods[task.method] = PaperGrounder()
        return self._methods[task.method].ground(sentences, candidates, task)
