"""`python -m factwalk.grounder`: the grounder as a service."""

from factwalk.grounder import Grounder
from factwalk.transport.service import serve

if __name__ == "__main__":
    serve("grounder", Grounder)
