"""What may be read with no key, and how much of each kind of request the gateway holds at once."""

import re
from collections.abc import Callable

from factwalk.core import limits
from factwalk.serving.lanes import Lane

PUBLIC = re.compile("/(|page/.*|docs|openapi.json|healthz|readyz)")
_RUN_STAGES = [("POST", "/extract"), ("POST", "/teach"), ("POST", "/apply"), ("POST", "/explain"), ("GET", "/explain")]


def lanes() -> Callable[[str, str], Lane]:
    """Gives a request's lane, by its method and path."""
    extraction = Lane("extraction", limits.WAITING_REQUESTS, limits.PIECE_BYTES, limits.WAITING_BYTES)
    uploads = Lane("uploads", limits.WAITING_REQUESTS, limits.JOB_BYTES, 2 * limits.JOB_BYTES)  # These go to disk.
    queries = Lane("queries", limits.WAITING_QUERIES, limits.PIECE_BYTES, limits.WAITING_BYTES)
    liveness = Lane("liveness", limits.WAITING_QUERIES, 0, 0)
    by_call = dict.fromkeys(_RUN_STAGES, extraction)
    by_call |= {("POST", "/jobs"): uploads, ("GET", "/healthz"): liveness}
    return lambda method, path: by_call.get((method, path), queries)
