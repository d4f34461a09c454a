"""What all rules share: the files' layout, and how the two ends of a pattern are written.

An end is `S` or `O`, for the relation's subject and object, and has one of the types that the relation allows.
`O:demonym`, `O:name` or `O:@trades` narrows it by type, kind or head word. `a|b` is either word, and `@name` is a
list in words.toml.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from factwalk.core.candidates import Vote
from factwalk.core.errors import BadSchemaError
from factwalk.core.parse import Mention
from factwalk.core.trained import trained_relations
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.words import data_file, expand, word_lists

ENDS = ("S", "O")
DEMONYM = "demonym"


class Rule(NamedTuple):
    """A pattern, and the vote that a match casts."""

    relation: str
    pattern: str
    method: str
    subject: frozenset[str]
    """The types that S may have."""
    object: frozenset[str]

    def vote(self, subject: int, object_: int) -> Vote:
        """Its vote for two mentions."""
        return Vote(subject=subject, object=object_, relation=self.relation, method=self.method)


class End(NamedTuple):
    """What a mention must be to fill S or O."""

    role: str
    types: frozenset[str]
    traits: frozenset[str]
    """It needs one of them, if any are given."""

    @property
    def needs(self) -> list[frozenset[str]]:
        """What a sentence must hold for any mention to fill it."""
        return [self.types, self.traits] if self.traits else [self.types]

    def admits(self, syntax: Syntax, mention: Mention) -> bool:
        """Whether the mention can fill it. A term is only ever an object."""
        if mention.type not in self.types or (mention.kind == "term" and self.role == "S"):
            return False
        if not self.traits:
            return not is_demonym(mention)
        word = syntax.lemmas[mention.head]
        return not self.traits.isdisjoint((DEMONYM,) if is_demonym(mention) else (mention.type, mention.kind, word))


def is_demonym(mention: Mention) -> bool:
    """Whether it is a word like "Kenyan"."""
    return mention.kind == "name" and mention.value is not None


def trained_rule(relation: str, pattern: str, method: str) -> Rule:
    """A rule for a relation in `schemas/trained.tsv`."""
    known = trained_relations()[relation]
    return Rule(relation, pattern, method, frozenset(known.subject), frozenset(known.object))


def read_rules(name: str, method: str) -> Iterator[Rule]:
    """A file's rules. Each line is a relation and a pattern; `#` begins a comment."""
    for line in data_file(name).read_text("utf-8").splitlines():
        if text := line.partition("#")[0].strip():
            relation, pattern = text.split(maxsplit=1)
            yield trained_rule(relation, pattern, method)


@cache
def choices(text: str) -> frozenset[str]:
    """The words of `a|b|@list`."""
    try:
        return expand(text.split("|"), word_lists("words"))
    except KeyError as missing:
        raise BadSchemaError(f"In {text!r}, no word list is named {missing}.") from None


def read_end(text: str, rule: Rule) -> End | None:
    """`S` or `O:traits` as an end; None for anything else."""
    role, _, traits = text.partition(":")
    if role not in ENDS:
        return None
    return End(role, rule.subject if role == "S" else rule.object, choices(traits) if traits else frozenset())
