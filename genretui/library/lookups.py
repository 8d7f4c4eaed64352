"""What a wiki or a search engine said of each artist's name."""

from collections.abc import Iterator

from genretui.core.crawling import LookupResult
from genretui.library.database import Database


class Lookups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, artist_id: int, source: str, finding: LookupResult) -> None:
        with self._database.transaction(revise=bool(finding.genres)):
            self._database.rows(
                "REPLACE INTO lookups VALUES (?, ?, ?)",
                *(artist_id, source, finding.to_json()),
            )

    def of(self, artist_id: int) -> dict[str, LookupResult]:
        """By wiki or search engine."""
        rows = self._database.rows(
            "SELECT wiki, finding FROM lookups WHERE artist_id = ?", artist_id
        )
        return {source: LookupResult.from_json(text) for source, text in rows}

    def all(self, artist_id: int | None = None) -> Iterator[tuple[int, str, LookupResult]]:
        """With the artist's id and name, in the order of the artists' keys."""
        for id_, name, text in self._database.rows(
            """SELECT id, name, finding FROM lookups JOIN artists ON id = artist_id
            WHERE ?1 IS NULL OR id = ?1 ORDER BY key, wiki""",
            artist_id,
        ):
            yield id_, name, LookupResult.from_json(text)
