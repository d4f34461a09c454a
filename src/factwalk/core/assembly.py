"""Gathers what a document's sentences state into its result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from factwalk.core.candidates import Frame
from factwalk.core.facts import Facts, Statement
from factwalk.core.ids import content_id
from factwalk.core.kinds import EntityType
from factwalk.core.parse import Mention, Parse, Sentence
from factwalk.core.result import Argument, Entity, EntityMention, Evidence, Qualifiers, Relation, Result, Span
from factwalk.core.stages import Task

Stated = tuple[Sentence, Statement]


def assemble(parse: Parse, facts: Sequence[Facts], task: Task) -> Result:
    """A document's result, from its parse and the facts of each of its sentences."""
    entities = _entities(parse, facts)
    stated = [(s, statement) for s, found in zip(parse.sentences, facts, strict=True) for statement in found.statements]
    relations = [
        (group[0][1].relation is None, _relation(key, group, parse.document, entities))
        for key, group in _group(stated, parse, task)
    ]
    asserted = [(unnamed, relation) for unnamed, relation in relations if not relation.modality]
    return Result(
        id=parse.document,
        schema_name=task.schema_name,
        entities=list(entities.values()),
        relations=[relation for unnamed, relation in asserted if not unnamed],
        open_relations=[relation for unnamed, relation in asserted if unnamed],
        unasserted=[relation for _, relation in relations if relation.modality] if task.unasserted else None,
        notices=parse.notices,
    )


def _entities(parse: Parse, facts: Sequence[Facts]) -> dict[str, Entity]:
    entities: dict[str, Entity] = {}
    readings: dict[str, Counter[EntityType]] = defaultdict(Counter)
    for sentence, found in zip(parse.sentences, facts, strict=True):
        used = {each.subject for each in found.statements} | {
            each.object for each in found.statements if not each.quoted
        }
        for index, mention in enumerate(sentence.mentions):
            if mention.entity is None or mention.kind == "literal" or (mention.kind == "term" and index not in used):
                continue
            if mention.entity not in entities:
                entities[mention.entity] = Entity(
                    id=mention.entity, name=mention.name, type=mention.type, value=mention.value
                )
            start, end = sentence.span(mention)
            kind = "nominal" if mention.kind == "term" else mention.kind
            entities[mention.entity].mentions.append(EntityMention(start=start, end=end, kind=kind))
            if index in found.types:
                readings[mention.entity][found.types[index]] += 1
    for entity, votes in readings.items():
        entities[entity].type = votes.most_common(1)[0][0]
    return entities


def _group(stated: Iterable[Stated], parse: Parse, task: Task) -> Iterable[tuple[str, list[Stated]]]:
    """The statements of each relation, under its id."""
    groups: dict[str, list[Stated]] = defaultdict(list)
    for sentence, statement in stated:
        if statement.symmetric:
            reverse = statement.model_copy(update={"subject": statement.object, "object": statement.subject})
            statement = reverse if _key(sentence, reverse, parse, task) in groups else statement
        groups[_key(sentence, statement, parse, task)].append((sentence, statement))
    return groups.items()


def _key(sentence: Sentence, statement: Statement, parse: Parse, task: Task) -> str:
    object_ = _object(sentence, statement)
    ends = sentence.mentions[statement.subject].entity, object_.entity or object_.value or object_.name
    name = statement.relation or f"open {statement.phrase.lower()}"
    return content_id("r", parse.document, task.schema_name, name, *ends, statement.frame.modality)


def _object(sentence: Sentence, statement: Statement) -> Mention:
    mention = sentence.mentions[statement.object]
    if not statement.quoted:
        return mention
    return replace(mention, entity=None, type="TEXT", name=sentence.quote(mention), value=None)


def _relation(key: str, group: list[Stated], document: str, entities: dict[str, Entity]) -> Relation:
    sentence, best = max(group, key=lambda stated: stated[1].confidence)
    by_sentence = {s.starts[0]: (s, st) for s, st in sorted(group, key=lambda stated: stated[1].confidence)}
    return Relation(
        id=key,
        subject=_argument(sentence.mentions[best.subject], entities),
        relation=best.relation or best.phrase,
        object=_argument(_object(sentence, best), entities, next((s.place for _, s in group if s.place), None)),
        confidence=best.confidence,
        qualifiers=_qualifiers([statement.frame for _, statement in group]),
        evidence=[_evidence(document, *by_sentence[start]) for start in sorted(by_sentence)],
        modality=best.frame.modality,
    )


def _qualifiers(frames: list[Frame]) -> Qualifiers:
    """What the statements add, given in text order. A fact also stated in the text's own voice has no speaker."""
    said_by = frames[0].qualifiers.said_by if all(frame.qualifiers.said_by for frame in frames) else None
    each = [frame.qualifiers for frame in _in_force(frames)]
    start, end = _period(each)
    former = any(one.former and not (start and one.until and _before(one.until, start)) for one in each)
    at = None if start or end else next((one.at for one in each if one.at), None)
    return Qualifiers(former=former or None, from_=start, until=end, at=at, said_by=said_by)


def _in_force(frames: list[Frame]) -> list[Frame]:
    """A statement's `former` is False where it says that the fact holds now.

    That overrides all that puts the fact in the past, such as an earlier post with the same employer, but for a later
    statement of its end. What began before an earlier end began another period.
    """
    now = [place for place, frame in enumerate(frames) if frame.qualifiers.former is False]
    if not now:
        return frames
    earlier, later = frames[: now[-1]], frames[now[-1] + 1 :]
    earlier = [] if any(frame.ended for frame in earlier) else [frame for frame in earlier if not _is_past(frame)]
    return [*earlier, frames[now[-1]], *(frame for frame in later if frame.ended or not _is_past(frame))]


def _is_past(frame: Frame) -> bool:
    said = frame.qualifiers
    return bool(said.former or (said.former is None and said.from_ and said.until))


def _period(each: list[Qualifiers]) -> tuple[str | None, str | None]:
    """One start and one later end make a period. Where there are more, the statement with the latest date counts."""
    starts, ends = {one.from_ for one in each if one.from_}, {one.until for one in each if one.until}
    start, end = min(starts, default=None), min(ends, default=None)
    if len(starts) <= 1 and len(ends) <= 1 and not (start and end and _before(end, start)):
        return start, end
    latest = max(each, key=lambda one: (one.until or one.from_ or "", one.until is None, one.from_ or ""))
    return latest.from_, latest.until


def _before(first: str, second: str) -> bool:
    """Whether one ISO date is surely before another: 2003 is not before 2003-05."""
    return first[: len(second)] < second[: len(first)]


def _argument(mention: Mention, entities: dict[str, Entity], place: str | None = None) -> Argument:
    known = entities[mention.entity] if mention.entity else mention
    return Argument(id=mention.entity, name=known.name, type=known.type, value=known.value or place)


def _evidence(document: str, sentence: Sentence, statement: Statement) -> Evidence:
    subject, object_ = (sentence.span(sentence.mentions[end]) for end in (statement.subject, statement.object))
    return Evidence(
        document=document,
        start=sentence.starts[0],
        end=sentence.ends[-1],
        text=sentence.text,
        subject=Span(start=subject[0], end=subject[1]),
        object=Span(start=object_[0], end=object_[1]),
        phrase=statement.phrase,
        context=statement.context,
        methods=statement.methods,
    )
