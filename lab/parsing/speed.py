"""Times the parser beside stock spaCy, in CPU time: python -m lab.parsing.speed --data FOLDER [--documents N]"""

import time

import spacy

from factwalk.core.document import Document
from factwalk.core.spacy_model import model_path
from factwalk.parser import Parser
from lab.parsing import corpora

BATCH = 10


def main() -> None:
    arguments = corpora.arguments(__doc__)
    arguments.add_argument("--documents", type=int, default=700)
    args = arguments.parse_args()
    texts = [row["text"] for row in corpora.read_lines(args.data / "corpus/web.jsonl")[: args.documents]]
    parser, stock = Parser(), spacy.load(model_path())
    # The first text loads the tables that are read on first use, and is not timed.
    stock(texts[0]), parser.parse([Document(text=texts.pop(0))])
    ours = theirs = tokens = 0
    # The two take turns, so that a busy machine slows both alike.
    for first in range(0, len(texts), BATCH):
        batch, start = texts[first : first + BATCH], time.process_time()
        tokens += sum(map(len, stock.pipe(batch)))
        middle = time.process_time()
        parser.parse([Document(text=text) for text in batch])
        theirs, ours = theirs + middle - start, ours + time.process_time() - middle
    print(f"{tokens} tokens: stock spaCy {theirs / tokens * 1e6:.0f} µs each, the parser {ours / tokens * 1e6:.0f} µs")
    print(f"The parser takes {ours / theirs:.2f} of stock spaCy's time")


if __name__ == "__main__":
    main()
