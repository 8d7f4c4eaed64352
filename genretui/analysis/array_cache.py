"""Arrays in the library's cache, without pickle."""

import json
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genretui.engine.model import Arrays
from genretui.library.cache import Cache


class ArrayCache:
    """Entries of one kind. Only the newest `room` of them are kept."""

    def __init__(self, cache: Cache, kind: str, room: int) -> None:
        self._cache, self._kind, self._room = cache, kind, room

    def get(self, key: str) -> Arrays | None:
        if (value := self._cache.get(self._kind, key)) is None:
            return None
        stream, arrays = BytesIO(value), []
        while stream.tell() < len(value):
            arrays.append(np.load(stream))
        return arrays

    def put(self, key: str, arrays: Arrays) -> None:
        stream = BytesIO()
        for array in arrays:
            np.save(stream, array, allow_pickle=False)
        self._cache.put(self._kind, key, stream.getvalue())
        self._cache.discard(self._kind, self._cache.keys(self._kind)[: -self._room])


def json_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def array_json(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())
