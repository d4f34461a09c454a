"""A gateway's knowledge base, with the methods and the types of the local one."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel

from factwalk.api.connection import Connection
from factwalk.core.errors import NotFoundError, UnavailableError
from factwalk.core.schema import Schema
from factwalk.kb import views
from factwalk.kb.views import Page, Paging

Answer = TypeVar("Answer", bound=BaseModel)
_FIRST_PAGE, _EVERYTHING = Paging(), views.Selection()


class RemoteKnowledgeBase:
    """See `KnowledgeBase` for what each method does."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def relations(self, query: views.RelationQuery) -> Page[views.CombinedRelation]:
        """A page of combined relations."""
        return self._get(Page[views.CombinedRelation], "/relations", query)

    def relation(self, relation: str, paging: Paging = _FIRST_PAGE) -> views.RelationDetail:
        """A combined relation, with a page of its evidence."""
        return self._get(views.RelationDetail, _path("relations", relation), paging)

    def changes(self, paging: Paging = _FIRST_PAGE) -> views.Changes:
        """What has changed since a cursor."""
        return self._get(views.Changes, "/changes", paging)

    def entities(self, query: views.EntityQuery) -> Page[views.Cluster]:
        """A page of clusters."""
        return self._get(Page[views.Cluster], "/entities", query)

    def entity(self, entity: str, paging: Paging = _FIRST_PAGE) -> views.ClusterDetail:
        """A cluster, with a page of its mentions."""
        return self._get(views.ClusterDetail, _path("entities", entity), paging)

    def neighbourhood(self, entity: str, hops: int = 1, limit: int = 100) -> views.Neighbourhood:
        """The relations around an entity."""
        path, query = _path("entities", entity) + "/neighbourhood", {"hops": hops, "limit": limit}
        return views.Neighbourhood.model_validate_json(self._connection.call("GET", path, params=query))

    def documents(self, paging: Paging = _FIRST_PAGE) -> Page[views.DocumentSummary]:
        """A page of the stored documents."""
        return self._get(Page[views.DocumentSummary], "/documents", paging)

    def document(self, document: str) -> views.StoredDocument:
        """A stored document with its result in each schema."""
        return self._get(views.StoredDocument, _path("documents", document), _FIRST_PAGE)

    def delete(self, document: str) -> None:
        """Removes a document and all that rests on it."""
        self._connection.call("DELETE", _path("documents", document))

    def merge(self, entities: Sequence[str]) -> views.Judgement:
        """Makes these entities' clusters one."""
        return self._judge("/entities/merge", entities)

    def split(self, entities: Sequence[str]) -> views.Judgement:
        """Takes these entities out of their clusters."""
        return self._judge("/entities/split", entities)

    def undo(self, judgement: str) -> None:
        """Takes a merge or a split back."""
        self._connection.call("DELETE", _path("judgements", judgement))

    def judgements(self, paging: Paging = _FIRST_PAGE) -> Page[views.Judgement]:
        """A page of the merges and splits."""
        return self._get(Page[views.Judgement], "/judgements", paging)

    def put_schema(self, schema: Schema) -> None:
        """Keeps a custom schema under its name."""
        self._connection.call("PUT", _path("schemas", schema.name), content=schema.model_dump_json(exclude_unset=True))

    def schema(self, name: str) -> Schema | None:
        """The schema of that name, if there is one."""
        try:
            return self._get(Schema, _path("schemas", name), _FIRST_PAGE)
        except NotFoundError:
            return None

    def export(self, format: views.ExportFormat, selection: views.Selection = _EVERYTHING) -> Iterator[bytes]:
        """The knowledge base as a file, in chunks."""
        query = _parameters(selection) | {"format": format}
        with closing(self._connection.send("GET", "/export", stream=True, params=query)) as response:
            try:
                yield from response.iter_bytes()
            except httpx.TransportError as error:
                raise UnavailableError(f"The export broke off ({error}). Start it again.") from None

    def _get(self, answer: type[Answer], path: str, query: BaseModel) -> Answer:
        return answer.model_validate_json(self._connection.call("GET", path, params=_parameters(query)))

    def _judge(self, path: str, entities: Sequence[str]) -> views.Judgement:
        return views.Judgement.model_validate_json(self._connection.call("POST", path, json={"entities": [*entities]}))


def _path(collection: str, name: str) -> str:
    """An id stays one segment of the path, even if it is `..`."""
    return f"/{collection}/{quote(name, safe='').replace('.', '%2E')}"


def _parameters(query: BaseModel) -> dict[str, object]:
    given = query.model_dump(mode="json", exclude_defaults=True)
    return {"schema" if name == "schema_name" else name: value for name, value in given.items()}
