"""Errors that a user can act on. Each has a stable code, and a message that names the cause and the remedy."""


class FactwalkError(Exception):
    """Anything that factwalk reports without a traceback."""

    code = "error"
    status = 500


class BadInputError(FactwalkError):
    """A document, file or request cannot be read."""

    code = "bad_input"
    status = 422


class BadSchemaError(BadInputError):
    """A schema is faulty, or none has that name."""

    code = "bad_schema"


class NotFoundError(FactwalkError):
    """Nothing stored has that id."""

    code = "not_found"
    status = 404


class UnavailableError(FactwalkError):
    """A stage, a model or the store cannot be reached."""

    code = "unavailable"
    status = 503


class ServiceLostError(UnavailableError):
    """A service went away in the middle of a call. What it was given may be why."""


class AbandonedError(UnavailableError):
    """Work was dropped, as nobody waits for it."""


class BusyError(FactwalkError):
    """A server holds as much waiting work as it takes."""

    code = "busy"
    status = 429

    def __init__(self, message: str, retry_after: float = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooLargeError(BadInputError):
    """Input is past one of the stated limits."""

    code = "too_large"
    status = 413


class UnsupportedFormatError(BadInputError):
    """A file or a request's body is of a kind that factwalk does not read."""

    code = "unsupported_format"
    status = 415


class StageError(FactwalkError):
    """A stage broke, hung or died over a document."""

    code = "stage_failed"
