"""What the encoder's outputs mean."""

from functools import cache
from typing import Any

from factwalk.core.trained import directed, trained_relations

RELATIONS = tuple(trained_relations().values())
ROWS = {relation.name: row for row, relation in enumerate(RELATIONS)}
RELATED, FORMER, UNASSERTED, NO_GLOSS, MISCUT = range(len(ROWS), len(ROWS) + 5)
"""After the relations: that some fact ties the pair, that it has ended, that it is not asserted, the score that a
gloss must beat to name it, and that the parser cut the pair's object short or ran it on."""
OUTPUTS = MISCUT + 1
AFFILIATION = ROWS["affiliation"]
KINDS_OF_AFFILIATION = ("employer", "member_of", "team", "military_branch")


@cache
def implied(name: str) -> tuple[tuple[str, bool], ...]:
    """A relation and all that follow from it, each with whether it points the other way."""
    found = [(name, False)]
    for relation, reverse in found:
        for other, flip in map(directed, trained_relations()[relation].implies):
            if (other, reverse != flip) not in found:
                found.append((other, reverse != flip))
    return tuple(found)


def gloss_logits(cosines: Any, no_gloss: Any) -> Any:
    """Scores from pairs' cosines with glosses, (..., glosses), and their NO_GLOSS outputs. Takes torch tensors too."""
    return 20 * cosines - 16 - no_gloss[..., None]
