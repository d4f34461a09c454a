"""What each stage's one call looks like on the wire, read off its protocol."""

from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import BaseModel, TypeAdapter, create_model

from factwalk.core.stages import Extractor, Grounder, Parser

JSON = "application/json"
KEY_VARIABLE = "FACTWALK_SERVICE_KEY"
SILENCE_SECONDS = 10
"""A service that is at work on a call sends a space five times in this long. One that sends none has stopped."""


@dataclass(frozen=True)
class Call:
    """`POST /{method}` takes the method's arguments by name, and answers with what it returns."""

    method: str
    port: int
    bytes_per_character: int
    """About how much of a call's body stands for one character of text."""
    arguments: type[BaseModel]
    answer: TypeAdapter[Any]


def _call(method: Any, port: int, bytes_per_character: int) -> Call:
    hints = get_type_hints(method)
    answer = TypeAdapter(hints.pop("return"))
    arguments = create_model(f"{method.__name__.title()}Arguments", **hints)
    return Call(method.__name__, port, bytes_per_character, arguments, answer)


CALLS = {
    "parser": _call(Parser.parse, 8001, 1),
    "extractor": _call(Extractor.extract, 8002, 20),
    "grounder": _call(Grounder.ground, 8003, 40),
}
