"""`nlp.add_pipe("factwalk")`.

spaCy imports this module whenever it makes any pipeline, our own parser's too, so it loads nothing else until asked.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

DEFAULTS = {"schema": "dbpedia", "method": "default", "min_confidence": None, "url": None}


@Language.factory("factwalk", default_config=DEFAULTS, assigns=["doc._.relations", "doc._.factwalk"])
def make_component(
    nlp: Language, name: str, schema: str | dict[str, Any], method: str, min_confidence: float | None, url: str | None
) -> Callable[[Doc], Doc]:
    """With a `url`, that gateway does the work, and stores nothing."""
    from factwalk.component.pipe import FactwalkPipe

    return FactwalkPipe({"schema": schema, "method": method, "min_confidence": min_confidence}, url)
