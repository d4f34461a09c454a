"""Errors as data: RFC 9457 problem documents, and the documents of a batch that failed."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, Protocol, Self

from pydantic import BaseModel, Field

from factwalk.core.errors import FactwalkError

MEDIA_TYPE = "application/problem+json"
FAULTS_SHOWN = 5


class Problem(BaseModel):
    """What went wrong, and what to do about it."""

    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="The cause and the remedy, for people.")

    @classmethod
    def stated(cls, status: int, code: str, detail: str) -> Self:
        """A problem titled by its status. The detail may quote input that is not valid Unicode."""
        detail = detail.encode(errors="backslashreplace").decode()
        return cls(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)

    @classmethod
    def of(cls, error: FactwalkError) -> Self:
        """The problem that reports an error."""
        return cls.stated(error.status, error.code, str(error))

    def exception(self) -> FactwalkError:
        """The error that was reported, to raise again on this side of a process or a network."""
        kinds = [FactwalkError]
        for kind in kinds:
            if kind.code == self.code:
                return kind(self.detail)
            kinds.extend(kind.__subclasses__())
        error = FactwalkError(self.detail)  # Its class is in a module that only the other side has loaded.
        error.code, error.status = self.code, self.status
        return error


class Failure(BaseModel):
    """Stands in a batch's results for a document that could not be done."""

    id: str | None = Field(description="The document's id, if it could be read.")
    error: Problem

    @classmethod
    def of(cls, error: FactwalkError, place: str, document: str | None = None) -> Self:
        """A failure whose message starts with where it happened."""
        return cls(id=document, error=Problem.stated(error.status, error.code, f"{place}: {error}"))


class _Invalid(Protocol):
    def errors(self) -> Sequence[Any]: ...


def faults_of(error: _Invalid) -> str:
    """The first few faulty fields of a validation error, each with its fault, and without their values."""
    faults = error.errors()[:FAULTS_SHOWN]
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ") for fault in faults)
