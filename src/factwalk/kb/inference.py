"""What follows from one document alone (OpenKN 6)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from factwalk.core.ids import content_id
from factwalk.core.result import Argument, Entity, Inference, Qualifiers, Relation, Result
from factwalk.gazetteer import Place
from factwalk.kb.places import Whereabouts, known, links_of
from factwalk.kb.rules import (
    ASSUMED,
    GAZETTEER,
    INVERSE,
    MOST_PAIRS,
    SCHEMAS,
    SETTING,
    UNQUALIFIED,
    WIDER_PLACE,
    Conclusion,
    Step,
    rules_for,
)
from factwalk.kb.setting import Guess, Setting
from factwalk.kb.vocabulary import Vocabulary, implied, reverse

ROUNDS = 3
PLACING = frozenset({"located_in", "country", "^contains"})


def infer(
    result: Result,
    vocabulary: Vocabulary,
    whereabouts: dict[str, Whereabouts],
    setting: Callable[[], Setting],
    least: float,
) -> None:
    """Adds the inferred relations to a result, and the places that only the gazetteer supplies."""
    if result.relations:
        reasoner = _Reasoner(result, vocabulary, whereabouts, least)
        reasoner.widen_places()
        reasoner.consult_gazetteer()
        reasoner.apply_rules()
        if reasoner.is_thorough:
            reasoner.assume(setting().guesses())
            reasoner.apply_rules()
        if vocabulary.name not in SCHEMAS["terse"]:
            result.relations += inverses(result, vocabulary)


def inverses(result: Result, vocabulary: Vocabulary) -> list[Relation]:
    """Each relation from its object, where the schema has a name for that and the result lacks it."""
    found, present = [], {(r.subject.id, r.relation, r.object.id) for r in result.relations}
    for r in (r for r in result.relations if not r.inferred or r.inferred.rule != INVERSE):
        name = vocabulary.inverse(r.relation, r.subject.type, r.object.type)
        if name and (key := (r.object.id, name, r.subject.id)) not in present:
            present.add(key)
            why = Inference(rule=INVERSE, premises=[r.id])
            found.append(_inferred(result, (r.object, r.subject), name, r.confidence, r.qualifiers, why))
            found[-1].evidence = [e.model_copy(update={"subject": e.object, "object": e.subject}) for e in r.evidence]
    return found


def _inferred(
    result: Result,
    ends: tuple[Argument, Argument],
    name: str,
    confidence: float,
    qualifiers: Qualifiers,
    why: Inference,
) -> Relation:
    subject, object_ = ends
    return Relation(
        id=content_id("r", result.id, result.schema_name, "inferred", subject.id, name, object_.id or object_.value),
        subject=subject,
        relation=name,
        object=object_,
        confidence=max(round(confidence, 4), 0.0001),
        qualifiers=qualifiers,
        evidence=[],
        inferred=why,
    )


class _Reasoner:
    def __init__(self, result: Result, vocabulary: Vocabulary, where: dict[str, Whereabouts], least: float) -> None:
        self.result, self.vocabulary, self.whereabouts, self.least = result, vocabulary, where, least
        self.stated = list(result.relations)
        self.is_thorough = vocabulary.name in SCHEMAS["thorough"]
        self.levels: dict[str | None, str] = {key: w.place.kind for key, w in where.items() if w.place}
        self.named = [entity for entity in result.entities if entity.id in where]
        self.by_place: dict[Place | None, list[Entity]] = defaultdict(list)
        for entity in sorted(self.named, key=lambda entity: entity.value is not None):
            if self.is_thorough or entity.value is None:  # "In Norway" reads better than "in Norwegian".
                self.by_place[where[entity.id].place].append(entity)
        self.keys: set[tuple[str | None, ...]] = set()
        self.steps: dict[str, dict[str | None, list[Step]]] = defaultdict(lambda: defaultdict(list))
        self.meant: set[tuple[str | None, str]] = set()
        self.between: dict[tuple[str | None, str | None], set[str]] = defaultdict(set)
        self.fresh: set[str] = set()
        for relation in self.stated:
            self._note(relation)

    def widen_places(self) -> None:
        """Born in a city, so born in its state and country, where a schema has a relation for each level."""
        for relation in self.stated:
            declared, where = self.vocabulary.relations.get(relation.relation), self._where(relation.object)
            if declared and declared.place and declared.same_as and where:
                for outer in where.within:
                    named = self.vocabulary.name_for(declared.same_as[0], relation.subject.type, "GPE", outer.kind)
                    confidence = relation.confidence * where.confidence
                    if named and confidence >= self.least:
                        why = Inference(rule=WIDER_PLACE, premises=[relation.id])
                        ends = relation.subject, _argument(self._entities(outer)[0])
                        self._add(ends, named[0].name, confidence, relation.qualifiers, why)

    def consult_gazetteer(self) -> None:
        """What contains each place that a stated fact leads to, and in a thorough schema any that the text names."""
        ends = {end.id: r for r in reversed(self.stated) for end in (r.subject, r.object)}
        objects, in_text = {relation.object.id for relation in self.stated}, set(self.by_place)
        for entity in self.named:
            where, premises = self.whereabouts[entity.id], [ends[entity.id].id] if entity.id in ends else []
            for outer in where.within if entity.value is None and (premises or self.is_thorough) else ():
                meaning = "country" if outer.kind == "country" else "located_in"
                wanted = outer in in_text or (entity.id in objects and outer.name != entity.name)
                if wanted and self.vocabulary.name_for(meaning, entity.type, "GPE"):
                    inner, container = _argument(entity), _argument(self._entities(outer)[0])
                    self._accept(
                        Conclusion(inner, meaning, container, where.confidence, UNQUALIFIED, GAZETTEER, premises)
                    )

    def assume(self, guesses: Iterable[Guess]) -> None:
        """The likeliest first. An entity gets no second country."""
        for confidence, guess in sorted(((g.confidence, g) for g in guesses), key=lambda pair: -pair[0]):
            if guess.meaning not in SETTING["single"] or (guess.entity.id, guess.meaning) not in self.meant:
                ends = _argument(guess.entity), guess.meaning, _argument(guess.place)
                self._accept(Conclusion(*ends, confidence, UNQUALIFIED, ASSUMED, []))

    def apply_rules(self) -> None:
        """Round by round, the surest conclusion first, so that each relation has its shortest and best reason."""
        for _ in range(ROUNDS):
            found = list(self._conclusions())
            self.fresh = set()
            for conclusion in sorted(found, key=lambda conclusion: -conclusion.confidence):
                self._accept(conclusion)

    def _conclusions(self) -> Iterator[Conclusion]:
        for rule in rules_for(self.vocabulary.name) if self.fresh else ():
            if rule.steps[0] in self.steps and rule.steps[-1] in self.steps:
                for steps in self._chains(rule.steps):
                    is_new = steps[0].id in self.fresh or steps[-1].id in self.fresh
                    if is_new and (conclusion := rule.conclude(steps, self.levels)):
                        yield conclusion

    def _chains(self, meanings: tuple[str, ...]) -> Iterator[tuple[Step, ...]]:
        arriving: dict[str | None, list[Step]] = defaultdict(list)
        for steps in self.steps[meanings[0]].values():
            for step in steps:
                arriving[step.target.id].append(step)
        for via, firsts in arriving.items():
            if len(meanings) == 1:
                yield from zip(firsts)
            elif via and len(firsts) * len(seconds := self.steps[meanings[1]].get(via, ())) <= MOST_PAIRS:
                yield from product(firsts, seconds)

    def _accept(self, conclusion: Conclusion) -> None:
        subject, object_ = conclusion.subject, conclusion.object
        if conclusion.confidence < self.least or self._absurd(conclusion) or self._repeats(conclusion):
            return
        level = self.levels.get(object_.id)
        if conclusion.meaning == "located_in" and level == "country" and not self.is_thorough:
            conclusion = conclusion._replace(meaning="country")
        if named := self.vocabulary.name_for(conclusion.meaning, subject.type, object_.type, level):
            why = Inference(rule=conclusion.rule, premises=conclusion.premises)
            ends = (object_, subject) if named[1] else (subject, object_)
            self._add(ends, named[0].name, conclusion.confidence, conclusion.qualifiers, why)

    def _absurd(self, conclusion: Conclusion) -> bool:
        """Whether it relates a place to itself under two names, or puts a place inside one that it contains."""
        inner, outer = self._where(conclusion.subject), self._where(conclusion.object)
        if conclusion.meaning == "contains":
            inner, outer = outer, inner
        return bool(inner and outer and inner.place and outer.place and outer.place not in inner.within)

    def _repeats(self, conclusion: Conclusion) -> bool:
        """Whether the result says as much already: a chief executive is a leader, and what is in a country is of it."""
        said = self.between.get((conclusion.subject.id, conclusion.object.id), set())
        if conclusion.meaning in PLACING and self.vocabulary.name in SCHEMAS["terse"]:
            return not said.isdisjoint(PLACING)
        return len(conclusion.premises) > 1 and conclusion.meaning in said

    def _add(
        self, ends: tuple[Argument, Argument], name: str, confidence: float, qualifiers: Qualifiers, why: Inference
    ) -> None:
        subject, object_ = ends
        key = subject.id, name, object_.id or object_.value
        is_filled = self.vocabulary.single_valued(name) and key[:2] in self.keys
        is_mirrored = (object_.id, self.vocabulary.inverse(name, subject.type, object_.type), subject.id) in self.keys
        if key not in self.keys and not is_filled and not is_mirrored and subject.id != object_.id:
            self.result.relations.append(relation := _inferred(self.result, ends, name, confidence, qualifiers, why))
            self._note(relation)

    def _note(self, relation: Relation) -> None:
        subject, object_ = relation.subject, relation.object
        self.keys |= {(subject.id, relation.relation), (subject.id, relation.relation, object_.id or object_.value)}
        if meaning := self.vocabulary.meaning(relation.relation, subject.type, object_.type):
            step = Step(subject, object_, relation.id, relation.confidence, relation.qualifiers, relation.evidence)
            self.fresh.add(relation.id)
            self.meant.add((subject.id, meaning))
            self.between[subject.id, object_.id] |= implied(meaning)
            self.between[object_.id, subject.id].update(map(reverse, implied(meaning)))
            for reading, directed in step.readings(meaning):
                self.steps[reading][directed.source.id].append(directed)

    def _where(self, end: Argument) -> Whereabouts | None:
        return self.whereabouts.get(end.id or "")

    def _entities(self, place: Place) -> list[Entity]:
        """The entities that stand for a place, names before demonyms. The gazetteer supplies one if there is none."""
        if not self.by_place[place]:
            where = known(place)
            entity = Entity(
                id=content_id("e", self.result.id, "gazetteer", *place[:3], place.country),
                name=place.name,
                type="GPE",
                value=None,
                links=links_of(place),
                place=place.kind,
                within=[outer.name for outer in where.within],
            )
            self.result.entities.append(entity)
            self.by_place[place].append(entity)
            self.whereabouts[entity.id], self.levels[entity.id] = where, place.kind
        return self.by_place[place]


def _argument(entity: Entity) -> Argument:
    return Argument(id=entity.id, name=entity.name, type=entity.type, value=entity.value)
