"""What FastAPI cannot work out for the OpenAPI document: the bodies that routes read themselves, and examples."""

from importlib.resources import files
from typing import Any

import yaml
from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from factwalk.gateway.admission import PUBLIC
from factwalk.gateway.submissions import Batch, OneDocument

_REFERENCE = "#/components/schemas/{model}"


def complete_openapi(app: FastAPI, has_keys: bool) -> None:
    """Lays `openapi.yaml` over the generated document, when that is first asked for."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        if app.openapi_schema is None:
            document = generate()
            bodies = models_json_schema([(OneDocument, "validation"), (Batch, "validation")], ref_template=_REFERENCE)
            document["components"]["schemas"] = bodies[1]["$defs"] | document["components"]["schemas"]
            _overlay(document, yaml.safe_load(files("factwalk.gateway").joinpath("openapi.yaml").read_bytes()))
            _mark_public(document, has_keys)
        return generate()

    app.openapi = openapi  # type: ignore[method-assign]


def _mark_public(document: dict[str, Any], has_keys: bool) -> None:
    if has_keys:
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
        for path in filter(PUBLIC.fullmatch, document["paths"]):
            document["paths"][path]["get"]["security"] = []


def _overlay(under: dict[str, Any], over: dict[str, Any]) -> None:
    for key, value in over.items():
        if isinstance(value, dict) and isinstance(under.get(key), dict):
            _overlay(under[key], value)
        else:
            under[key] = value
