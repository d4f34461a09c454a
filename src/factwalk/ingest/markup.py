"""What Markdown and XML share: markup that stays in the text, and is read past."""

import html
import re
from collections.abc import Iterator

from factwalk.core import limits
from factwalk.core.errors import TooLargeError
from factwalk.core.layout import Markup


def within_limit(pieces: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Each piece costs a hundred times its size in memory."""
    for count, piece in enumerate(pieces, 1):
        if count >= limits.MARKS:
            raise TooLargeError(f"it has {limits.MARKS:,} pieces of markup or more. Split it.")
        yield piece


def character_reference(found: re.Match[str]) -> Iterator[Markup]:
    """`&amp;` as the character that it stands for, if it does."""
    if len(character := html.unescape(found[0])) <= 2:
        yield Markup(start=found.start(), end=found.end(), reads_as=character)
