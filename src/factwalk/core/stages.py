"""The three stages. Each takes a batch and returns a batch, and no item's answer depends on its neighbours.

After the parser the item is a sentence, so a book passes through in slices of any size.
"""

from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field

from factwalk.core.candidates import Candidates
from factwalk.core.document import Document
from factwalk.core.facts import Facts
from factwalk.core.kinds import Method
from factwalk.core.lessons import Lesson
from factwalk.core.parse import Parse, Sentence
from factwalk.core.schema import Schema


class Task(BaseModel):
    """What a caller asks of the stages."""

    model_config = ConfigDict(frozen=True)

    target: str | Schema = "dbpedia"
    """A built-in schema's name, or a custom schema."""
    method: Method = "default"
    min_confidence: float | None = None
    """None is the method's own default."""
    unasserted: bool = False
    lessons: tuple[Lesson, ...] = Field(default=(), exclude_if=lambda lessons: not lessons)
    """The weights of the schema's taught relations. The pipeline fills them in."""
    vectors: bool = Field(default=False, exclude_if=lambda wanted: not wanted)
    """For teaching: the extractor also gives each pair's pattern, and the grounder its vectors."""

    @property
    def schema_name(self) -> str:
        """The name that results are kept under."""
        return self.target if isinstance(self.target, str) else self.target.name


class Parser(Protocol):
    """Text to trees, mentions and coreference."""

    def parse(self, documents: list[Document]) -> list[Parse]:
        """One parse for each document."""


class Extractor(Protocol):
    """Trees to pairs of mentions with their context."""

    def extract(self, sentences: list[Sentence], task: Task) -> list[Candidates]:
        """The candidates of each sentence."""


class Grounder(Protocol):
    """Pairs to relations of a schema."""

    def ground(self, sentences: list[Sentence], candidates: list[Candidates], task: Task) -> list[Facts]:
        """The facts of each sentence, at the task's least confidence or above."""
