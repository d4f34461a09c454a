"""Loads en_core_web_lg."""

from collections.abc import Iterable

import numpy as np
import onnxruntime
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex

from factwalk.core.spacy_model import model_path
from factwalk.parser.lexicon import DATA, section

GRAPHS = DATA / "syntax"
"""The model's networks as `python -m lab.parsing.export_syntax` writes them."""


def load_model(exclude: Iterable[str] = ()) -> Language:
    """The pipeline without the named components. Its vectors are mapped, so that processes share one copy."""
    path = model_path()
    nlp = spacy.load(path, exclude=[*exclude, "senter", "vectors"])
    vectors = nlp.vocab.vectors
    vectors.from_disk(path / "vocab", exclude=["strings", "vectors"])
    vectors.data = np.asarray(np.load(path / "vocab" / "vectors", mmap_mode="c"))
    assert isinstance(nlp.tokenizer, Tokenizer)
    infixes = [*(nlp.Defaults.infixes or ()), *section("patterns")["infixes"]]
    nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer
    return nlp


def load_graph(name: str) -> onnxruntime.InferenceSession:
    """One of the networks, on one thread. Each row of its answer is the same whatever else is in the batch."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # A memory plan is kept for each shape of input, and nearly every batch has a shape of its own.
    options.enable_mem_pattern = False
    # Without this, sums of 8-bit products overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(GRAPHS / f"{name}.onnx", options, ["CPUExecutionProvider"])
