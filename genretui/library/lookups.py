"""What a wiki or a search engine said of each artist's name."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from genretui.core.crawling import Choice, Finding
from genretui.library.database import Database


class Lookups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, artist_id: int, source: str, finding: Finding) -> None:
        with self._database.transaction(revise=False):
            self._database.rows(
                "REPLACE INTO lookups VALUES (?, ?, ?)",
                *(artist_id, source, json.dumps(asdict(finding))),
            )

    def of(self, artist_id: int) -> dict[str, Finding]:
        """By wiki or search engine."""
        rows = self._database.rows(
            "SELECT wiki, finding FROM lookups WHERE artist_id = ?", artist_id
        )
        return {source: _finding(text) for source, text in rows}

    def all(self) -> Iterator[tuple[int, str, Finding]]:
        """With the artist's id and name, in the order of the artists' keys."""
        for artist_id, name, text in self._database.rows(
            """SELECT id, name, finding FROM lookups JOIN artists ON id = artist_id
            ORDER BY key, wiki"""
        ):
            yield artist_id, name, _finding(text)


def _finding(text: str) -> Finding:
    fields = json.loads(text)
    return Finding(
        article=fields["article"],
        canonical=fields["canonical"],
        choices=tuple(Choice(**choice) for choice in fields["choices"]),
        given=tuple(fields["given"]),
        results=tuple(fields["results"]),
    )
