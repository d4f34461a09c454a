"""Coreference chains: the mentions of one entity, and what they tell of it."""

from collections import Counter
from dataclasses import dataclass, field

from factwalk.core.kinds import EntityType
from factwalk.parser.tokens import Span


@dataclass(slots=True, eq=False)
class Chain:
    """One entity of a document."""

    mentions: list[Span] = field(default_factory=list)
    type: EntityType = "CONCEPT"
    name: str = ""

    def settle(self) -> None:
        """Takes the type that most of its names have, and the fullest name of that type, the earliest among equals."""
        names = sorted((m for m in self.mentions if m.kind == "name"), key=lambda m: m.first) or self.mentions[:1]
        votes: Counter[EntityType] = Counter()
        for name in names:
            votes[name.type] += 2 if name.stop - name.first > 1 else 1
        self.type = votes.most_common(1)[0][0]
        self.name = max(names, key=lambda name: (name.text.count(" "), not name.text.isupper())).text
