"""Putting entries into the library, and counting what that changes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256

from genretui.core.errors import InputError
from genretui.core.imports import ImportSummary
from genretui.core.names import artist_key, checked_name
from genretui.core.pages import Origin, Outcome, Page
from genretui.core.wording import counted
from genretui.importing.files import file_key
from genretui.importing.formats.entries import Entry, ImportContext, fault
from genretui.library.artists import LabelIds
from genretui.library.bodies import Packed
from genretui.library.pages import PageVersion
from genretui.library.schema import PLAIN_TABLES
from genretui.library.store import Library
from genretui.library.tables import Table
from genretui.library.tracks import local_path

_MOST_EXAMPLES = 5


class EntryWriter:
    """Serves one import, inside its transaction."""

    def __init__(self, library: Library, *, relabel: bool) -> None:
        self._library = library
        self._database = library.database
        self._relabel = relabel
        self._ids: dict[str, int] = dict(self._database.rows("SELECT key, id FROM artists"))
        self._old_artists = set(self._ids.values())
        self._named_by_files = self._find_named_by_files()
        self._table = cache(lambda name: Table(self._database, name))
        self._genre_id = cache(library.genres.ensure)
        # Rows may repeat an artist, so its genres are gathered, and written at the end.
        self._given: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self._accepted: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self._seen: set[int] = set()
        self._changed: set[int] = set()
        self._filled_pages: set[int] = set()  # Those that hold what this import gave them.
        self._counts: Counter[str] = Counter()

    def add(self, entry: Entry, packed: Packed | None) -> None:
        changes = self._changes
        try:
            if entry.record:
                self._add_record(entry.artist, *entry.record)
                return
            artist_id = self._artist_id(checked_name(entry.artist))
            if entry.page:
                self._add_page(artist_id, entry, entry.page, packed)
            for url in entry.urls:
                self._counts["urls_added"] += self._library.pages.give_url(artist_id, url)
            for wiki, result in entry.lookups.items():
                self._database.rows(
                    "INSERT OR IGNORE INTO lookups VALUES (?, ?, ?)", artist_id, wiki, result
                )
            if self._changes != changes:
                self._changed.add(artist_id)
            for genre in entry.genres:
                if genre not in entry.accepted:
                    self._given[artist_id][self._genre_id(genre)] = None
            for genre in entry.accepted:
                self._accepted[artist_id][self._genre_id(genre)] = None
        except InputError as error:
            raise fault(entry.place, error) from error
        self._seen.add(artist_id)

    def finish(self, context: ImportContext) -> ImportSummary:
        labels = self._write_labels()
        context.notes += self._disagreements(labels)
        if context.method not in (None, self._library.method):
            self._library.method = context.method
            context.notes.append(f"The extraction method is now {context.method}.")
        old = self._seen & self._old_artists
        return ImportSummary(
            artists_added=len(self._seen - old),
            artists_changed=len(old & self._changed),
            artists_unchanged=len(old - self._changed),
            pages_added=self._counts["pages_added"],
            pages_changed=self._counts["pages_changed"],
            urls_added=self._counts["urls_added"],
            skipped=dict(+context.skipped),
            notes=tuple(context.notes),
        )

    @property
    def _changes(self) -> int:
        """Where a file lies is no change to its artist."""
        return self._database.changes - self._counts["locations"]

    def _add_record(self, artist: str, table_name: str, fields: Mapping[str, object]) -> None:
        """A dump's row of one of the plain tables. What the library has already stands."""
        if table_name not in PLAIN_TABLES:
            raise InputError(f"There is no table “{table_name}”. Is this from a newer genretui?")
        table = self._table(table_name)
        row = {name: value for name, value in fields.items() if name != "artist_id"}
        if isinstance(path := row.get("path"), str):
            row["path"] = local_path(path)
        if artist:
            row["artist_id"] = artist_id = self._artist_id(checked_name(artist))
            self._seen.add(artist_id)
        if table_name == "tag_labels" and not _is_json_texts(row.get("genres", "[]")):
            raise InputError("“genres” must be a JSON array of texts.")
        table.put(table.checked(row), replace=False)
        if table_name.startswith("genre_"):
            self._library.genres.tree()  # Refuses a cycle.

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
        names = self._database.column(
            """SELECT name FROM artists WHERE instr(name, '_') AND EXISTS (
                SELECT 1 FROM links WHERE artist_id = id AND origin = ? AND instr(source, name)
            )""",
            Origin.IMPORTED.value,
        )
        return {file_key(name): name for name in names}

    def _add_page(self, artist_id: int, entry: Entry, page: Page, packed: Packed | None) -> None:
        pages = self._library.pages
        stored = pages.version(page.url, packed.digest if packed else None)
        source, location, outcome = entry.source, entry.location, entry.outcome
        if (
            stored
            and packed
            and stored.digest != packed.digest
            and self._is_taken(stored, artist_id, entry)
        ):
            # One URL has two texts. Both are kept, the later by its content.
            if stored.id not in self._filled_pages:
                location = location or page.url or ""
            source, page = page.url or "", replace(page, url=None)
            stored = pages.version(None, packed.digest)
        earlier = None
        if packed and location:
            earlier = self._forget_earlier_text(artist_id, location, source, packed.digest)
            outcome = earlier or outcome
        page_id = stored.id if stored else pages.insert(page, packed)
        renewed = stored and page_id not in self._filled_pages and _is_newer(page, packed, stored)
        if renewed:
            pages.store(page, packed)
        linked = pages.merge_link(artist_id, page_id, entry.origin, outcome, entry.reason, source)
        if not packed:
            self._counts["urls_added"] += linked and entry.outcome is Outcome.PENDING
            return
        if not stored or renewed or stored.digest == packed.digest:
            self._filled_pages.add(page_id)
        if renewed:
            pages.keep_for_given_links(page_id)
        if earlier or (renewed and stored and stored.digest):
            self._counts["pages_changed"] += 1
        elif (linked or renewed) and entry.outcome is Outcome.KEPT:
            self._counts["pages_added"] += 1

    def _is_taken(self, stored: PageVersion, artist_id: int, entry: Entry) -> bool:
        """Whether a URL's text is another row's, another artist's or that of another #part."""
        if stored.id in self._filled_pages:
            return True
        if stored.digest is None or (entry.page and entry.page.fetched_at):
            return False
        artists_keeping = self._library.pages.artists_keeping(stored.id)
        return bool(entry.location or (artists_keeping and artist_id not in artists_keeping))

    def _forget_earlier_text(
        self, artist_id: int, location: str, source: str, digest: str
    ) -> Outcome | None:
        """Unlinks the text that came from this place before, if it differs. Gives its outcome."""
        key = sha256(location.encode(errors="replace")).hexdigest()[:32]  # Dumps show no paths.
        known = dict(
            self._database.rows("SELECT key, digest FROM locations WHERE artist_id = ?", artist_id)
        )
        earlier = known.pop(key, None)
        if earlier == digest:
            return None
        before = self._database.changes
        self._database.rows("REPLACE INTO locations VALUES (?, ?, ?)", artist_id, key, digest)
        self._counts["locations"] += self._database.changes - before
        if artist_id not in self._old_artists:
            return None
        for page_id, stored, stored_source, outcome in self._database.rows(
            """SELECT id, digest, source, outcome FROM links JOIN pages ON id = page_id
            WHERE artist_id = ? AND origin = ? AND digest != ?""",
            *(artist_id, Origin.IMPORTED.value, digest),
        ):
            # Format 1 kept no locations, so there the file's name has to do.
            is_earlier = stored == earlier if earlier else stored_source == source
            if is_earlier and stored not in known.values() and page_id not in self._filled_pages:
                self._library.pages.unlink(artist_id, page_id)
                return Outcome(outcome)
        return None

    def _disagreements(self, stored: Mapping[int, LabelIds]) -> list[str]:
        """A note on the artists whose label is not among the genres that the import gives them."""
        labels = {artist_id: own[0] for artist_id, (own, _) in stored.items() if own}
        given = {artist_id: genres for artist_id, genres in self._given.items() if genres}
        artists = [id_ for id_ in given if id_ in labels and labels[id_] not in given[id_]]
        if not artists:
            return []
        names = dict(self._database.rows("SELECT id, name FROM artists"))
        genres = dict(self._database.rows("SELECT id, name FROM genres"))
        examples = "; ".join(
            f"{names[artist]} is {genres[labels[artist]]} in the library "
            f"and {genres[next(iter(given[artist]))]} in the import"
            for artist in artists[:_MOST_EXAMPLES]
        )
        return [
            f"The labels of {counted(len(artists), 'artist(s)')} disagree: {examples}. "
            "The library's label stays first; --relabel replaces it."
        ]

    def _write_labels(self) -> dict[int, LabelIds]:
        """A new genre of the user's replaces the artist's guesses. Returns everyone's labels."""
        artists = self._library.artists
        stored = artists.label_ids()
        wanted = {}
        for artist_id in self._given.keys() | self._accepted.keys():
            old_own, old_guesses = before = stored.get(artist_id, ((), ()))
            new_own, new_guesses = self._given[artist_id], self._accepted[artist_id]
            kept = () if self._relabel and new_own else old_own
            own = tuple(dict.fromkeys((*kept, *new_own)))
            if not own:
                guesses = (*old_guesses, *new_guesses)
            elif not old_own:
                guesses = tuple(new_guesses)  # Only a dump of format 1 brings both kinds.
            else:
                guesses = old_guesses if own == kept else ()
            after = own, tuple(genre for genre in dict.fromkeys(guesses) if genre not in own)
            if after != before:
                wanted[artist_id] = after
        artists.set_label_ids(wanted)
        self._changed.update(wanted)
        return stored | wanted


def _is_newer(page: Page, packed: Packed | None, stored: PageVersion) -> bool:
    """Whether an imported page should replace the one stored. An old dump undoes no newer crawl."""
    is_older = page.fetched_at is not None and page.fetched_at < (stored.fetched_at or 0)
    if packed is None:
        return stored.digest is None and page.status is not None and not is_older
    differs = (packed.digest, page.content_type) != (stored.digest, stored.content_type)
    return stored.digest is None or (differs and not is_older)


def _is_json_texts(value: object) -> bool:
    try:
        texts = json.loads(str(value))
    except (ValueError, RecursionError):
        return False
    return isinstance(texts, list) and all(isinstance(text, str) for text in texts)
