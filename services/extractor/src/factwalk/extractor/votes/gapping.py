"""Gapping: "Ann was born in Leeds and Bo in York" leaves out the second verb, which throws the parser."""

from collections.abc import Iterator

from factwalk.core.candidates import Vote
from factwalk.extractor.syntax import Syntax


def fill_gaps(syntax: Syntax, votes: list[Vote]) -> list[Vote]:
    """The votes, with those of the first clause repeated for each gapped one, and none that mix two clauses."""
    remnants = list(_remnants(syntax))
    gapped = {index for remnant in remnants for index in remnant}
    filled, mirrored = [], set[int]()
    for vote in votes if remnants else ():
        stated = min(vote.subject, vote.object), max(vote.subject, vote.object)
        for remnant in remnants:
            if gapped.isdisjoint(stated) and _mirrors(syntax, stated, remnant):
                subject, object_ = remnant if stated[0] == vote.subject else remnant[::-1]
                filled.append(vote.model_copy(update={"subject": subject, "object": object_}))
                mirrored.update(remnant)
    return [vote for vote in votes if vote.subject not in mirrored and vote.object not in mirrored] + filled


def _remnants(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """Each "and Bo in York": a name, a preposition and a mention, between a comma or "and" and the clause's end."""
    for index, mention in enumerate(syntax.mentions[:-1]):
        if syntax.lemma(mention.first - 1) in (",", "and", ";") and mention.kind == "name":
            for other, after in enumerate(syntax.mentions[index + 1 : index + 4], index + 1):
                linked = after.first == mention.stop + 1 and syntax.pos[mention.stop] == "ADP"
                if linked and syntax.lemma(after.stop) in ("", ".", ",", "and", ";"):
                    yield index, other
                    break


def _mirrors(syntax: Syntax, stated: tuple[int, int], remnant: tuple[int, int]) -> bool:
    """Whether a remnant follows a stated pair, with its types and its preposition, and no verb in between."""
    (left, right), (first, second) = ([syntax.mentions[index] for index in pair] for pair in (stated, remnant))
    return (
        right.stop < first.first
        and (left.type, right.type, syntax.lemma(right.first - 1))
        == (first.type, second.type, syntax.lemmas[first.stop])
        and syntax.deps[left.head] in ("nsubj", "nsubjpass")
        and "VERB" not in syntax.pos[right.stop : first.first]
    )
