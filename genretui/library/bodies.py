"""Page bodies: compressed, and stored once under the hash of their bytes."""

import threading
from hashlib import sha256
from typing import NamedTuple

import zstandard

from genretui.core.errors import LibraryError
from genretui.library.database import Database

DIGEST_LENGTH = 32


class Packed(NamedTuple):
    digest: str
    zstd: bytes


class _Packer(threading.local):
    """Hashes and compresses, mostly outside the GIL. Each thread gets its own compressor."""

    def __init__(self) -> None:
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)

    def pack(self, body: bytes) -> Packed:
        return Packed(sha256(body).hexdigest()[:DIGEST_LENGTH], self._compressor.compress(body))


pack = _Packer().pack


def unpack(packed: bytes) -> bytes:
    try:
        return zstandard.decompress(packed)
    except zstandard.ZstdError as error:
        raise LibraryError(f"A stored page is damaged: {error}.") from error


class Bodies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, packed: Packed) -> str:
        """Returns the digest."""
        self._database.rows("INSERT OR IGNORE INTO bodies VALUES (?, ?)", *packed)
        return packed.digest

    def packed(self, digest: str) -> bytes | None:
        """Still compressed, so that it travels cheaply to the worker that will `unpack` it."""
        packed: bytes | None = self._database.value(
            "SELECT zstd FROM bodies WHERE digest = ?", digest
        )
        return packed

    def discard_if_unused(self, digest: str | None) -> None:
        """At the end of the transaction, when the history has said which bodies it needs."""
        sql = """DELETE FROM bodies WHERE digest = ?1
            AND NOT EXISTS (SELECT 1 FROM pages WHERE digest = ?1)
            AND NOT EXISTS (SELECT 1 FROM history_bodies WHERE digest = ?1)"""
        with self._database.transaction():
            self._database.before_commit(lambda: self._database.rows(sql, digest))
