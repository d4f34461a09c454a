"""Every test of the store runs on both databases."""

import pytest

from factwalk.kb.store import KnowledgeBase
from tests.kb.stores import empty
from tests.postgres import postgres, postgres_url  # noqa: F401


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_location(request, tmp_path_factory):
    """Gives the place for a new store each time that it is called."""
    if request.param == "sqlite":
        return lambda: str(tmp_path_factory.mktemp("kb") / "kb.db")
    return request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="session")
def two_stores(new_location):
    with KnowledgeBase(new_location()) as first, KnowledgeBase(new_location()) as second:
        yield first, second


@pytest.fixture
def kb(two_stores):
    return empty(two_stores[0])
