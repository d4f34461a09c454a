"""Keeps what the encoder made of a schema in Redis, so that all replicas together embed it once."""

import hashlib
import io
import logging
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from factwalk.core.errors import BadInputError
from factwalk.core.schema import Schema

KEEP_SECONDS = 30 * 24 * 3600
TURN_SECONDS = 30
"""How long a replica waits for another that is embedding the same schema."""
_SEAL = hashlib.sha256().digest_size

Arrays = dict[str, NDArray[Any]]


class IndexCache:
    """Redis only ever saves time: when it is down, empty or holds junk, the schema is embedded here."""

    def __init__(self, url: str, model: Path) -> None:
        try:
            self._redis = Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1))
        except ValueError:
            raise BadInputError("FACTWALK_REDIS_URL is faulty. Write it as redis://:password@host:6379.") from None
        self._version = _version(model)

    def arrays(self, schema: Schema, embed: Callable[[], Arrays]) -> Arrays:
        """What `embed` gives for this schema, from Redis if it is there."""
        key = f"factwalk:index:{self._version}:{hashlib.sha256(schema.model_dump_json().encode()).hexdigest()}"
        try:
            return self._read(key) or self._fill(key, embed)
        except RedisError as error:
            logging.getLogger("factwalk").warning("Redis cannot be used (%s).", type(error).__name__)
            return embed()

    def _fill(self, key: str, embed: Callable[[], Arrays]) -> Arrays:
        turn = self._redis.lock(f"{key}:turn", timeout=TURN_SECONDS, blocking_timeout=TURN_SECONDS)
        turn.acquire()
        try:
            if arrays := self._read(key):
                return arrays
            arrays = embed()
            with suppress(RedisError):
                self._redis.set(key, _sealed(key, arrays), ex=KEEP_SECONDS)
            return arrays
        finally:
            with suppress(RedisError):
                turn.release()

    def _read(self, key: str) -> Arrays | None:
        value: Any = self._redis.mget([key])[0]  # Unlike GET, this takes a value of another type for none.
        if not value or value[:_SEAL] != _seal(key, value[_SEAL:]):
            return None
        try:
            with np.load(io.BytesIO(value[_SEAL:]), allow_pickle=False) as stored:
                return dict(stored)
        except ValueError:
            return None


def _sealed(key: str, arrays: Arrays) -> bytes:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return _seal(key, file.getvalue()) + file.getvalue()


def _seal(key: str, content: bytes) -> bytes:
    """Tells a whole value from a damaged one, and from one that belongs under another key."""
    return hashlib.sha256(key.encode() + content).digest()


def _version(model: Path) -> str:
    """A hash of all that the arrays depend on: the model, the code that runs it and the list of trained relations."""
    trained = files("factwalk.core") / "schemas" / "trained.tsv"
    digest = hashlib.sha256()
    for path in (*sorted(model.iterdir()), *sorted(Path(__file__).parent.iterdir()), trained):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:24]
