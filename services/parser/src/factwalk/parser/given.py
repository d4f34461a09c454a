"""The mentions that come with a document: the caller's own, and its posts' authors. They overrule the parser's."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from factwalk.core.document import Document
from factwalk.core.kinds import LITERAL_TYPES, EntityType
from factwalk.core.layout import Extent
from factwalk.parser.agreement import PRONOUNS
from factwalk.parser.chains import Chain
from factwalk.parser.tokens import Span, Tokens

_DETERMINERS = frozenset({"the", "this", "that", "a", "an", "his", "her", "its", "their", "our", "my"})


class _Claim(NamedTuple):
    extent: Extent
    type: EntityType | None
    entity: Hashable
    """What the mentions of one entity share, if that is known."""
    number: int | None


class Given:
    """Is asked at each step: for the names, for their chains, and for the chains with their pronouns."""

    def __init__(self, document: Document, tokens: Tokens) -> None:
        self._tokens = tokens
        self._claims = {span: claim for claim in _claims(document) if (span := self._span(claim))}

    def names(self, found: list[Span], literals: list[Span]) -> tuple[list[Span], list[Span]]:
        """The names and the literals, less those that a given name takes the place of."""
        if not self._claims:
            return found, literals
        self._adopt(found)
        own = [span for span in self._claims if span.kind == "name"]
        outer = {index: span for span in own if not span.nested for index in range(span.first, span.stop)}
        bounds = {(span.first, span.stop) for span in own}
        kept = [name for name in found if (name.first, name.stop) not in bounds and _survives(name, outer)]
        literals = [span for span in literals if _survives(span, outer)]
        return sorted([*own, *kept], key=lambda name: (name.first, -name.stop)), literals

    def regrouped(self, chains: list[Chain]) -> list[Chain]:
        """Names of one id are one chain, and those of two are two. Any other name goes with the one before it."""
        if not self._claims:
            return chains
        groups: dict[Hashable, list[Span]] = defaultdict(list)
        for chain in chains:
            entity = next(filter(None, map(self._entity, chain.names)), chain)
            for name in chain.names:
                groups[entity := self._entity(name) or entity].append(name)
                name.certainty = 1.0 if self._entity(name) else name.certainty
        chains = [Chain(names) for names in groups.values()]
        for chain in chains:
            chain.settle()
        return self._typed(chains)

    def completed(self, chains: list[Chain]) -> list[Chain]:
        """With each given pronoun and nominal in the chain of its id."""
        anaphors = [span for span in self._claims if span.kind != "name"]
        if anaphors:
            heads = {span.head for span in anaphors}
            by_entity = {self._entity(name): chain for chain in chains for name in chain.names}
            for chain in chains:
                chain.mentions = [each for each in chain.mentions if each.kind == "name" or each.head not in heads]
            for span in anaphors:
                by_entity.setdefault(self._entity(span), Chain([], span.type, span.text)).mentions.append(span)
            chains = [chain for chain in dict.fromkeys([*chains, *by_entity.values()]) if chain.mentions]
        return self._typed(chains) if self._claims else chains

    def _entity(self, span: Span) -> Hashable:
        return self._claims[span].entity if span in self._claims else None

    def _span(self, claim: _Claim) -> Span | None:
        """Whole tokens, within the sentence where it starts. A pronoun tells nothing unless it has an id."""
        tokens = self._tokens
        first, stop = tokens.covering(claim.extent.start, claim.extent.end)
        if first >= stop or claim.type in LITERAL_TYPES:
            return None
        span = tokens.span(first, min(stop, tokens.sentence(first).stop), "name", claim.type or "CONCEPT")
        span.given = claim.number
        if claim.number is not None and span.text.lower() in PRONOUNS and tokens.pos[first] == "PRON":
            span.kind = "pronoun"
        elif claim.entity and tokens.lower[first] in _DETERMINERS and tokens.text(first + 1, span.stop).islower():
            span.kind = "nominal"
        return span if span.kind == "name" or claim.entity else None

    def _adopt(self, found: list[Span]) -> None:
        """Takes from the parser's names what the caller left open, and settles overlaps among the caller's own."""
        name_at = {index: name for name in found if not name.nested for index in range(name.first, name.stop)}
        outer, bounds = None, set()
        for span in sorted(self._claims, key=lambda span: (span.first, -span.stop)):
            span.nested = outer is not None and span.first < outer.stop
            if (span.first, span.stop) in bounds or (outer and span.nested and span.stop > outer.stop):
                del self._claims[span]
                continue
            bounds.add((span.first, span.stop))
            outer, name, claim = outer if span.nested else span, name_at.get(span.head), self._claims[span]
            if name and name.value and name.text == span.text and claim.type in (None, "CONCEPT", "GPE"):
                span.type, span.value, self._claims[span] = name.type, name.value, claim._replace(type=None)
            elif name and not claim.type:
                span.type, span.odds, span.alias = name.type, name.odds, name.alias

    def _typed(self, chains: list[Chain]) -> list[Chain]:
        for chain in chains:
            types = (self._claims[span].type for span in chain.mentions if span in self._claims)
            if type_ := next(filter(None, types), None):
                chain.type, chain.odds = type_, dict.fromkeys(chain.odds, 0.0) | {type_: 1.0}
        return chains


def _claims(document: Document) -> Iterator[_Claim]:
    for index, mention in enumerate(document.mentions):
        entity = ("id", mention.id) if mention.id else ("link", mention.link) if mention.link else None
        yield _Claim(mention, mention.type, entity, index)
    for post in document.layout.posts if document.layout else ():
        if author := post.author:
            yield _Claim(author, "PERSON", ("author", document.text[author.start : author.end]), None)


def _survives(span: Span, outer: dict[int, Span]) -> bool:
    """It touches no given name, or lies within one as a place or a year may."""
    touched = {outer.get(index) for index in range(span.first, span.stop)}
    if len(touched) > 1:
        return False
    name = touched.pop()
    return name is None or ((span.nested or span.type == "DATE") and name.text != span.text)
