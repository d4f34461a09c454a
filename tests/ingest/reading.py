import io
from pathlib import Path

from factwalk.core.problem import Failure
from factwalk.ingest import Directions, Origin, read_stream

SAMPLES = Path(__file__).with_name("samples")
EXAMPLES = Path(__file__).parents[2] / "examples"


def read(data, media_type=None, **directions):
    return list(read_stream(io.BytesIO(data), media_type, Origin("input", directions=Directions(**directions))))


def cause_of(items):
    (failure,) = items
    assert isinstance(failure, Failure), failure
    return failure.error.detail
