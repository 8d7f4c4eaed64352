"""Derived data. Any entry may be missing, so a damaged or unwritable one is no error."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from zlib import crc32

from genretui.core.errors import LibraryError
from genretui.library.database import Database


class Cache:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keys(self, kind: str) -> list[str]:
        """Oldest first."""
        return self._column("SELECT key FROM cache WHERE kind = ? ORDER BY rowid", kind)

    def get(self, kind: str, key: str) -> bytes | None:
        with suppress(LibraryError):
            for rowid, checksum in self._database.rows(
                "SELECT rowid, checksum FROM cache WHERE kind = ? AND key = ?", kind, key
            ):
                if crc32(value := self._database.blob("cache", "value", rowid)) == checksum:
                    return value
        return None

    def put(self, kind: str, key: str, value: bytes) -> None:
        self.put_many(kind, {key: value})

    def put_many(self, kind: str, values: Mapping[str, bytes]) -> None:
        self._write(
            "REPLACE INTO cache VALUES (?, ?, ?, ?)",
            [(kind, key, crc32(value), value) for key, value in values.items()],
        )

    def discard(self, kind: str, keys: Iterable[str]) -> None:
        self._write("DELETE FROM cache WHERE kind = ? AND key = ?", [(kind, key) for key in keys])

    def kinds(self, prefix: str) -> list[str]:
        """The kinds that start so, the least recently written first."""
        sql = "SELECT kind FROM cache WHERE kind GLOB ? GROUP BY kind ORDER BY max(rowid)"
        return self._column(sql, f"{prefix}*")

    def discard_kinds(self, kinds: Iterable[str]) -> None:
        self._write("DELETE FROM cache WHERE kind = ?", [(kind,) for kind in kinds])

    def _column(self, sql: str, parameter: str) -> list[str]:
        with suppress(LibraryError):
            return self._database.column(sql, parameter)
        return []

    def _write(self, sql: str, rows: list[tuple[object, ...]]) -> None:
        if not rows:
            return
        with (
            suppress(LibraryError, OverflowError),  # SQLite takes no value over 2 GiB.
            self._database.short_timeout(),
            self._database.transaction(revise=False) as connection,
        ):
            connection.executemany(sql, rows)
