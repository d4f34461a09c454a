"""How often the parser's 8-bit graphs agree with spaCy's own networks: python -m lab.parsing.fidelity --data FOLDER"""

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from factwalk.parser.boundaries import sentence_starts
from factwalk.parser.casing import recase
from factwalk.parser.cleaning import Block, clean
from factwalk.parser.model import load_model
from factwalk.parser.syntax import Syntax
from lab.parsing import corpora


def bounded(nlp: Language, block: Block) -> Doc:
    """A block's tokens, with the same limits on its sentences as the parser sets."""
    doc = nlp.make_doc(recase(block.text))
    starts = sentence_starts([token.text for token in doc], [bool(token.whitespace_) for token in doc])
    return doc.from_array([SENT_START], np.array(starts).astype(np.uint64))


def main() -> None:
    rows = corpora.read_lines(corpora.arguments(__doc__).parse_args().data / "corpus/web.jsonl")
    blocks = [block for row in rows for block in clean(row["text"])]
    nlp, same = load_model(exclude=["attribute_ruler", "lemmatizer", "ner"]), []
    theirs = nlp.pipe(bounded(nlp, block) for block in blocks)
    for tokens, doc in zip(Syntax().read_all([[block] for block in blocks]), theirs, strict=True):
        for token, tag, dep, head in zip(doc, tokens.tags, tokens.deps, tokens.heads, strict=True):
            same.append((token.tag_ == tag, token.dep_ == dep, token.head.i == head))
    print("{:,} tokens: {:.2%} of tags, {:.2%} of labels, {:.2%} of heads".format(len(same), *np.mean(same, axis=0)))


if __name__ == "__main__":
    main()
