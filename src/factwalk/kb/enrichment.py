"""Completes one document's result, with no store: links, post-processing and inferences."""

from functools import partial

from factwalk.core.document import Document
from factwalk.core.parse import Parse
from factwalk.core.result import Result
from factwalk.core.stages import Task
from factwalk.kb.context import roles
from factwalk.kb.inference import infer
from factwalk.kb.linking import link_known_entities
from factwalk.kb.places import Whereabouts, links_of, locate
from factwalk.kb.plausibility import plausible
from factwalk.kb.rules import least_confidence
from factwalk.kb.setting import Setting
from factwalk.kb.vocabulary import vocabulary_of


def enrich(document: Document, parse: Parse, result: Result, task: Task) -> Result:
    """The result, changed in place. The paper's method is a baseline, so its relations stay as they are."""
    whereabouts, vocabulary = describe(document, parse, result), vocabulary_of(task.target)
    if task.method != "paper":
        result.relations = plausible(result.relations, vocabulary, document.date)
    entries = link_known_entities(document, result)
    if task.method != "paper":
        least = least_confidence(vocabulary.name) if task.min_confidence is None else task.min_confidence
        infer(result, vocabulary, whereabouts, partial(Setting, document.text, parse, result, entries), least)
    return result


def describe(document: Document, parse: Parse, result: Result) -> dict[str, Whereabouts]:
    """Gives each entity its roles and, if it is a place, its level, containers and links."""
    whereabouts, described = locate(result.entities, document.text), roles(parse)
    for entity in result.entities:
        if entity.id in described:
            entity.roles = described[entity.id]
        if where := whereabouts.get(entity.id):
            entity.place = where.place.kind if where.place else None
            entity.within = [outer.name for outer in where.within]
            entity.links = links_of(where.place)
    return whereabouts
