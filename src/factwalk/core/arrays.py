"""numpy arrays as pydantic fields: untouched in a process, and exact on the wire."""

import base64
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema


def _codec(dtype: type[np.generic]) -> tuple[PlainValidator, PlainSerializer, WithJsonSchema]:
    def read(value: Any) -> NDArray[Any]:
        if isinstance(value, dict):
            return np.frombuffer(base64.b64decode(value.get("data", "")), dtype).reshape(value.get("shape", ()))
        return np.asarray(value, dtype)

    def write(array: NDArray[Any]) -> dict[str, Any]:
        return {"shape": array.shape, "data": base64.b64encode(array.tobytes()).decode()}

    return PlainValidator(read), PlainSerializer(write, when_used="json"), WithJsonSchema({"type": "object"})


_FLOATS, _INTS, _CODES, _FLAGS = map(_codec, (np.float32, np.int32, np.int8, np.bool_))

Floats = Annotated[NDArray[np.float32], _FLOATS[0], _FLOATS[1], _FLOATS[2]]
Ints = Annotated[NDArray[np.int32], _INTS[0], _INTS[1], _INTS[2]]
Codes = Annotated[NDArray[np.int8], _CODES[0], _CODES[1], _CODES[2]]
Flags = Annotated[NDArray[np.bool_], _FLAGS[0], _FLAGS[1], _FLAGS[2]]
