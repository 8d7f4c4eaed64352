"""Keys and shelves for the library's cache."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from io import SEEK_CUR, BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

import genretui
from genretui.library.cache import Cache

Arrays = Sequence[NDArray[Any]]


def key_of(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_key(*layers: str) -> str:
    """Changes with the code and data of these layers, so that a cache is never stale."""
    digest = sha256(f"{genretui.__version__} {sys.version_info[:2]}".encode())
    for layer in layers:
        for path in sorted((Path(genretui.__file__).parent / layer).rglob("*.*")):
            if path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()


class Shelf:
    """Read-only arrays of one kind, the widest type first. Only the newest entries are kept."""

    def __init__(self, cache: Cache, kind: str, room: int) -> None:
        self._cache, self._kind, self._room = cache, kind, room

    def get(self, key: str) -> Arrays | None:
        if (value := self._cache.get(self._kind, key)) is None:
            return None
        stream, arrays = BytesIO(value), []
        while stream.tell() < len(value):
            # Views rather than `np.load`, whose copy is a tenth of a large `neighbours` command.
            npy.read_magic(stream)
            shape, _, dtype = npy.read_array_header_1_0(stream)
            arrays.append(np.ndarray(shape, dtype, value, stream.tell()))
            stream.seek(arrays[-1].nbytes, SEEK_CUR)
        return arrays

    def put(self, key: str, arrays: Arrays) -> None:
        stream = BytesIO()
        for array in arrays:
            np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
        self._cache.put(self._kind, key, stream.getvalue())
        self._cache.discard(self._kind, self._cache.keys(self._kind)[: -self._room])

    def get_or_make(self, key: str, make: Callable[[], Arrays]) -> Arrays:
        if (arrays := self.get(key)) is None:
            arrays = make()
            self.put(key, arrays)
        return arrays


def text_array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), dtype=np.uint8)


def array_text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()
