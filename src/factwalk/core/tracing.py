"""Ties a result back to what came with its document: a file's pages and text, and the caller's own ids."""

from factwalk.core.document import Document, GivenMention
from factwalk.core.layout import Layout
from factwalk.core.parse import Parse
from factwalk.core.result import Result


def trace(document: Document, parse: Parse, result: Result) -> Result:
    """The result, changed in place."""
    if document.layout:
        _place(result, document.text, document.layout)
    if document.mentions:
        _identify(result, parse, document.mentions)
    return result


def _place(result: Result, text: str, layout: Layout) -> None:
    result.text = text if layout.extracted else None
    result.notices = [*layout.notices, *result.notices]
    for _, relation in result.facts():
        for evidence in relation.evidence:
            evidence.page = layout.page_at(evidence.start)


def _identify(result: Result, parse: Parse, given: list[GivenMention]) -> None:
    entities = {entity.id: entity for entity in result.entities}
    for mention in (mention for sentence in parse.sentences for mention in sentence.mentions):
        if mention.given is not None and mention.entity in entities:
            entity, own = entities[mention.entity], given[mention.given]
            entity.external_id = entity.external_id or own.id
            if own.link:  # The first link decides an entity's cluster. Ours may be of a namesake, so they give way.
                entity.links = entity.links if own.link in entity.links else [own.link]
    for _, relation in result.facts():
        for end in (relation.subject, relation.object):
            if end.id in entities:
                end.external_id = entities[end.id].external_id
