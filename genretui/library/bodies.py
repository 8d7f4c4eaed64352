"""Page bodies: compressed, and stored once under the hash of their bytes."""

from hashlib import sha256

import zstandard

from genretui.core.errors import LibraryError
from genretui.library.database import Database


def digest_of(body: bytes) -> str:
    return sha256(body).hexdigest()[:32]


def unpack(packed: bytes) -> bytes:
    try:
        return zstandard.decompress(packed)
    except zstandard.ZstdError as error:
        raise LibraryError(f"A stored page is damaged: {error}.") from error


class Bodies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)

    def put(self, body: bytes) -> str:
        digest = digest_of(body)
        if not self._database.value("SELECT 1 FROM bodies WHERE digest = ?", digest):
            packed = self._compressor.compress(body)
            self._database.rows("INSERT INTO bodies VALUES (?, ?)", digest, packed)
        return digest

    def packed(self, digest: str) -> bytes | None:
        """Still compressed, so that it travels cheaply to the worker that will `unpack` it."""
        packed: bytes | None = self._database.value(
            "SELECT zstd FROM bodies WHERE digest = ?", digest
        )
        return packed

    def discard_if_unused(self, digest: str | None) -> None:
        self._database.rows(
            """DELETE FROM bodies
            WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM pages WHERE digest = ?1)""",
            digest,
        )
