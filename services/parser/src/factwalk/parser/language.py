"""Tells English from other languages by its lower-case words, so that names count for neither."""

import re

from factwalk.core.spellings import spellings
from factwalk.parser.cleaning import Block
from factwalk.parser.lexicon import pattern, words

NOT_ENGLISH = "The text is not English, so no facts were read from it."
PARTLY_ENGLISH = "Part of the text is not English. No facts were read from that part."

_ENGLISH, _FOREIGN, _PARTICLES = words("english"), words("foreign"), words("particles")
_WORD = re.compile(r"(?<![^\s(\"“«'’])[^\W\d_]+(?![^\s,.;:!?)\"”»]|\.\w)")
_OTHER_SCRIPT = pattern("other_script")
_LETTERS_A_WORD = 4


def english_blocks(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """The blocks to read, and a notice if any were left out."""
    evidence = [_evidence(block.text) for block in blocks]
    if _is_foreign(sum(e for e, _ in evidence), sum(f for _, f in evidence)):
        keep = [english >= 5 and english > 3 * foreign for english, foreign in evidence]
    else:
        keep = [foreign < 4 or not _is_foreign(english, foreign) for english, foreign in evidence]
    kept = [block for block, wanted in zip(blocks, keep, strict=True) if wanted]
    return kept, [] if all(keep) else [PARTLY_ENGLISH if kept else NOT_ENGLISH]


def _is_foreign(english: float, foreign: float) -> bool:
    return foreign >= 2 and foreign > english


def _evidence(text: str) -> tuple[float, float]:
    """How many words speak for English, and how many against."""
    known, found = spellings(), _WORD.findall(text.lower() if text.isupper() else text)
    english, foreign, unknown, in_title = 0.0, 0.0, 0, False
    for word, after in zip(found, [*found[1:], ""], strict=False):
        if word in _FOREIGN:
            in_name = word in _PARTICLES and (after in _PARTICLES or not known.get(after, after).islower())
            foreign += 0 if in_title or in_name else 1.5
        elif word in _ENGLISH or (known.get(word) == word and word.islower()):
            english += 2 if word in _ENGLISH else len(word) > 1
            in_title = after.istitle() and after.lower() in _FOREIGN
        elif word.islower() and word not in known and not in_title:
            unknown += 1
    # Among English words and no foreign ones, those that are not known are most likely technical terms.
    is_technical = unknown and not foreign and text.isascii() and not _ENGLISH.isdisjoint(found)
    foreign += unknown * (0.3 if is_technical else 0.7)
    if not text.isascii() and (letters := len(_OTHER_SCRIPT.findall(text))) > sum(map(str.isalpha, text)) / 2:
        foreign += 2 + letters / _LETTERS_A_WORD
    return english, foreign
