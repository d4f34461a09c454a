"""What follows from one document alone (OpenKN 6)."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from factwalk.core.ids import content_id
from factwalk.core.result import Argument, Entity, Evidence, Inference, Qualifiers, Relation, Result
from factwalk.gazetteer import Place
from factwalk.kb.places import Whereabouts, known, links_of
from factwalk.kb.reference import Entry
from factwalk.kb.rules import COUNTRY_OF, MOST_PAIRS, RULES, UNQUALIFIED, Conclusion, Step
from factwalk.kb.setting import country_of, likely_in, setting_of
from factwalk.kb.vocabulary import Vocabulary

ROUNDS = 3
INVERSE, GAZETTEER, WIDER_PLACE, SETTING = "inverse", "gazetteer", "city-state-country", "setting"


def infer(
    result: Result, vocabulary: Vocabulary, whereabouts: dict[str, Whereabouts], entries: dict[str, Entry], least: float
) -> None:
    """Adds the inferred relations to a result, and the places that only the gazetteer supplies."""
    if result.relations:
        reasoner = _Reasoner(result, vocabulary, whereabouts, least)
        reasoner.widen_places()
        reasoner.consult_gazetteer()
        reasoner.apply_rules()
        reasoner.consult_descriptions(entries)
        reasoner.assume_setting()
        reasoner.apply_rules()
        reasoner.invert()


class _Reasoner:
    def __init__(self, result: Result, vocabulary: Vocabulary, where: dict[str, Whereabouts], least: float) -> None:
        self.result, self.vocabulary, self.whereabouts, self.least = result, vocabulary, where, least
        self.stated = list(result.relations)
        self.setting = setting_of(result.entities, where)
        self.levels: dict[str | None, list[str]] = {
            key: [w.place.kind] + ["setting"] * (w.place in self.setting[-1:]) for key, w in where.items() if w.place
        }
        self.named = [entity for entity in result.entities if entity.id in where]
        self.by_place: dict[Place | None, list[Entity]] = defaultdict(list)
        for entity in sorted(self.named, key=lambda entity: entity.value is not None):
            self.by_place[where[entity.id].place].append(entity)
        self.keys: set[tuple[str | None, ...]] = set()
        self.steps: dict[str, dict[str | None, list[Step]]] = defaultdict(lambda: defaultdict(list))
        self.meant: set[tuple[str | None, str]] = set()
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
        """What contains each place: if the text names both, or if a stated fact leads to the place."""
        objects = {relation.object.id for relation in self.stated}
        in_text = set(self.by_place)
        for entity in self.named:
            where = self.whereabouts[entity.id]
            for outer in where.within if entity.value is None else ():
                meaning = "country" if outer.kind == "country" else "located_in"
                wanted = outer in in_text or (entity.id in objects and outer.name != entity.name)
                if wanted and self.vocabulary.name_for(meaning, entity.type, "GPE"):
                    inner, container = _argument(entity), _argument(self._entities(outer)[0])
                    self._accept(Conclusion(inner, meaning, container, where.confidence, UNQUALIFIED, GAZETTEER, []))

    def consult_descriptions(self, entries: dict[str, Entry]) -> None:
        """The country that an entity's name or description gives, if the text names it and has given no other."""
        named = {p.name: each[0] for p, each in self.by_place.items() if each and p and p.kind == "country"}
        for entity in self.result.entities if named else ():
            hint = None if entity.id in self.whereabouts else country_of(entity, entries.get(entity.id))
            if hint and hint[0] in named and named[hint[0]].mentions:
                meaning, confidence = COUNTRY_OF["relation"][entity.type], COUNTRY_OF["confidence"][hint[1]]
                if (entity.id, meaning) not in self.meant:
                    ends = _argument(entity), meaning, _argument(named[hint[0]])
                    self._accept(Conclusion(*ends, confidence, UNQUALIFIED, f"country-in-{hint[1]}", []))

    def assume_setting(self) -> None:
        """What the text, the gazetteer and the rules leave unplaced is likely to be where the document is set."""
        for place in self.setting:
            meaning = "country" if place.kind == "country" else "located_in"
            outer = next((entity for entity in self.by_place.get(place, ()) if entity.mentions), None)
            placed = {*self.whereabouts, *self.steps.get("country", ()), *self.steps.get(meaning, ())}
            for entity, confidence in likely_in(place, self.result.entities, placed) if outer else ():
                ends = _argument(entity), meaning, _argument(self._entities(place)[0])
                self._accept(Conclusion(*ends, confidence, UNQUALIFIED, SETTING, []))

    def apply_rules(self) -> None:
        """Round by round, the surest conclusion first, so that each relation has its shortest and best reason."""
        for _ in range(ROUNDS):
            found = list(self._conclusions())
            self.fresh = set()
            for conclusion in sorted(found, key=lambda conclusion: -conclusion.confidence):
                self._accept(conclusion)

    def invert(self) -> None:
        """Each relation from its object, where the schema has a name for that."""
        for relation in list(self.result.relations):
            if name := self.vocabulary.inverse(relation.relation, relation.subject.type, relation.object.type):
                why = Inference(rule=INVERSE, premises=[relation.id])
                swapped = [e.model_copy(update={"subject": e.object, "object": e.subject}) for e in relation.evidence]
                ends = relation.object, relation.subject
                self._add(ends, name, relation.confidence, relation.qualifiers, why, swapped)

    def _conclusions(self) -> Iterator[Conclusion]:
        for rule in RULES if self.fresh else ():
            if all(meaning in self.steps for meaning in rule.steps):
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
        level = next(iter(self.levels.get(object_.id, ())), None)
        named = self.vocabulary.name_for(conclusion.meaning, subject.type, object_.type, level)
        if named and conclusion.confidence >= self.least and not self._absurd(conclusion):
            why = Inference(rule=conclusion.rule, premises=conclusion.premises)
            ends = (object_, subject) if named[1] else (subject, object_)
            self._add(ends, named[0].name, conclusion.confidence, conclusion.qualifiers, why)

    def _absurd(self, conclusion: Conclusion) -> bool:
        """Whether it relates a place to itself under two names, or puts a place inside one that it contains."""
        inner, outer = self._where(conclusion.subject), self._where(conclusion.object)
        if conclusion.meaning == "contains":
            inner, outer = outer, inner
        return bool(inner and outer and inner.place and outer.place and outer.place not in inner.within)

    def _add(
        self,
        ends: tuple[Argument, Argument],
        name: str,
        confidence: float,
        qualifiers: Qualifiers,
        why: Inference,
        evidence: list[Evidence] | None = None,
    ) -> None:
        subject, object_ = ends
        key = subject.id, name, object_.id or object_.value
        is_filled = why.rule != INVERSE and self.vocabulary.single_valued(name) and key[:2] in self.keys
        if key not in self.keys and not is_filled and subject.id != object_.id:
            relation = Relation(
                id=content_id("r", self.result.id, self.result.schema_name, "inferred", *key),
                subject=subject,
                relation=name,
                object=object_,
                confidence=max(round(confidence, 4), 0.0001),
                qualifiers=qualifiers,
                evidence=evidence or [],
                inferred=why,
            )
            self.result.relations.append(relation)
            self._note(relation)

    def _note(self, relation: Relation) -> None:
        subject, object_ = relation.subject, relation.object
        self.keys |= {(subject.id, relation.relation), (subject.id, relation.relation, object_.id or object_.value)}
        if meaning := self.vocabulary.meaning(relation.relation, subject.type, object_.type):
            step = Step(subject, object_, relation.id, relation.confidence, relation.qualifiers, relation.evidence)
            self.fresh.add(relation.id)
            self.meant.add((subject.id, meaning))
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
            self.whereabouts[entity.id], self.levels[entity.id] = where, [place.kind]
        return self.by_place[place]


def _argument(entity: Entity) -> Argument:
    return Argument(id=entity.id, name=entity.name, type=entity.type, value=entity.value)
