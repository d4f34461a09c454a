"""Coreference chains: the mentions of one entity, and what they tell of it."""

from dataclasses import dataclass, field

import numpy as np

from factwalk.core.kinds import EntityType
from factwalk.parser.tokens import NAME_TYPES, Span

_CERTAIN = dict(zip(NAME_TYPES, np.eye(len(NAME_TYPES), dtype=np.float32), strict=True))


@dataclass(slots=True, eq=False)
class Chain:
    """One entity of a document."""

    mentions: list[Span] = field(default_factory=list)
    type: EntityType = "CONCEPT"
    name: str = ""
    names: list[Span] = field(default_factory=list)
    """Its names in the order of the text, once it is settled."""
    odds: dict[EntityType, float] = field(default_factory=dict)
    """The share of its names' votes that each type has."""
    owner: "Chain | None" = None
    """Ida, for "Ida's father"."""

    @property
    def nameless(self) -> bool:
        """Whether nothing in the text says who or what it is."""
        return not self.names and self.owner is None

    def settle(self) -> None:
        """Takes the type that its names vote for, a longer name counting double, and the first of its fullest names."""
        self.names = sorted(self.mentions, key=lambda mention: mention.first)
        votes = [_CERTAIN[m.type] if m.odds is None else m.odds for m in self.names]
        votes += [vote for vote, m in zip(votes, self.names, strict=False) if m.stop - m.first > 1]
        shares = votes[0] if len(self.names) == 1 else np.add.reduce(votes) / len(votes)
        self.odds = dict(zip(NAME_TYPES, shares.tolist(), strict=True))
        self.type = NAME_TYPES[shares.argmax()]
        self.name = max(
            self.names, key=lambda name: (not name.alias, name.text.count(" "), not name.text.isupper())
        ).text

    def chance(self, type_: EntityType) -> float:
        """How likely it is to be of a type."""
        return self.odds.get(type_, float(type_ == self.type))
