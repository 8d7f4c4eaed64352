"""Putting entries into the library, and counting what that changes."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

from genretui.core.errors import InputError
from genretui.core.imports import ImportSummary
from genretui.core.names import artist_key, checked_name
from genretui.core.pages import Origin, Outcome, Page
from genretui.library.bodies import Packed
from genretui.library.files import file_key
from genretui.library.readers.entries import Entry, Remarks, fault
from genretui.library.store import Library


class Merger:
    """Serves one import, inside its transaction."""

    def __init__(self, library: Library, *, relabel: bool) -> None:
        self._library = library
        self._database = library.database
        self._relabel = relabel
        self._ids: dict[str, int] = dict(self._database.rows("SELECT key, id FROM artists"))
        self._old_artists = set(self._ids.values())
        self._named_by_files = self._find_named_by_files()
        self._genre_id = cache(library.genres.ensure)
        # Rows may repeat an artist, so its genres are gathered, and written at the end.
        self._given: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self._accepted: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self._seen: set[int] = set()
        self._changed: set[int] = set()
        self._filled_pages: set[int] = set()
        self._counts: Counter[str] = Counter()

    def add(self, entry: Entry, packed: Packed | None) -> None:
        changes = self._database.changes
        try:
            artist_id = self._artist_id(checked_name(entry.artist))
            if entry.page:
                self._add_page(artist_id, entry, entry.page, packed)
            for url in entry.urls:
                self._counts["urls_added"] += self._library.pages.give_url(artist_id, url)
            for wiki, finding in entry.lookups.items():
                self._database.rows(
                    "INSERT OR IGNORE INTO lookups VALUES (?, ?, ?)", artist_id, wiki, finding
                )
            if self._database.changes != changes:
                self._changed.add(artist_id)
            for genre in entry.genres:
                if genre not in entry.accepted:
                    self._given[artist_id][self._genre_id(genre)] = None
            for genre in entry.accepted:
                self._accepted[artist_id][self._genre_id(genre)] = None
        except InputError as error:
            raise fault(entry.place, error) from error
        self._seen.add(artist_id)

    def finish(self, remarks: Remarks) -> ImportSummary:
        self._write_labels()
        if remarks.method not in (None, self._library.method):
            self._library.method = remarks.method
            remarks.notes.append(f"The extraction method is now {remarks.method}.")
        old = self._seen & self._old_artists
        return ImportSummary(
            artists_added=len(self._seen - old),
            artists_changed=len(old & self._changed),
            artists_unchanged=len(old - self._changed),
            pages_added=self._counts["pages_added"],
            pages_changed=self._counts["pages_changed"],
            urls_added=self._counts["urls_added"],
            skipped={what: count for what, count in remarks.skipped.items() if count},
            notes=tuple(remarks.notes),
        )

    def _artist_id(self, name: str) -> int:
        key = artist_key(name)
        if key not in self._ids:
            if self._named_by_files and (old := self._named_by_files.pop(file_key(name), None)):
                self._library.artists.rename(old, name)
                self._ids[key] = self._ids.pop(artist_key(old))
            else:
                self._ids[key] = self._library.artists.insert(name)
        return self._ids[key]

    def _find_named_by_files(self) -> dict[str, str]:
        """Artists such as `eric_clapton`, who take their real name when a list brings it."""
        rows = self._database.rows(
            """SELECT name FROM artists WHERE instr(name, '_') AND EXISTS (
                SELECT 1 FROM links WHERE artist_id = id AND origin = ? AND instr(source, name)
            )""",
            Origin.IMPORTED.value,
        )
        return {file_key(name): name for (name,) in rows}

    def _add_page(self, artist_id: int, entry: Entry, page: Page, packed: Packed | None) -> None:
        pages = self._library.pages
        held = pages.held(page.url, packed.digest if packed else None)
        if held is None:
            page_id = pages.insert(page, packed)
        elif packed and held.digest != packed.digest and held.id in self._filled_pages:
            # Two rows give one URL different texts. Both are kept, the later by its content.
            entry = replace(entry, source=page.url or "")
            return self._add_page(artist_id, entry, replace(page, url=None), packed)
        else:
            page_id = held.id
            differs = packed and (packed.digest, page.content_type) != held[1:3]
            is_older = page.fetched_at and held.digest and page.fetched_at < (held.fetched_at or 0)
            if differs and not is_older and page_id not in self._filled_pages:
                pages.store(page)
                pages.keep_where_awaited(page_id)
                self._counts["pages_changed" if held.digest else "pages_added"] += 1
        if packed:
            self._filled_pages.add(page_id)
        linked = pages.merge_link(
            artist_id, page_id, entry.origin, entry.outcome, entry.reason, entry.source
        )
        if linked and entry.outcome is Outcome.PENDING:
            self._counts["urls_added"] += 1
        elif linked and packed:
            self._counts["pages_added"] += 1
        return None

    def _write_labels(self) -> None:
        artists = self._library.artists
        held = artists.label_ids()
        wanted = {}
        for artist_id in self._given.keys() | self._accepted.keys():
            given, accepted = before = held.get(artist_id, ((), ()))
            if self._relabel and self._given[artist_id]:
                given, accepted = (), ()
            given = tuple(dict.fromkeys((*given, *self._given[artist_id])))
            offered = dict.fromkeys((*accepted, *self._accepted[artist_id]))
            accepted = tuple(genre for genre in offered if genre not in given)
            if (given, accepted) != before:
                wanted[artist_id] = given, accepted
        artists.set_label_ids(wanted)
        self._changed.update(wanted)
