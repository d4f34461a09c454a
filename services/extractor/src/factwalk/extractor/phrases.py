"""Each pair's phrase: the words that link its two mentions, as in "was born on" or "chief executive of"."""

import numpy as np
from numpy.typing import NDArray

from factwalk.core.candidates import OFF_PATH, TOP
from factwalk.core.parse import Sentence
from factwalk.extractor.walk import Mask

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
ATTACHED = frozenset({"aux", "auxpass", "prt", "compound", "amod"})


def find_phrases(sentence: Sentence, path: NDArray[np.int8], outside: Mask) -> Mask:
    """(pairs, tokens) the phrases. `outside` marks the tokens in neither mention of a pair."""
    heads = np.array(sentence.heads)
    deps = sentence.deps
    on = path != OFF_PATH
    edges = on & (path != TOP)
    listed = np.array([dep in ("conj", "appos") for dep in deps])
    passed = (edges & listed) @ (heads[:, None] == np.arange(len(heads)))
    words = on & outside & ~passed
    verbal = np.array([pos in ("VERB", "AUX") for pos in sentence.pos])
    linked = (edges @ np.array([dep in SUBJECTS for dep in deps])) | ~((path == TOP) @ verbal)
    attached = words.take(heads, 1) & np.array([dep in ATTACHED for dep in deps])
    phrases: Mask = (words | attached) & outside & linked[:, None]
    return phrases
