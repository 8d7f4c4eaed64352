"""What a crawl needs to know of the library. Artists are given by id."""

from collections.abc import Collection

from genretui.core.crawling import StoredPage
from genretui.core.pages import HTML_TYPES, TEXT_TYPES, Origin, Outcome
from genretui.library.database import Database
from genretui.library.pages import HAS_TEXT, PAGE_KEY

_LINKED = "links JOIN pages ON pages.id = page_id"
_BY_USER = f"origin IN ('{Origin.GIVEN}', '{Origin.IMPORTED}')"


class CrawlState:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> dict[int, str]:
        """In the order of their keys."""
        return dict(self._database.rows("SELECT id, name FROM artists ORDER BY key"))

    def name_of(self, artist_id: int) -> str | None:
        name: str | None = self._database.value("SELECT name FROM artists WHERE id = ?", artist_id)
        return name

    def held(self, artist_id: int) -> int:
        """Pages with text."""
        sql = f"SELECT count(*) FROM {_LINKED} WHERE artist_id = ? AND {HAS_TEXT}"
        return int(self._database.value(sql, artist_id))

    def given_urls(self, artist_id: int, outcomes: Collection[Outcome]) -> tuple[str, ...]:
        rows = self._database.rows(
            f"""SELECT url, outcome FROM {_LINKED}
            WHERE artist_id = ? AND url IS NOT NULL AND {_BY_USER} ORDER BY id""",
            artist_id,
        )
        return tuple(url for url, outcome in rows if outcome in outcomes)

    def kept_urls(self, artist_id: int) -> tuple[str, ...]:
        rows = self._database.rows(
            f"""SELECT url FROM {_LINKED}
            WHERE artist_id = ? AND url IS NOT NULL AND {HAS_TEXT} ORDER BY id""",
            artist_id,
        )
        return tuple(url for (url,) in rows)

    def named_sites(self) -> list[str]:
        """The user's URLs, cut off after the host."""
        rows = self._database.rows(
            f"""SELECT DISTINCT substr(url, 1, 8 + instr(substr(url, 9) || '/', '/'))
            FROM {_LINKED} WHERE url IS NOT NULL AND {_BY_USER} AND outcome != ?""",
            Outcome.DROPPED.value,
        )
        return [site for (site,) in rows]

    def is_users(self, url: str) -> bool:
        """Whether the user gave or imported the page, for any artist."""
        return bool(
            self._database.value(f"SELECT 1 FROM {_LINKED} WHERE url = ? AND {_BY_USER}", url)
        )

    def standing(self, artist_id: int, url: str | None) -> tuple[Origin, Outcome] | None:
        rows = self._database.rows(
            f"SELECT origin, outcome FROM {_LINKED} WHERE artist_id = ? AND url = ?", artist_id, url
        )
        return (Origin(rows[0][0]), Outcome(rows[0][1])) if rows else None

    def has_dropped(self, artist_id: int, url: str) -> bool:
        return Outcome.DROPPED in (self.standing(artist_id, url) or ())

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

    def holdings(self, page_id: int | None = None) -> list[StoredPage]:
        """Of one page, or of all."""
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
