"""Shows how the walk saw the two ends of a fact."""

from factwalk.core.candidates import OFF_PATH
from factwalk.core.errors import NotFoundError
from factwalk.core.parse import Parse, Sentence
from factwalk.core.schema import Schema
from factwalk.core.stages import Extractor, Task
from factwalk.teach.marking import Offsets, nearest_pair
from factwalk.teach.views import Explanation

_CUSTOM = Task(target=Schema.model_validate({"name": "custom", "relations": ["any"]}))
"""Only a custom schema is offered the pairs of two terms."""


def sentence_with(parse: Parse, subject: Offsets, object_: Offsets) -> Sentence:
    """The sentence that holds both ends."""
    for sentence in parse.sentences:
        if all(_tokens(sentence, end) for end in (subject, object_)):
            return sentence
    raise NotFoundError("No one sentence holds both the subject and the object. Take the offsets from the evidence.")


def explain(extractor: Extractor, sentence: Sentence, subject: Offsets, object_: Offsets) -> Explanation:
    """The sentence's tree, with the weights of the pair that best matches two spans."""
    terms = [sentence.span(mention) for mention in sentence.mentions if mention.kind == "term"]
    (candidates,) = extractor.extract([sentence], _CUSTOM if subject in terms else Task())
    pairs, count = candidates.pairs.tolist(), len(sentence.words)
    found = nearest_pair(sentence, pairs + [pair[::-1] for pair in pairs], subject, object_)
    row = None if found is None else found % len(pairs)
    first, second = _tokens(sentence, subject), _tokens(sentence, object_)
    return Explanation(
        words=sentence.words,
        heads=sentence.heads,
        labels=sentence.deps,
        weights=[0] * count if row is None else [round(weight, 2) for weight in candidates.weights[row].tolist()],
        on_path=[False] * count if row is None else (candidates.path[row] != OFF_PATH).tolist(),
        subject=(first[0], first[-1] + 1),
        object=(second[0], second[-1] + 1),
        strength=None if row is None else float(candidates.strength[row]),
    )


def _tokens(sentence: Sentence, span: Offsets) -> list[int]:
    bounds = enumerate(zip(sentence.starts, sentence.ends, strict=True))
    return [token for token, (start, end) in bounds if start < span[1] and span[0] < end]
