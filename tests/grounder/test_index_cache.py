"""The cache of schemas' indexes, on a real Redis."""

import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import redis

from factwalk.api import Factwalk
from factwalk.core.schema import Schema
from factwalk.grounder import Grounder
from factwalk.grounder.learned import grounding
from factwalk.grounder.learned.cache import IndexCache
from lab.operations.processes import Server, free_port
from lab.operations.programs import program

DEALS = Schema.model_validate({"name": "deals", "relations": [{"name": "acquired"}]})
ARRAYS = {"vectors": np.float32([[0.1, -2.5]]), "recognised": np.zeros((0, 3), np.int32)}


@pytest.fixture
def server(tmp_path):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    server = Server(command, {}, tmp_path / "redis.log", port)
    server.url = f"redis://127.0.0.1:{port}"
    with redis.Redis.from_url(server.url) as server.client:

        def answers():
            with suppress(redis.ConnectionError):
                return server.client.ping()

        server.wait_until(answers)
        yield server
    server.kill()


@pytest.fixture
def replica(server, tmp_path):
    """Asks as a new replica would, checks the answer, and says whether it had to embed the schema itself."""
    (model := tmp_path / "model").mkdir()

    def ask(schema=DEALS, weights=b"first", seconds=0):
        (folder := model / f"{threading.get_ident()}").mkdir(exist_ok=True)
        (folder / "encoder.onnx").write_bytes(weights)
        embedded = []
        got = IndexCache(server.url, folder).arrays(schema, lambda: (embedded.append(time.sleep(seconds)), ARRAYS)[1])
        np.testing.assert_equal(got, ARRAYS)
        assert [array.dtype for array in got.values()] == [np.float32, np.int32]
        return bool(embedded)

    return ask


def test_replicas_that_meet_a_schema_together_embed_it_once(replica):
    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(lambda _: replica(seconds=0.3), range(4))) == 1
    assert not replica()


def test_another_content_or_another_model_is_embedded_anew(replica):
    assert replica()
    assert replica(Schema.model_validate({"name": "deals", "relations": [{"name": "sold"}]}))
    assert replica(weights=b"second")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda client, key: client.flushall(),
        lambda client, key: client.set(key, b""),
        lambda client, key: client.set(key, pickle.dumps(ARRAYS)),
        lambda client, key: client.set(key, client.get(key)[:-9]),
        lambda client, key: client.setrange(key, 220, b"junk"),
        lambda client, key: (client.delete(key), client.rpush(key, b"a list")),
    ],
)
def test_junk_is_replaced(replica, server, spoil):
    replica()
    spoil(server.client, *server.client.keys())
    assert replica()
    assert not replica()


def test_a_redis_that_is_down_or_full_changes_no_answer(replica, server):
    server.client.config_set("maxmemory", 1)
    assert replica()
    server.kill()
    assert replica()


def test_a_grounder_gives_the_same_facts_from_the_cache(factwalk, stages, server, monkeypatch):
    text, schema = "Norvik Group acquired Tidewater Mills.", Path(__file__).parents[2] / "examples" / "deals.yaml"
    expected = factwalk.extract(text, schema=schema, min_confidence=0.01)
    assert expected.relations
    monkeypatch.setenv("FACTWALK_REDIS_URL", server.url)
    for _ in range(2):
        cached = Factwalk(**stages | {"grounder": Grounder()})
        assert cached.extract(text, schema=schema, min_confidence=0.01) == expected
        monkeypatch.setattr(grounding, "embed_schema", lambda *_: pytest.fail("It was embedded again."))
