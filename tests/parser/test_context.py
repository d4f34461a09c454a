import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from factwalk.parser.context import Context
from factwalk.parser.tokenizing import Tokenizer

RUNS = ["Ida", "can't", "U.S.", "(b.", "1950),", '"Oslo"', "3–5", "e-mail", "$2m", "Zzyzxqq's", "...", "a"]


def test_our_vectors_are_spacys_own(parser):
    nlp = parser._syntax.nlp
    texts = ["Ida Berg can't sail to Zzyzxqq, and Ida won't.", "Oslo"]
    ours = Context(nlp)(list(map(Tokenizer(nlp), texts)))
    for vectors, doc in zip(ours, nlp.get_pipe("tok2vec").pipe(map(nlp.make_doc, texts)), strict=True):
        np.testing.assert_allclose(vectors, doc.tensor, atol=1e-4)


@given(st.lists(st.sampled_from(RUNS), min_size=1, max_size=8).map(" ".join))
def test_our_tokens_are_spacys_own(parser, text):
    theirs = [(token.text, bool(token.whitespace_)) for token in parser._syntax.nlp.make_doc(text)]
    assert [(word.text, word.spaced) for word in parser._syntax._tokenizer(text)] == theirs
