from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from factwalk.api import Factwalk
from factwalk.gateway import create_app
from tests.api.stand_ins import stand_ins


@pytest.fixture
def client(stages, tmp_path):
    """The gateway over the real stages and a new store."""
    with (
        Factwalk(tmp_path / "facts.db", **stages) as factwalk,
        TestClient(create_app(factwalk), base_url="http://localhost:8000") as client,
    ):
        yield client


@pytest.fixture
def light_gateway(tmp_path):
    """Starts a gateway over stages that load no model, for testing what surrounds them."""
    with ExitStack() as stack:

        def start(db=tmp_path / "light.db", stages=None, workers=0, base_url="http://localhost:8000", **settings):
            factwalk = stack.enter_context(Factwalk(db, workers=workers, **stand_ins() | (stages or {})))
            return stack.enter_context(TestClient(create_app(factwalk, **settings), base_url=base_url))

        yield start
