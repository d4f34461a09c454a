"""Type signatures: which mentions may be an end of which relation."""

from factwalk.core.kinds import LITERAL_TYPES, EntityType
from factwalk.core.parse import Mention


def read_as(mention: Mention, types: tuple[EntityType, ...], *, subject: bool) -> EntityType | None:
    """The type that a mention has as an end that takes `types`, or None if it cannot be that end.

    The parser's type for a name is a guess that the sentence can overrule. That a date is a date is not.
    """
    fixed = mention.kind in ("term", "literal")
    if subject and fixed:
        return None
    if not types or mention.type in types:
        return mention.type
    if fixed or mention.value:
        return None
    return next((other for other in types if other not in LITERAL_TYPES), None)
