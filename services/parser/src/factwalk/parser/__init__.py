"""The first stage: spaCy's parse, mentions, values and coreference."""

from factwalk.parser.pipeline import Parser

__all__ = ["Parser"]
