"""Confirming and rejecting facts."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict

from factwalk.gateway.dependencies import Store
from factwalk.kb.views import Page, Verdict, VerdictKind, VerdictQuery

router = APIRouter(tags=["relations"])


class Judging(BaseModel):
    """A user's word on a fact."""

    model_config = ConfigDict(extra="forbid")

    verdict: VerdictKind


@router.put("/relations/{id}/verdict")
def judge_relation(id: str, judging: Judging, store: Store) -> Verdict:
    """Confirm a fact, or reject it. A rejected one stays out of queries and exports, whatever states it later."""
    return store.judge(id, judging.verdict)


@router.delete("/relations/{id}/verdict", status_code=204)
def withdraw_verdict(id: str, store: Store) -> None:
    """Take a confirmation or a rejection back."""
    store.withdraw(id)


@router.get("/verdicts")
def list_verdicts(query: Annotated[VerdictQuery, Query()], store: Store) -> Page[Verdict]:
    """The confirmed and the rejected facts."""
    return store.verdicts(query)
