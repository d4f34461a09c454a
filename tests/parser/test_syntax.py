from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.lang.char_classes import LIST_UNITS

from factwalk.parser import tokenizing
from factwalk.parser.cleaning import clean
from factwalk.parser.model import load_model

PIECES = ["Ida", "can't", "cannot", "U.S.", "(b.", "1950),", '"Oslo"', "3–5", "e-mail", "$2m", "Zzyzxqq's", ".", ":"]
PIECES += [")", "é", "www.example.org", "." * 12, "5" + max(LIST_UNITS, key=len), " ", " ", " "]
SENTENCES = [
    "Ida Berg can't sail to Zzyzxqq, and Ida won't.",
    "Oslo",
    "The company, which was founded in 1950 by two engineers from Leeds, makes pumps for breweries.",
    "She was born on 3 May 1950 in Uppsala and studied law at Lund University.",
    "What did the committee decide to build the bridge with?",
    "After the war he moved to Lisbon, where he married the painter Eva Holt.",
]


@pytest.fixture(scope="module")
def stock():
    return load_model(exclude=["attribute_ruler", "lemmatizer", "ner"])


@pytest.fixture(scope="module")
def syntax(parser):
    return parser._syntax


@pytest.mark.parametrize("text", SENTENCES)
def test_vectors_tags_and_trees_are_spacys_own(syntax, stock, text):
    tokens, doc = syntax.read(clean(text)), stock(text)
    assert abs(tokens.tensor - doc.tensor).mean() < 0.05 * abs(doc.tensor).mean()
    theirs = [(token.tag_, token.dep_, token.head.i) for token in doc]
    assert list(zip(tokens.tags, tokens.deps, tokens.heads, strict=True)) == theirs


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "".join(pieces).split()).filter(bool))
def test_tokens_are_spacys_own(syntax, stock, runs):
    (ours,) = syntax._tokenizer([" ".join(runs)])
    assert [text for text, *_ in ours] == [token.text for run in runs for token in stock.make_doc(run)]
    assert "".join(text + " " * spaced for text, _, spaced, _ in ours) == " ".join(runs)


def test_no_digit_depends_on_the_batch_or_on_what_is_remembered(syntax, monkeypatch):
    documents = [clean(text) for text in ["", *SENTENCES, "\n\n".join(SENTENCES * 60), "Zzyzxqq", *SENTENCES]]
    together = list(syntax.read_all(documents))
    monkeypatch.setattr(tokenizing, "_REMEMBERED", 0)
    for blocks, tokens in zip(documents, together, strict=True):
        alone = syntax.read(blocks)
        assert np.array_equal(alone.tensor, tokens.tensor)
        assert astuple(replace(alone, tensor=None)) == astuple(replace(tokens, tensor=None))
