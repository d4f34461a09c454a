"""factwalk from Python.

from factwalk.api import Factwalk

result = Factwalk().extract("Ada Lovelace was born in London.")
"""

from factwalk.api.engine import Factwalk
from factwalk.core.document import Document
from factwalk.core.errors import FactwalkError
from factwalk.core.problem import Failure
from factwalk.core.result import Result
from factwalk.core.schema import Schema

__all__ = ["Document", "Factwalk", "FactwalkError", "Failure", "Result", "Schema"]
