"""`python -m factwalk.extractor`: the extractor as a service."""

from factwalk.extractor import Extractor
from factwalk.transport.service import serve

if __name__ == "__main__":
    serve("extractor", Extractor)
