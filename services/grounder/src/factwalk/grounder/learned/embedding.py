"""All that the encoder makes of a schema, as plain arrays that a cache can hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwalk.core.batching import chunks
from factwalk.core.schema import RelationType, Schema
from factwalk.core.schema_files import BUILT_IN
from factwalk.grounder.learned.encoder import Encoder, Outputs, Reals
from factwalk.grounder.learned.features import Gloss
from factwalk.grounder.learned.glosses import example_gloss, name_gloss
from factwalk.grounder.learned.rows import RELATED, RELATIONS, ROWS, implied
from factwalk.grounder.learned.synonyms import plain, synonyms

MOST_ALIASES, _AT_ONCE = 4, 200
KNOWN_NAME = 4.0
"""What it adds to the odds of meaning a trained relation, to bear one of its usual names."""


def described(schema: Schema) -> list[RelationType]:
    """The relations that the schema maps to no trained one."""
    return [relation for relation in schema.relations if relation.offered and not relation.same_as]


def wording_of(relation: RelationType, schema: Schema) -> str:
    """A relation's name in words. In a built-in schema that is its first alias, since `wdt:P569` says nothing."""
    return relation.aliases[0] if schema.name in BUILT_IN and relation.aliases else relation.name


def embed_schema(schema: Schema, encoder: Encoder) -> dict[str, NDArray[Any]]:
    """A unit vector for each described relation, and the trained relations that some of them turn out to mean.

    A row of `recognised` holds a described relation's number, a trained relation's, and 1 if one reverses the other.
    """
    embedded = []
    for some in chunks(((relation, _glosses(relation, schema)) for relation in described(schema)), _AT_ONCE):
        read = iter(encoder.read_glosses([gloss for _, glosses in some for gloss in glosses]))
        embedded += [_embed(relation, schema, [next(read) for _ in glosses]) for relation, glosses in some]
    recognised = [(number, *meant) for number, (_, found) in enumerate(embedded) for meant in found]
    return {
        "vectors": np.array([vector for vector, _ in embedded], np.float32),
        "recognised": np.array(recognised, np.int32).reshape(-1, 3),
    }


def _glosses(relation: RelationType, schema: Schema) -> list[Gloss]:
    """Its name with its description, then each of its names, and last its examples."""
    name = wording_of(relation, schema)
    names = dict.fromkeys((name, *relation.aliases[:MOST_ALIASES]))
    return [name_gloss(name, relation.description), *map(name_gloss, names), *map(example_gloss, relation.examples)]


def _embed(relation: RelationType, schema: Schema, read: list[Outputs]) -> tuple[Reals, list[tuple[int, bool]]]:
    """A built-in schema has already said which of its relations are trained ones."""
    total: Reals = np.sum([outputs.meanings[0] for outputs in read], 0)
    examples = [outputs.logits for outputs in read[len(read) - len(relation.examples) :]]
    meant = [] if schema.name in BUILT_IN else _recognise(relation.name, read[0].logits, examples)
    return total / np.linalg.norm(total), meant


def _recognise(name: str, said: Reals, examples: list[Reals]) -> list[tuple[int, bool]]:
    """The trained relations that a custom one means. Examples may be narrower or wider, so they only show the way."""
    odds = said[:, :RELATED].copy()
    for trained, reverse in synonyms().get(plain(name), ()):
        odds[int(reverse), ROWS[trained]] += KNOWN_NAME
    ways = np.sum(examples, 0) if examples else odds
    return [
        (row, bool(ways[1, row] > ways[0, row]) and (RELATIONS[row].name, True) not in implied(RELATIONS[row].name))
        for row in (odds.max(0) > 1).nonzero()[0].tolist()
    ]
