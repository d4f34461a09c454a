"""The second stage: which mentions of a sentence are related, by which words, and how and for when it says so."""

from factwalk.extractor.pairs import pair_batch
from factwalk.extractor.stage import Extractor

__all__ = ["Extractor", "pair_batch"]
