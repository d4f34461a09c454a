"""Built-in and custom schemas."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from factwalk.api.inputs import JSON
from factwalk.core.errors import BadSchemaError, NotFoundError
from factwalk.core.schema import Schema
from factwalk.core.schema_files import BUILT_IN, parse_schema, resolve
from factwalk.gateway.dependencies import Engine, Store
from factwalk.kb.views import Page
from factwalk.teach.files import as_yaml

router = APIRouter(tags=["schemas"])
YAML = "application/yaml"


class SchemaSummary(BaseModel):
    """A schema, without its relations."""

    name: str
    description: str
    built_in: bool
    relations: int = Field(description="How many it has.")


@router.get("/schemas")
def list_schemas(store: Store) -> Page[SchemaSummary]:
    """The schemas that `/extract` knows by name."""
    items = [
        SchemaSummary(name=s.name, description=s.description, built_in=s.name in BUILT_IN, relations=len(s.relations))
        for s in (*map(resolve, BUILT_IN), *store.schemas())
    ]
    return Page(items=items, next=None)


@router.get("/schemas/{name:path}", response_model=Schema, responses={200: {"content": {YAML: {}}}})
def get_schema(name: str, factwalk: Engine, format: Literal["json", "yaml"] = "json") -> Schema | Response:
    """A schema in full, or as a file to keep."""
    try:
        schema = resolve(factwalk.target(name))
    except BadSchemaError as error:
        raise NotFoundError(str(error)) from None
    return Response(as_yaml(schema), media_type=YAML) if format == "yaml" else schema


@router.put("/schemas/{name:path}")
async def put_schema(name: str, request: Request, store: Store) -> Schema:
    """Keep a custom schema, in JSON or YAML, under a name. It takes effect at once; stored results stay as they are."""
    schema = await run_in_threadpool(_read, name, await request.body(), JSON in request.headers.get("content-type", ""))
    await run_in_threadpool(store.put_schema, schema)
    return schema


def _read(name: str, body: bytes, is_json: bool) -> Schema:
    if name in BUILT_IN:
        raise BadSchemaError(f"{name!r} is built in, and cannot be changed. Give yours another name.")
    schema = parse_schema(body, name, is_json=is_json)
    if schema.name != name:
        raise BadSchemaError(f"The address names {name!r} and the body {schema.name!r}. Make them agree.")
    return schema
