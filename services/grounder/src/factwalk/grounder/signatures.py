"""Type signatures: which mentions may be an end of which relation."""

from factwalk.core.kinds import LITERAL_TYPES, EntityType
from factwalk.core.parse import Mention


def can_be_subject(mention: Mention) -> bool:
    """Terms and literals are objects. Only a relation that a user has described may have a term as its subject."""
    return mention.kind not in ("term", "literal")


def read_as(mention: Mention, types: tuple[EntityType, ...]) -> EntityType | None:
    """The type that a mention has as an end that takes `types`, or None if it cannot be that end.

    The parser's type for a name is a guess that the sentence can overrule. That a date is a date is not.
    """
    if mention.type in types:
        return mention.type
    if not can_be_subject(mention) or mention.value:
        return None
    return next((other for other in types if other not in LITERAL_TYPES), None)
