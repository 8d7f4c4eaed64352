"""What each source said of each artist's name."""

from collections.abc import Iterator

from genretui.core.crawling import LookupResult
from genretui.library.database import Database


class Lookups:
    """A source is known by its URL, which format 1 named the column `wiki` for."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, artist_id: int, source: str, result: LookupResult) -> None:
        # Of all that a look-up holds, only stated genres bear on an analysis.
        before = self.of(artist_id).get(source, LookupResult())
        with self._database.transaction(revise=result.genres != before.genres):
            self._database.rows(
                "REPLACE INTO lookups VALUES (?, ?, ?)", artist_id, source, result.to_json()
            )

    def of(self, artist_id: int) -> dict[str, LookupResult]:
        """By source."""
        rows = self._database.rows(
            "SELECT wiki, finding FROM lookups WHERE artist_id = ?", artist_id
        )
        return {source: LookupResult.from_json(text) for source, text in rows}

    def all(
        self, artist_id: int | None = None, source: str | None = None
    ) -> Iterator[tuple[int, str, LookupResult]]:
        """With the artist's id and name, in the order of the artists' keys."""
        for id_, name, text in self._database.rows(
            """SELECT id, name, finding FROM lookups JOIN artists ON id = artist_id
            WHERE (?1 IS NULL OR id = ?1) AND (?2 IS NULL OR wiki = ?2) ORDER BY key, wiki""",
            *(artist_id, source),
        ):
            yield id_, name, LookupResult.from_json(text)
