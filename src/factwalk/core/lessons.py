"""What passes between the stages and `teach`. None of it is stored, as it only holds for one model."""

from pydantic import BaseModel

from factwalk.core.arrays import Floats, Ints
from factwalk.core.parse import Mention
from factwalk.core.schema import RelationType


class Vectors(BaseModel):
    """How the encoder sees a sentence's directed pairs."""

    ends: Ints
    """(directed pairs, 2) the subject's and the object's mention."""
    pairs: Floats
    """(directed pairs, width) The first columns are the probabilities of the trained relations."""
    mentions: Floats
    """(mentions, width)"""


class Lesson(BaseModel):
    """A taught relation's place in the index: the weights of a logistic regression on `Vectors`."""

    relation: RelationType
    pair: Floats
    subject: Floats
    object: Floats
    bias: float
    vote: float
    """What a match of one of its patterns adds to the log odds."""

    @staticmethod
    def possible(subject: Mention, object_: Mention) -> bool:
        """Whether two mentions can be the ends of any fact. Terms and literals are taught only as objects."""
        return subject.kind not in ("term", "literal") and subject.entity != object_.entity

    def admits(self, subject: Mention, object_: Mention) -> bool:
        """Whether they can be the ends of this one."""
        return self.possible(subject, object_) and self.relation.takes(subject.type, object_.type)

    def log_odds(self, vectors: Vectors) -> Floats:
        """For each directed pair, before any vote."""
        subjects, objects = vectors.mentions @ self.subject, vectors.mentions @ self.object
        odds: Floats = vectors.pairs @ self.pair + subjects[vectors.ends[:, 0]] + objects[vectors.ends[:, 1]]
        return odds + self.bias
