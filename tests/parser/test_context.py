import numpy as np

from factwalk.parser.context import Context


def test_our_vectors_are_spacys_own(parser):
    nlp = parser._syntax.nlp
    texts = ["Ida Berg can't sail to Zzyzxqq, and Ida won't.", "Oslo"]
    ours, theirs = ([nlp.make_doc(text) for text in texts] for _ in range(2))
    Context(nlp)(ours)
    for doc, reference in zip(ours, nlp.get_pipe("tok2vec").pipe(theirs), strict=True):
        np.testing.assert_allclose(doc.tensor, reference.tensor, atol=1e-4)
