"""Says where a sentence must, may and may not begin, before spaCy's parser decides the rest."""

from collections.abc import Sequence

from factwalk.parser.lexicon import words

LONGEST_SENTENCE = 120
MUST, MAY, NEVER = 1, 0, -1

_ABBREVIATIONS, _FUNCTION_WORDS, _LEGAL_FORMS = words("abbreviations"), words("function_words"), words("legal_forms")
_STOPS = frozenset({".", "!", "?", "...", "…"})
_CLOSERS = frozenset({'"', "'", "”", "’", ")", "]", "''"})
_OPENERS = frozenset({"He", "She", "The", "It", "They", "We", "His", "Her", "In", "This", "After", "Our"})
_CUTS = {";": 4, ".": 4, ":": 3, "—": 2, ",": 1}
_LONGEST_ASIDE = 40


def sentence_starts(tokens: Sequence[str], spaces: Sequence[bool]) -> list[int]:
    """MUST, MAY or NEVER for each token of a block."""
    starts = [MUST] + [NEVER] * (len(tokens) - 1)
    for index in range(1, len(tokens)):
        if tokens[index - 1][-1] in ".!?…\"'”’)]" or tokens[index] in _OPENERS:
            starts[index] = _start(tokens, spaces, index)
    if "(" in tokens:
        _protect_asides(tokens, starts)
    _cut_long(tokens, starts)
    return starts


def _start(tokens: Sequence[str], spaces: Sequence[bool], index: int) -> int:
    word, last = tokens[index], index - 1
    if not (word[0].isalnum() or (spaces[last] and word in '"“‘(``')):
        return NEVER
    while last and tokens[last] in _CLOSERS and not spaces[last - 1] and index - last < 4:
        last -= 1
    stop, opener = tokens[last], word.istitle() and word.lower() in _FUNCTION_WORDS and len(word) > 1
    if stop not in _STOPS and not stop.endswith("."):
        return MAY if word in _OPENERS and stop.isalnum() and stop not in _FUNCTION_WORDS else NEVER
    before = (tokens[last - 1] if stop == "." and last else stop).lower().rstrip(".")
    if before in _ABBREVIATIONS or (len(before) == 1 and before.isalpha()):
        return MAY if opener else NEVER
    if stop == "." and before not in _LEGAL_FORMS:
        return MUST if word[0].isupper() and (spaces[index - 1] or opener) else MAY
    return MUST if opener and word in _OPENERS else MAY if word[0].isupper() else NEVER


def _protect_asides(tokens: Sequence[str], starts: list[int]) -> None:
    opened = []
    for index, token in enumerate(tokens):
        if token == "(":
            opened.append(index)
        elif token == ")" and opened and index - (first := opened.pop()) <= _LONGEST_ASIDE:
            starts[first + 1 : index + 1] = [NEVER] * (index - first)


def _cut_long(tokens: Sequence[str], starts: list[int]) -> None:
    """Cuts each stretch that could become too long a sentence, at its strongest late pause."""
    first = 0
    for index, start in enumerate(starts):
        if start == MUST:
            first = index
        elif index - first >= LONGEST_SENTENCE:
            first = max(
                range(first + LONGEST_SENTENCE // 3, index + 1),
                key=lambda at: (starts[at] == MAY, _CUTS.get(tokens[at - 1], 0), tokens[at] in _FUNCTION_WORDS, at),
            )
            starts[first] = MUST
