"""A schema as the knowledge base reads it: what its relations mean, and which names a conclusion takes."""

from collections import defaultdict
from functools import cache, lru_cache

from factwalk.core.kinds import LITERAL_TYPES, EntityType
from factwalk.core.schema import RelationType, Schema, trained_types
from factwalk.core.schema_files import resolve
from factwalk.core.trained import directed, trained_relations


def reverse(meaning: str) -> str:
    """`parent` as `^parent`, and back."""
    return meaning[1:] if meaning.startswith("^") else f"^{meaning}"


@cache
def implied(meaning: str) -> frozenset[str]:
    """A trained relation with all that it implies: a father is a parent."""
    found, waiting = set(), [meaning]
    while waiting:
        found.add(current := waiting.pop())
        name, swapped = directed(current)
        waiting += {reverse(other) if swapped else other for other in trained_relations()[name].implies} - found
    return frozenset(found)


def fits(relation: RelationType, subject: EntityType, object_: EntityType) -> bool:
    """Whether a relation takes ends of these types."""
    return subject in (relation.subject or (subject,)) and object_ in (relation.object or (object_,))


@cache
def can_hold(meaning: str, subject: EntityType, object_: EntityType) -> bool:
    """Whether a trained relation takes ends of these types."""
    subjects, objects = trained_types(meaning)
    return subject in subjects and object_ in objects


class Vocabulary:
    """Look-ups in one schema. A meaning is a name from `trained.tsv`, with `^` if it is read backwards."""

    def __init__(self, schema: Schema) -> None:
        self.name = schema.name
        self.relations = {relation.name: relation for relation in schema.relations}
        self._inverses: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_meaning: dict[str, list[RelationType]] = defaultdict(list)
        for relation in schema.relations:
            if inverse := relation.name if relation.symmetric else relation.inverse:
                self._inverses[relation.name][inverse] = self._inverses[inverse][relation.name] = None
            for meaning in relation.same_as:
                self._by_meaning[meaning].append(relation)
        for meaning, relations in self._by_meaning.items():
            relations.sort(key=lambda relation: relation.same_as.index(meaning))

    def meaning(self, name: str, subject: EntityType, object_: EntityType) -> str | None:
        """What a relation means between ends of these types."""
        if relation := self.relations.get(name):
            for meaning in relation.same_as:
                if can_hold(meaning, subject, object_):
                    return meaning
        return None

    def inverse(self, name: str, subject: EntityType, object_: EntityType) -> str | None:
        """The name of the same fact read from its object."""
        if name not in self._inverses or object_ in LITERAL_TYPES:
            return None
        return next((other for other in self._inverses[name] if fits(self.relations[other], object_, subject)), None)

    def name_for(
        self, meaning: str, subject: EntityType, object_: EntityType, level: str | None = None
    ) -> tuple[RelationType, bool] | None:
        """The relation that says a meaning, and whether its ends are the other way round."""
        if can_hold(meaning, subject, object_):
            for relation in self._by_meaning.get(meaning, ()):
                if fits(relation, subject, object_) and relation.place in (None, level):
                    return relation, False
            for relation in self._by_meaning.get(reverse(meaning), ()):
                if fits(relation, object_, subject) and not relation.place:
                    return relation, True
        return None

    def time(self, name: str) -> str | None:
        """ "period", "moment", "" for a relation that never changes, or None where the schema does not say."""
        for relation in (name, *self._inverses.get(name, ())):
            if relation in self.relations and (meanings := self.relations[relation].same_as):
                return trained_relations()[directed(meanings[0])[0]].time
        return None

    def single_valued(self, name: str | None) -> bool:
        """Whether a subject has one value of the relation at a time."""
        return name in self.relations and self.relations[name].single_valued


@lru_cache(maxsize=32)
def vocabulary_of(target: str | Schema) -> Vocabulary:
    """The vocabulary of a task's schema."""
    return Vocabulary(resolve(target))
