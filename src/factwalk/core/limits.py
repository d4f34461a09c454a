"""The sizes past which input is refused. Each is well above real use."""

DOCUMENT_CHARACTERS = 10_000_000
"""Three times War and Peace."""
ID_CHARACTERS = 1_000
METADATA_BYTES = 64 * 2**10
PIECE_BYTES = 64 * 2**20
"""Of whatever is held in memory whole: a request's body, a text file, a line of JSON Lines."""
REQUEST_DOCUMENTS = 1_000


def seconds_for(characters: int) -> float:
    """How long a worker may take over so much text before it counts as hung: some fifty times the usual."""
    return 120 + characters / 500
