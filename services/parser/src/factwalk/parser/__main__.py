"""`python -m factwalk.parser`: the parser as a service."""

from factwalk.parser import Parser
from factwalk.transport.service import serve

if __name__ == "__main__":
    serve("parser", Parser)
