"""Coreference chains: the mentions of one entity, and what they tell of it."""

from dataclasses import dataclass, field

from factwalk.core.kinds import EntityType
from factwalk.parser.tokens import NAME_TYPES, Span

_CERTAIN = {type_: [float(type_ == other) for other in NAME_TYPES] for type_ in NAME_TYPES}
_MARKS = frozenset('"“”()[]')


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
        if len(self.mentions) == 1:
            self.names, self.name = self.mentions.copy(), self.mentions[0].text
            self._vote(_votes(self.mentions[0]))
            return
        self.names = sorted(self.mentions, key=lambda mention: mention.first)
        votes = [_votes(name) for name in self.names] + [
            _votes(name) for name in self.names if name.stop - name.first > 1
        ]
        self._vote([sum(column) / len(votes) for column in zip(*votes, strict=True)])
        self.name = max(self.names, key=_fullness).text

    def _vote(self, shares: list[float]) -> None:
        self.odds = dict(zip(NAME_TYPES, shares, strict=True))
        self.type = NAME_TYPES[shares.index(max(shares))]

    def chance(self, type_: EntityType) -> float:
        """How likely it is to be of a type."""
        return self.odds.get(type_, 0.0) if self.odds else float(type_ == self.type)


def _votes(name: Span) -> list[float]:
    return _CERTAIN[name.type] if name.odds is None else name.odds.tolist()


def _fullness(name: Span) -> tuple[bool, bool, int, bool]:
    """ "Ed Holt" comes before 'John "Ed" Holt', and that before "Holt"."""
    spaces = name.text.count(" ")
    return not name.alias, spaces > 0 and _MARKS.isdisjoint(name.text), spaces, not name.text.isupper()
