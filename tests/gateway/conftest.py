import pytest
from fastapi.testclient import TestClient

from factwalk.api import Factwalk
from factwalk.gateway import create_app


@pytest.fixture
def client(stages, tmp_path):
    """The gateway over the real stages and a new store."""
    with (
        Factwalk(tmp_path / "facts.db", **stages) as factwalk,
        TestClient(create_app(factwalk), base_url="http://localhost:8000") as client,
    ):
        yield client
