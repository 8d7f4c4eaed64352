"""What a crawl needs to know of the library. Artists are given by id."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from genretui.core.crawling import Hints, LookupResult, StoredPage
from genretui.core.errors import LibraryError
from genretui.core.pages import HTML_TYPES, TEXT_TYPES, Origin, Outcome
from genretui.core.urls import masked
from genretui.library.database import Database
from genretui.library.pages import HAS_TEXT, PAGE_KEY, split_page_key

_LINKED = "links JOIN pages ON pages.id = page_id"
_BY_USER = f"origin IN ('{Origin.GIVEN}', '{Origin.IMPORTED}')"
_MOST_TITLES = 100


@contextmanager
def crawl_lock(library_path: Path) -> Iterator[None]:
    """Two crawls of one library would make each request twice, at twice the promised pace.

    The lock is SQLite's, on an empty file, so it works on every system and ends with its process.
    """
    path = Path(f"{library_path.resolve()}-crawl")
    try:
        connection = sqlite3.connect(path, timeout=0, isolation_level=None)
    except sqlite3.Error as error:
        raise LibraryError(f"Cannot crawl, as {path.parent} cannot be written to.") from error
    with closing(connection):
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            message = f"Another crawl is running on {library_path}. Wait for it, or stop it."
            raise LibraryError(message) from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot delete an open file.
                path.unlink()


class CrawlState:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> dict[int, str]:
        """In the order of their keys."""
        return dict(self._database.rows("SELECT id, name FROM artists ORDER BY key"))

    def name_of(self, artist_id: int) -> str | None:
        name: str | None = self._database.value("SELECT name FROM artists WHERE id = ?", artist_id)
        return name

    def given_urls(self, artist_id: int, outcomes: Collection[Outcome]) -> tuple[str, ...]:
        rows = self._database.rows(
            f"""SELECT url, outcome FROM {_LINKED}
            WHERE artist_id = ? AND url IS NOT NULL AND {_BY_USER} ORDER BY id""",
            artist_id,
        )
        return tuple(url for url, outcome in rows if outcome in outcomes)

    def kept_urls(self, artist_id: int) -> tuple[str, ...]:
        sql = f"SELECT url FROM {_LINKED} WHERE artist_id = ? AND url IS NOT NULL AND {HAS_TEXT}"
        return tuple(self._database.column(f"{sql} ORDER BY id", artist_id))

    def named_sites(self) -> list[str]:
        """The user's URLs, cut off after the host."""
        return self._database.column(
            f"""SELECT DISTINCT substr(url, 1, 8 + instr(substr(url, 9) || '/', '/'))
            FROM {_LINKED} WHERE url IS NOT NULL AND {_BY_USER} AND outcome != ?""",
            Outcome.DROPPED.value,
        )

    def put_lookup(self, artist_id: int, source: str, result: LookupResult) -> None:
        """A source is known by its URL. The column is `wiki`, as format 1 had no other source."""
        sql = "REPLACE INTO lookups VALUES (?, ?, ?)"
        with self._database.transaction():
            self._database.rows(sql, artist_id, source, result.to_json())

    def lookups_of(self, artist_id: int) -> dict[str, LookupResult]:
        """What each source said of the artist's name."""
        sql = "SELECT wiki, finding FROM lookups WHERE artist_id = ?"
        rows = self._database.rows(sql, artist_id)
        return {source: LookupResult.from_json(text) for source, text in rows}

    def lookups(
        self, artist_id: int | None = None, source: str | None = None
    ) -> list[tuple[int, str, LookupResult]]:
        """With the artist's id and name, in the order of the artists' keys."""
        rows = self._database.rows(
            """SELECT id, name, finding FROM lookups JOIN artists ON id = artist_id
            WHERE (?1 IS NULL OR id = ?1) AND (?2 IS NULL OR wiki = ?2) ORDER BY key, wiki""",
            *(artist_id, source),
        )
        return [(id_, name, LookupResult.from_json(text)) for id_, name, text in rows]

    def hints(self) -> dict[int, Hints]:
        """From the audio files. An id counts only if most of the artist's files with one agree."""
        ids: defaultdict[int, Counter[str]] = defaultdict(Counter)
        albums: defaultdict[int, Counter[str]] = defaultdict(Counter)
        tracks: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for artist_id, *tags in self._database.stream(
            "SELECT artist_id, mbid, album, title FROM tracks WHERE artist_id IS NOT NULL"
        ):
            for counts, tag in zip((ids, albums, tracks), tags, strict=True):
                if tag:
                    counts[artist_id][tag] += 1
        return {
            id_: Hints(_majority(ids[id_]), _commonest(albums[id_]), _commonest(tracks[id_]))
            for id_ in {*ids, *albums, *tracks}
        }

    def has_body(self, page_key: str) -> bool:
        digest = split_page_key(page_key)[0]
        return bool(self._database.value("SELECT 1 FROM bodies WHERE digest = ?", digest))

    def is_in_a_document(self, url: str | None) -> bool:
        sql = f"SELECT 1 FROM {_LINKED} WHERE url = ? AND {HAS_TEXT}"
        return bool(self._database.value(sql, url))

    def has_pages_from(self, artist_id: int, source: str) -> bool:
        sql = f"SELECT 1 FROM {_LINKED} WHERE artist_id = ? AND source = ? AND {HAS_TEXT}"
        return bool(self._database.value(sql, artist_id, masked(source)))

    def reject_found(self, artist_id: int, reason: str) -> None:
        """Turn down the pages that crawls kept for the artist. Call inside a transaction."""
        self._database.rows(
            f"""UPDATE links SET outcome = '{Outcome.REJECTED}', reason = ?
            WHERE artist_id = ? AND outcome = '{Outcome.KEPT}' AND NOT {_BY_USER}""",
            *(reason, artist_id),
        )

    def link_state(self, artist_id: int, url: str | None) -> tuple[Origin, Outcome] | None:
        rows = self._database.rows(
            f"SELECT origin, outcome FROM {_LINKED} WHERE artist_id = ? AND url = ?", artist_id, url
        )
        return (Origin(rows[0][0]), Outcome(rows[0][1])) if rows else None

    def has_dropped(self, artist_id: int, url: str) -> bool:
        return Outcome.DROPPED in (self.link_state(artist_id, url) or ())

    def wiki_pages(self, artist_id: int | None) -> list[tuple[str, Origin, str, str]]:
        """The HTML pages whose infobox speaks of the artist or its work, for one artist or all.

        Each is the artist's name, the origin, the page key, and the URL or the imported file.
        """
        rows = self._database.rows(
            f"""SELECT name, origin, {PAGE_KEY}, coalesce(final_url, url, source)
            FROM {_LINKED} JOIN artists ON artists.id = artist_id
            WHERE {HAS_TEXT} AND doc_type IN {HTML_TYPES}
            AND ({_BY_USER} OR origin IN ('{Origin.ARTICLE}', '{Origin.RELEASE}'))
            AND {"?1 IS NULL" if artist_id is None else "artist_id = ?1"} ORDER BY page_id""",
            artist_id,
        )
        return [(name, Origin(origin), key, source) for name, origin, key, source in rows]

    def stored_pages(self, page_id: int | None = None) -> list[StoredPage]:
        """For each artist that holds or has dropped the page, or any page."""
        rows = self._database.rows(
            f"""SELECT artist_id, name, url, final_url, {PAGE_KEY}, outcome
            FROM {_LINKED} JOIN artists ON artists.id = artist_id
            WHERE outcome IN ('{Outcome.KEPT}', '{Outcome.DROPPED}')
            AND digest IS NOT NULL AND doc_type IN {TEXT_TYPES}
            AND {"?1 IS NULL" if page_id is None else "page_id = ?1"}""",
            page_id,
        )
        return [
            StoredPage(artist_id, name, url, final_url, key, dropped=outcome == Outcome.DROPPED)
            for artist_id, name, url, final_url, key, outcome in rows
        ]


def _majority(counts: Counter[str]) -> str | None:
    return next((value for value, count in counts.items() if 2 * count > counts.total()), None)


def _commonest(titles: Counter[str]) -> tuple[str, ...]:
    return tuple(sorted(titles, key=lambda title: (-titles[title], title))[:_MOST_TITLES])
