"""factwalk from Python.

from factwalk.api import Factwalk

result = Factwalk().extract("Ada Lovelace was born in London.")
"""

from factwalk.api.engine import Factwalk
from factwalk.api.inputs import read
from factwalk.api.reader import Reader
from factwalk.api.remote import RemoteFactwalk
from factwalk.api.views import to_frame, to_graph
from factwalk.core.document import Document, GivenMention
from factwalk.core.errors import FactwalkError
from factwalk.core.problem import Failure
from factwalk.core.result import Entity, Evidence, Relation, Result
from factwalk.core.schema import Schema
from factwalk.kb.views import CombinedRelation, EntityQuery, Paging, RelationQuery, Selection

__all__ = [
    "CombinedRelation",
    "Document",
    "Entity",
    "EntityQuery",
    "Evidence",
    "Factwalk",
    "FactwalkError",
    "Failure",
    "GivenMention",
    "Paging",
    "Reader",
    "Relation",
    "RelationQuery",
    "RemoteFactwalk",
    "Result",
    "Schema",
    "Selection",
    "read",
    "to_frame",
    "to_graph",
]
