"""Pages, and the links that join them to artists. Artists are given by id."""

from typing import NamedTuple

from genretui.core.errors import InputError, NotFoundError
from genretui.core.pages import TEXT_TYPES, Origin, Outcome, Page, PageLink
from genretui.core.urls import checked_url, masked
from genretui.library.bodies import DIGEST_LENGTH, Bodies, Packed, pack, unpack
from genretui.library.database import Database
from genretui.library.history import History
from genretui.library.schema import UNSHARED_PAGES

HAS_TEXT = f"outcome = '{Outcome.KEPT}' AND digest IS NOT NULL AND doc_type IN {TEXT_TYPES}"
"""Over links joined to pages: the pages that make an artist's document."""

PAGE_KEY = "digest || content_type"
"""Decides a page's text. The digest has a fixed length."""

_DETAILS = "digest, content_type, doc_type, final_url, status, fetched_at, etag, last_modified"
# For a second link between an artist and a page. A link that is kept or dropped stays, and
# replaces any other. A pending one gives way to any outcome but a rejection.
_BETTER_LINK_WINS = f"""ON CONFLICT DO UPDATE
    SET (origin, outcome, reason, source)
        = (excluded.origin, excluded.outcome, excluded.reason, excluded.source)
    WHERE outcome NOT IN ('{Outcome.KEPT}', '{Outcome.DROPPED}', excluded.outcome) AND (
        excluded.outcome IN ('{Outcome.KEPT}', '{Outcome.DROPPED}')
        OR (outcome = '{Outcome.PENDING}' AND excluded.outcome != '{Outcome.REJECTED}')
    )"""


class PageVersion(NamedTuple):
    """Which text of a page the library has, and since when."""

    id: int
    digest: str | None
    content_type: str
    fetched_at: float | None


def split_page_key(key: str) -> tuple[str, str]:
    """The body's digest, and the Content-Type."""
    return key[:DIGEST_LENGTH], key[DIGEST_LENGTH:]


class Pages:
    def __init__(self, database: Database, bodies: Bodies, history: History) -> None:
        self._database = database
        self._bodies = bodies
        self._history = history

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

    def count(self, artist_id: int) -> int:
        """Of the pages that make the artist's document."""
        sql = "SELECT count(*) FROM links JOIN pages ON id = page_id WHERE artist_id = ?"
        return int(self._database.value(f"{sql} AND {HAS_TEXT}", artist_id))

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
        return self._database.integer("SELECT id FROM pages WHERE url = ?", url)

    def version(self, url: str | None, digest: str | None) -> PageVersion | None:
        """The page of that URL; with no URL, the page of that content."""
        match = "digest = ? AND +url IS NULL" if url is None else "url = ?"
        rows = self._database.rows(
            f"SELECT id, digest, content_type, fetched_at FROM pages WHERE {match}",
            digest if url is None else url,
        )
        if not rows and url and ":***@" in url:  # A dump masks passwords.
            sql = "SELECT url FROM pages WHERE instr(url, '@')"
            whole = [other for other in self._database.column(sql) if masked(other) == url]
            return self.version(whole[0], None) if whole else None
        return PageVersion(*rows[0]) if rows else None

    def store(self, page: Page, packed: Packed | None = None) -> int:
        """Add or update a page, and return its id. A page without a body never erases one."""
        packed = packed or (None if page.body is None else pack(page.body))
        with self._database.transaction():
            stored = self.version(page.url, packed.digest if packed else None)
            if stored is None:
                return self.insert(page, packed)
            if page.body is not None or stored.digest is None:
                values = "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9"
                self._database.rows(
                    f"""UPDATE pages SET ({_DETAILS}) = ({values})
                    WHERE id = ?1 AND ({_DETAILS}) IS NOT ({values})""",
                    stored.id,
                    *self._put_body(page, packed),
                )
                self._bodies.discard_if_unused(stored.digest)
            return stored.id

    def insert(self, page: Page, packed: Packed | None) -> int:
        """Add a page that is not stored. Call inside a transaction."""
        return self._database.insert(
            f"INSERT INTO pages (url, {_DETAILS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            page.url,
            *self._put_body(page, packed),
        )

    def link(
        self,
        artist_id: int,
        page_id: int,
        origin: Origin,
        outcome: Outcome,
        reason: str = "",
        source: str = "",
    ) -> None:
        """Link a page to an artist, or update the link. A dropped page stays dropped."""
        with self._database.transaction():
            self._database.rows(
                f"""INSERT INTO links VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET (origin, outcome, reason, source) = (?3, ?4, ?5, ?6)
                WHERE outcome != '{Outcome.DROPPED}'
                AND (origin, outcome, reason, source) != (?3, ?4, ?5, ?6)""",
                *(artist_id, page_id, origin.value, outcome.value, reason, source),
            )

    def merge_link(
        self, artist_id: int, page_id: int, origin: Origin, outcome: Outcome, why: str, source: str
    ) -> bool:
        """As `link`, but a link gives way only to a better one. Says whether anything changed."""
        changes = self._database.changes
        self._database.rows(
            f"INSERT INTO links VALUES (?, ?, ?, ?, ?, ?) {_BETTER_LINK_WINS}",
            *(artist_id, page_id, str(origin), str(outcome), why, source),
        )
        return self._database.changes != changes

    def keep_for_given_links(self, page_id: int) -> None:
        """A page has come by other means, so the artists that were given its URL now hold it."""
        self._database.rows(
            f"""UPDATE links SET outcome = '{Outcome.KEPT}', reason = ''
            WHERE page_id = ? AND origin = '{Origin.GIVEN}'
            AND outcome NOT IN ('{Outcome.KEPT}', '{Outcome.DROPPED}')""",
            page_id,
        )

    def give_url(self, artist_id: int, url: str, *, revive: bool = False) -> bool:
        """A URL from the user, taken as given. Only `revive` brings back one that was dropped.
        Says whether anything changed."""
        url = checked_url(url)
        with self._history.recording() as edit:
            page = self.version(url, None)
            page_id = page.id if page else self.insert(Page(url), None)
            before = self._database.value(
                "SELECT outcome FROM links WHERE artist_id = ? AND page_id = ?", artist_id, page_id
            )
            if before == Outcome.KEPT or not (revive or before in (None, Outcome.REJECTED)):
                return False
            outcome = Outcome.KEPT if page and page.digest else Outcome.PENDING
            changed = self._database.rows(
                """INSERT INTO links VALUES (?1, ?2, ?3, ?4, '', '')
                ON CONFLICT DO UPDATE SET (origin, outcome, reason, source) = (?3, ?4, '', '')
                WHERE (origin, outcome) != (?3, ?4) RETURNING 1""",
                *(artist_id, page_id, Origin.GIVEN.value, outcome.value),
            )
            if changed and not edit.description:
                edit.say(f"Gave “{self._name_of(artist_id)}” the page {url}.")
            return bool(changed)

    def drop(self, artist_id: int, page_id: int) -> None:
        """Take a page out of an artist's document, so that no crawl or import brings it back."""
        with self._history.recording() as edit:
            if not self._database.rows(
                """UPDATE links SET outcome = ?, reason = ''
                WHERE artist_id = ? AND page_id = ? RETURNING 1""",
                *(Outcome.DROPPED.value, artist_id, page_id),
            ):
                raise InputError("The artist does not have that page.")
            [link] = (link for link in self.links(artist_id) if link.page_id == page_id)
            page = link.url or link.source or "a page"
            edit.say(f"Dropped {page} from “{self._name_of(artist_id)}”.")

    def artists_keeping(self, page_id: int) -> set[int]:
        """The artists whose document the page is part of."""
        sql = "SELECT artist_id FROM links WHERE page_id = ? AND outcome = ?"
        return set(self._database.column(sql, page_id, Outcome.KEPT.value))

    def unlink(self, artist_id: int, page_id: int) -> None:
        """Forget that an artist had a page, and the page too if no other has it."""
        self._database.rows(
            "DELETE FROM links WHERE artist_id = ? AND page_id = ?", artist_id, page_id
        )
        for digest in self._database.column(
            """DELETE FROM pages WHERE id = ?1
            AND NOT EXISTS (SELECT 1 FROM links WHERE page_id = ?1) RETURNING digest""",
            page_id,
        ):
            self._bodies.discard_if_unused(digest)

    def copy_links(self, source_id: int, target_id: int) -> None:
        self._database.rows(
            f"""INSERT INTO links
            SELECT ?2, page_id, origin, outcome, reason, source FROM links WHERE artist_id = ?1
            {_BETTER_LINK_WINS}""",
            source_id,
            target_id,
        )

    def release(self, artist_id: int) -> None:
        """Delete the pages that only this artist has."""
        for digest in self._database.column(
            f"DELETE FROM pages WHERE {UNSHARED_PAGES} RETURNING digest", artist_id
        ):
            self._bodies.discard_if_unused(digest)

    def _name_of(self, artist_id: int) -> str:
        return str(self._database.value("SELECT name FROM artists WHERE id = ?", artist_id))

    def _put_body(self, page: Page, packed: Packed | None) -> tuple[object, ...]:
        """Returns the values for `_DETAILS`."""
        digest = self._bodies.put(packed) if packed else None
        return (
            *(digest, page.content_type, page.doc_type, page.final_url),
            *(page.status, page.fetched_at, page.etag, page.last_modified),
        )
