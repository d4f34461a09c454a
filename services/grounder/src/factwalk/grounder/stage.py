"""Hands each batch to the grounder of its method."""

from factwalk.core import stages
from factwalk.core.candidates import Candidates
from factwalk.core.facts import Facts
from factwalk.core.kinds import Method
from factwalk.core.parse import Sentence


class Grounder:
    """Pairs to relations of a schema. A method's models are loaded when it is first asked for."""

    def __init__(self) -> None:
        self._methods: dict[Method, stages.Grounder] = {}

    def ground(self, sentences: list[Sentence], candidates: list[Candidates], task: stages.Task) -> list[Facts]:
        """The facts of each sentence, at the task's least confidence or above."""
        if task.method not in self._methods:
            self._methods[task.method] = _paper()
        return self._methods[task.method].ground(sentences, candidates, task)


def _paper() -> stages.Grounder:
    from factwalk.grounder.paper.grounding import PaperGrounder

    return PaperGrounder()
