"""OpenKN 4.5: the encoder's score and the extractors' votes, combined by learned weights into a confidence."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel

from factwalk.core.candidates import Candidates
from factwalk.grounder.learned.encoder import Reals
from factwalk.grounder.learned.rows import AFFILIATION, KINDS_OF_AFFILIATION, ROWS, implied

Cell = tuple[int, int]
"""A directed pair and a trained relation, as a place in the encoder's logits."""

_KINDS = [ROWS[name] for name in KINDS_OF_AFFILIATION]
ENCODER_FLOOR = -7.0


class Weights(BaseModel):
    """The terms of a logistic regression."""

    encoder: float
    bias: float
    mistyped: float
    """For each end that the parser gave a type which the relation does not take."""
    votes: dict[str, float]
    relations: dict[str, float]

    @classmethod
    def load(cls, folder: Path) -> "Weights":
        """The weights that belong to a folder's encoder."""
        return cls.model_validate_json((folder / "votes.json").read_bytes())

    def combine(self, logit: float, relation: str, methods: list[str], mistyped: int) -> float:
        """The log odds that the relation holds."""
        own = self.encoder * max(logit, ENCODER_FLOOR) + self.bias + self.relations.get(relation, 0)
        return own + self.mistyped * mistyped + sum(self.votes.get(method, 0) for method in methods)


def share_affiliation(logits: Reals) -> None:
    """Affiliation has more labels than its kinds, so it is averaged into the likeliest one. It is no answer itself."""
    for pair in (logits[:, AFFILIATION] > -4).nonzero()[0].tolist():
        row = logits[pair]
        kind = max(_KINDS, key=row.__getitem__)
        row[kind] += 0.6 * (row[AFFILIATION] - row[kind])
    logits[:, AFFILIATION] = -99


def voters(candidates: Candidates, ends: list[list[int]]) -> dict[Cell, list[str]]:
    """Who voted for each cell. A vote counts for all that its relation implies."""
    cells: dict[Cell, list[str]] = defaultdict(list)
    pair_of = {(subject, object_): pair for pair, (subject, object_) in enumerate(ends)} if candidates.votes else {}
    for vote in candidates.votes:
        for name, reverse in implied(vote.relation):
            pair = pair_of.get((vote.object, vote.subject) if reverse else (vote.subject, vote.object))
            if pair is not None and ROWS[name] != AFFILIATION and vote.method not in cells[pair, ROWS[name]]:
                cells[pair, ROWS[name]].append(vote.method)
    return cells
