"""Between an example's markup and a pair of mentions."""

from collections.abc import Sequence

from factwalk.core.parse import Sentence
from factwalk.core.schema import parse_example

Offsets = tuple[int, int]

LONGEST = 600
"""Of a sentence that a user is asked to read."""
_NO_BRACKETS = str.maketrans("[]", "()")


def marked(sentence: Sentence, subject: int, object_: int) -> str | None:
    """`[Halden](subject) bought [Brisa](object).`, or None where markup cannot say it, as for nested ends."""
    ends = [sentence.span(sentence.mentions[end]) for end in (subject, object_)]
    (a, b), (c, d) = sorted((start - sentence.starts[0], end - sentence.starts[0]) for start, end in ends)
    if b > c or len(sentence.text) > LONGEST:
        return None
    first, second = ("subject", "object") if ends[0] < ends[1] else ("object", "subject")
    text = sentence.text.translate(_NO_BRACKETS)
    return " ".join(f"{text[:a]}[{text[a:b]}]({first}){text[b:c]}[{text[c:d]}]({second}){text[d:]}".split())


def overlap(one: Offsets, other: Offsets) -> float:
    """The share of two spans' characters that lies in both."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return max(shared, 0) / (max(one[1], other[1]) - min(one[0], other[0]))


def nearest_pair(sentence: Sentence, pairs: Sequence[Sequence[int]], subject: Offsets, object_: Offsets) -> int | None:
    """The row of the pair whose mentions best match two spans, if any touches both."""
    spans = [sentence.span(mention) for mention in sentence.mentions]
    fits = [overlap(spans[first], subject) * overlap(spans[second], object_) for first, second in pairs]
    return fits.index(max(fits)) if any(fits) else None


def same_claim(one: str, other: str) -> bool:
    """Whether two examples are one sentence, with the same ends but for their exact bounds."""
    a, b = parse_example(one), parse_example(other)
    return a.text == b.text and overlap(a.subject, b.subject) * overlap(a.object, b.object) > 0
