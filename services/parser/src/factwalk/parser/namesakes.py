"""Tells a page's subject from the parent or child who bears the same name."""

from factwalk.parser.agreement import PRONOUNS, name_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import words
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.tokens import Span, Tokens

_KIN = words("kin") - {"widow", "widower"}
_BETWEEN = words("honorifics") | words("titles") | {"of", ",", "the", "late"}
_LOOKED_AT = 20


def namesakes(tokens: Tokens, subject: Chain, people: list[Span]) -> list[Span]:
    """Those of its names that are a relative's: "He was the son of Tom Holt". A name first used so is theirs."""
    found: list[Span] = []
    own = {subject.names[0].text}
    for name in subject.names[1:_LOOKED_AT]:
        theirs = name.text not in own and any(name.text == other.text for other in found)
        if theirs or (" " in name.text and _follows_kin(tokens, name) and _is_about(tokens, name, subject, people)):
            found.append(name)
        else:
            own.add(name.text)
    return found


def _follows_kin(tokens: Tokens, name: Span) -> bool:
    before = reversed(tokens.lower[max(name.first - 5, tokens.sentence(name.first).start) : name.first])
    kin = next((word for word in before if word.rstrip(".") not in _BETWEEN), None)
    # "His son Tom Holt Jr." is as often said of the father, on the son's page.
    return kin in _KIN and (tokens.word(name.first - 1) == "of" or not name.text.rstrip(".").endswith("Jr"))


def _is_about(tokens: Tokens, name: Span, subject: Chain, people: list[Span]) -> bool:
    """Whether the sentence has spoken of the page's subject, by name or pronoun, and so far of nobody else."""
    sentence = tokens.sentence(name.first)
    beside = [other for other in people if other.first in sentence and other is not name]
    rivals = [other for other in beside if other.first < name.first or tokens.deps[other.head] in SUBJECTS]
    if rivals:
        return all(other in subject.names for other in rivals)
    genders = {PRONOUNS.get(word) for word in tokens.lower[sentence.start : name.first]} & {"male", "female"}
    return len(genders) == 1 and name_gender(tokens, name) in (None, *genders)
