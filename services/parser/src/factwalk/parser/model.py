"""Loads en_core_web_lg."""

from collections.abc import Iterable

import numpy as np
import onnxruntime
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex

from factwalk.core import graphs
from factwalk.core.spacy_model import model_path
from factwalk.parser.lexicon import DATA, section

GRAPHS = DATA / "syntax"
"""The networks that `lab.parsing.export_syntax` and `lab.parsing.train_recogniser` write."""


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
    # spaCy reads these as "we'd" and "I'd" without their apostrophes.
    nlp.tokenizer.rules = {
        text: parts for text, parts in nlp.tokenizer.rules.items() if text.lower() not in ("wed", "id")
    }
    return nlp


def load_graph(name: str) -> onnxruntime.InferenceSession:
    """One of the networks. Each row of its answer is the same whatever else is in the batch."""
    return graphs.load_graph(GRAPHS / f"{name}.onnx")
