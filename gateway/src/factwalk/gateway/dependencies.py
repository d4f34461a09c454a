"""What routes are handed."""

from typing import Annotated

from fastapi import Depends, Query, Request

from factwalk.api import Factwalk
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import Paging


async def _factwalk(request: Request) -> Factwalk:
    factwalk: Factwalk = request.app.state.factwalk
    return factwalk


Engine = Annotated[Factwalk, Depends(_factwalk)]


async def _store(factwalk: Engine) -> KnowledgeBase:
    return factwalk.kb


Store = Annotated[KnowledgeBase, Depends(_store)]
PageWanted = Annotated[Paging, Query()]
