"""Pages, and the links that tie them to artists. Artists are given by id."""

from genretui.core.errors import InputError, NotFoundError
from genretui.core.pages import TEXT_TYPES, Origin, Outcome, Page, PageLink
from genretui.core.urls import checked_url
from genretui.library.bodies import Bodies, unpack
from genretui.library.database import Database

HAS_TEXT = f"outcome = '{Outcome.KEPT}' AND digest IS NOT NULL AND doc_type IN {TEXT_TYPES}"
"""Over links joined to pages: the pages that make an artist's document."""

PAGE_KEY = "digest || content_type"
"""Decides a page's text. The digest has a fixed length."""
_DIGEST_LENGTH = 32


def split_page_key(key: str) -> tuple[str, str]:
    """The body's digest, and the Content-Type."""
    return key[:_DIGEST_LENGTH], key[_DIGEST_LENGTH:]


class Pages:
    def __init__(self, database: Database, bodies: Bodies) -> None:
        self._database = database
        self._bodies = bodies

    def links(self, artist_id: int) -> list[PageLink]:
        """Every page tried or waiting, oldest first."""
        rows = self._database.rows(
            """SELECT id, url, final_url, status, nullif(doc_type, ''),
                origin, outcome, reason, source
            FROM links JOIN pages ON id = page_id WHERE artist_id = ? ORDER BY id""",
            artist_id,
        )
        return [
            PageLink(id_, url, final, status, type_, Origin(origin), Outcome(outcome), why, source)
            for id_, url, final, status, type_, origin, outcome, why, source in rows
        ]

    def get(self, page_id: int) -> Page:
        rows = self._database.rows(
            """SELECT url, zstd, content_type, final_url, status, fetched_at, etag, last_modified
            FROM pages LEFT JOIN bodies USING (digest) WHERE id = ?""",
            page_id,
        )
        if not rows:
            raise NotFoundError("That page is no longer in the library.")
        url, packed, *details = rows[0]
        return Page(url, None if packed is None else unpack(packed), *details)

    def find(self, url: str) -> int | None:
        found: int | None = self._database.value("SELECT id FROM pages WHERE url = ?", url)
        return found

    def store(self, page: Page) -> int:
        """Add or update a page, and return its id. A page without a body never erases one."""
        with self._database.transaction():
            digest = None if page.body is None else self._bodies.put(page.body)
            details = (
                *(digest, page.content_type, page.doc_type, page.final_url),
                *(page.status, page.fetched_at, page.etag, page.last_modified),
            )
            if page.url is None:
                known = self._database.rows(
                    "SELECT id, digest FROM pages WHERE digest = ? AND +url IS NULL", digest
                )
            else:
                known = self._database.rows("SELECT id, digest FROM pages WHERE url = ?", page.url)
            if not known:
                new_id: int = self._database.value(
                    "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    page.url,
                    *details,
                )
                return new_id
            page_id: int = known[0][0]
            if digest is not None or known[0][1] is None:
                self._update(page_id, details)
                self._bodies.discard_if_unused(known[0][1])
            return page_id

    def link(
        self,
        artist_id: int,
        page_id: int,
        origin: Origin,
        outcome: Outcome,
        reason: str = "",
        source: str = "",
    ) -> None:
        """Tie a page to an artist, or update the tie. A dropped page stays dropped."""
        with self._database.transaction():
            self._database.rows(
                f"""INSERT INTO links VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET (origin, outcome, reason, source) = (?3, ?4, ?5, ?6)
                WHERE outcome != '{Outcome.DROPPED}'
                AND (origin, outcome, reason, source) != (?3, ?4, ?5, ?6)""",
                *(artist_id, page_id, origin.value, outcome.value, reason, source),
            )

    def give_url(self, artist_id: int, url: str, *, revive: bool = False) -> None:
        """A URL from the user, taken as given. Only `revive` brings back one that was dropped."""
        url = checked_url(url)
        with self._database.transaction():
            page_id = self.find(url) or self.store(Page(url))
            held = self._database.value(
                "SELECT outcome FROM links WHERE artist_id = ? AND page_id = ?", artist_id, page_id
            )
            if held in (None, Outcome.REJECTED) or (revive and held != Outcome.KEPT):
                stored = self._database.value("SELECT digest FROM pages WHERE id = ?", page_id)
                self._database.rows(
                    "DELETE FROM links WHERE artist_id = ? AND page_id = ?", artist_id, page_id
                )
                outcome = Outcome.KEPT if stored else Outcome.PENDING
                self.link(artist_id, page_id, Origin.GIVEN, outcome)

    def drop(self, artist_id: int, page_id: int) -> None:
        """Take a page out of an artist's document, so that no crawl or import brings it back."""
        with self._database.transaction():
            if not self._database.rows(
                """UPDATE links SET outcome = ?, reason = ''
                WHERE artist_id = ? AND page_id = ? RETURNING 1""",
                *(Outcome.DROPPED.value, artist_id, page_id),
            ):
                raise InputError("The artist does not have that page.")

    def copy_links(self, source_id: int, target_id: int) -> None:
        """Where both artists have a page, a drop wins, then a kept page."""
        self._database.rows(
            f"""INSERT INTO links
            SELECT ?2, page_id, origin, outcome, reason, source FROM links WHERE artist_id = ?1
            ON CONFLICT DO UPDATE SET outcome = excluded.outcome, reason = excluded.reason
            WHERE outcome != '{Outcome.DROPPED}'
            AND excluded.outcome IN ('{Outcome.KEPT}', '{Outcome.DROPPED}')""",
            source_id,
            target_id,
        )

    def release(self, artist_id: int) -> None:
        """Delete the pages that only this artist has."""
        for (digest,) in self._database.rows(
            """DELETE FROM pages WHERE id IN (SELECT page_id FROM links WHERE artist_id = ?1)
            AND NOT EXISTS (SELECT 1 FROM links WHERE page_id = pages.id AND artist_id != ?1)
            RETURNING digest""",
            artist_id,
        ):
            self._bodies.discard_if_unused(digest)

    def _update(self, page_id: int, details: tuple[object, ...]) -> None:
        columns = (
            "digest, content_type, doc_type, final_url, status, fetched_at, etag, last_modified"
        )
        values = "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9"
        self._database.rows(
            f"""UPDATE pages SET ({columns}) = ({values})
            WHERE id = ?1 AND ({columns}) IS NOT ({values})""",
            page_id,
            *details,
        )
