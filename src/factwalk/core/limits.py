"""The sizes past which input is refused. Each is well above real use."""

DOCUMENT_CHARACTERS = 10_000_000
"""Three times War and Peace."""
ID_CHARACTERS = 1_000
METADATA_BYTES = 64 * 2**10
PIECE_BYTES = 64 * 2**20
"""Of whatever is held in memory whole: a request's body, a text file, a line of JSON Lines."""
REQUEST_DOCUMENTS = 1_000
MARKS = 200_000
"""Of one document: the caller's mentions, or its tags and other pieces of markup."""
SWELLING = 100
"""How many times its own size a gzip file may unpack to, once that is past PIECE_BYTES. Prose gives three or four."""
READING_SECONDS = 120
READING_BYTES = 2 * 2**30
"""The time and the memory that taking the text out of one PDF, Word or HTML file may cost."""
NESTING = 100
"""Levels of lists and objects in a document's metadata."""

JOB_BYTES = 8 * 2**30
JOB_DOCUMENTS = 5_000_000
"""Of one job. While all jobs together have so many waiting, no new one is taken."""
WAITING_JOBS = 10_000
WAITING_REQUESTS = 64
"""To extract, or to upload a job: those under way and those that wait their turn."""
WAITING_QUERIES = 256
WAITING_BYTES = 256 * 2**20
"""Of the bodies that such requests hold in memory together."""
KEY_RATE = 200.0
"""Requests a second."""
BODY_SILENCE_SECONDS = 30
DRAIN_SECONDS = 60
"""How long a server that is told to stop goes on with the requests under way."""


def seconds_for(characters: int) -> float:
    """How long a worker may take over so much text before it counts as hung: some fifty times the usual."""
    return 120 + characters / 500
