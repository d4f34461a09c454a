"""Runs the fine-tuned encoder on ONNX Runtime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from factwalk.core.candidates import Candidates
from factwalk.core.errors import UnavailableError
from factwalk.core.parse import Sentence
from factwalk.grounder.learned.features import Featurizer, Gloss, Inputs

SHIPPED = Path(__file__).with_name("model")
Reals = NDArray[np.float32]


class Reading(NamedTuple):
    """One row for each pair as given, and then one for each pair reversed."""

    logits: Reals
    """(directed pairs, ROWS)"""
    meanings: Reals
    """(directed pairs, width) unit vectors, comparable with those of glosses."""
    states: Reals
    """(tokens, width) each token as the encoder understood it."""


class Encoder:
    """Reads one sentence at a time, unpadded, so that its int8 scales and its scores depend on nothing else."""

    def __init__(self, folder: Path) -> None:
        for name in ("encoder.onnx", "tokenizer.json"):
            if not (folder / name).is_file():
                raise UnavailableError(f"The model folder {folder} has no {name}. Check FACTWALK_MODEL.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # A memory plan is kept for each shape of input, and nearly every sentence has a shape of its own.
        options.enable_mem_pattern = False
        # On a CPU, the fused SkipLayerNormalization is slower than its two parts.
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._featurizer = Featurizer(folder / "tokenizer.json")

    def read(self, sentence: Sentence, candidates: Candidates) -> Reading:
        """Both directions of every pair, from one pass over the sentence."""
        return self._run(self._featurizer.sentence(sentence, candidates))

    def read_gloss(self, gloss: Gloss) -> Reading:
        """A gloss is read as a sentence with one pair."""
        return self._run(self._featurizer.gloss(gloss))

    def _run(self, inputs: Inputs) -> Reading:
        outputs = self._session.run(None, {name: array[None] for name, array in inputs._asdict().items()})
        return Reading(*(output[0] for output in outputs))
