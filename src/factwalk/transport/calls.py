"""What each stage's one call looks like on the wire, read off its protocol."""

from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import BaseModel, TypeAdapter, create_model

from factwalk.core.stages import Extractor, Grounder, Parser

JSON = "application/json"


@dataclass(frozen=True)
class Call:
    """`POST /{method}` takes the method's arguments by name, and answers with what it returns."""

    method: str
    port: int
    arguments: type[BaseModel]
    answer: TypeAdapter[Any]


def _call(method: Any, port: int) -> Call:
    hints = get_type_hints(method)
    answer = TypeAdapter(hints.pop("return"))
    return Call(method.__name__, port, create_model(f"{method.__name__.title()}Arguments", **hints), answer)


CALLS = {
    "parser": _call(Parser.parse, 8001),
    "extractor": _call(Extractor.extract, 8002),
    "grounder": _call(Grounder.ground, 8003),
}
