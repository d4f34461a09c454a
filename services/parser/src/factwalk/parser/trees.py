"""spaCy's transition parser, with its moves scored by onnxruntime for many sentences at once."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from factwalk.parser.boundaries import MUST
from factwalk.parser.model import load_graph
from factwalk.parser.tokens import Floats


class Trees(NamedTuple):
    """One entry a token."""

    deps: list[str]
    steps: NDArray[np.int64]
    """From a token to its head."""
    opens: NDArray[np.bool_]
    """Whether a sentence begins with it."""


class TreeParser:
    """The states, the moves and the rules for which move is allowed are spaCy's own."""

    def __init__(self, nlp: Language) -> None:
        self._vocab, self._graph = nlp.vocab, load_graph("moves")
        self._parser: Any = nlp.get_pipe("parser")
        self._deps = {nlp.vocab.strings[label]: label for label in self._parser.labels}
        self._looked_at = self._parser.model.predict([self._blank(np.array([MUST]))]).get_token_ids

    def __call__(self, features: Floats, starts: list[int]) -> Trees:
        """`starts` is MUST, MAY or NEVER for each token. All the stretches between two MUSTs are parsed in step."""
        marks = np.array(starts)
        cuts = [*np.flatnonzero(marks == MUST).tolist(), len(starts)]
        docs = [self._blank(marks[first:stop]) for first, stop in pairwise(cuts)]
        states = self._parser.moves.init_batch(docs)
        self._advance(states, features)
        self._parser.set_annotations(docs, states)
        deps, steps, opens = np.concatenate([doc.to_array([DEP, HEAD, SENT_START]) for doc in docs]).T
        return Trees([self._deps.get(label, "dep") for label in deps.tolist()], steps.astype(np.int64), opens == MUST)

    def _blank(self, starts: NDArray[np.int64]) -> Doc:
        """The moves depend on no word, so the words stay out of spaCy's vocabulary."""
        doc: Any = Doc(self._vocab, words=["a"] * len(starts))
        return doc.from_array([SENT_START], starts.astype(np.uint64))

    def _advance(self, states: list[Any], features: Floats) -> None:
        """Takes each state's best move until all are final. A last row and column stand for a missing token."""
        table = np.zeros((len(features) + 1, features.shape[1] + 1), np.float32)
        table[:-1, :-1], table[-1, -1] = features, 1
        while states:
            (scores,) = self._graph.run(None, {"features": table, "tokens": self._looked_at(states)})
            states = self._parser.transition_states(states, scores)
