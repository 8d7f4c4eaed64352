"""The library's tables. Format N is what the first N migrations make."""

APPLICATION_ID = 0x67747569  # "gtui"
DEFAULT_METHOD = "auto"

# Ids are never reused (AUTOINCREMENT), so that an undo cannot hit a newer row.
_FORMAT_1 = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
    f"INSERT INTO settings VALUES ('revision', 0), ('method', '{DEFAULT_METHOD}')",
    """CREATE TABLE artists (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL
    )""",
    """CREATE TABLE genres (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL
    )""",
    """CREATE TABLE labels (
        artist_id INTEGER NOT NULL REFERENCES artists ON DELETE CASCADE,
        genre_id INTEGER NOT NULL REFERENCES genres ON DELETE CASCADE,
        position INTEGER NOT NULL,
        accepted INTEGER NOT NULL,
        PRIMARY KEY (artist_id, genre_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX labels_by_genre ON labels (genre_id)",
    "CREATE TABLE bodies (digest TEXT PRIMARY KEY, zstd BLOB NOT NULL)",
    """CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        url TEXT UNIQUE,
        digest TEXT,
        content_type TEXT NOT NULL DEFAULT '',
        doc_type TEXT NOT NULL DEFAULT '',
        final_url TEXT,
        status INTEGER,
        fetched_at REAL,
        etag TEXT,
        last_modified TEXT
    )""",
    "CREATE INDEX pages_by_digest ON pages (digest)",
    """CREATE TABLE links (
        artist_id INTEGER NOT NULL REFERENCES artists ON DELETE CASCADE,
        page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
        origin TEXT NOT NULL,
        outcome TEXT NOT NULL,
        reason TEXT NOT NULL,
        source TEXT NOT NULL,
        PRIMARY KEY (artist_id, page_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX links_by_page ON links (page_id)",
    # What a source said of a name: the source's URL, and a `LookupResult` as JSON.
    """CREATE TABLE lookups (
        artist_id INTEGER NOT NULL REFERENCES artists ON DELETE CASCADE,
        wiki TEXT NOT NULL,
        finding TEXT NOT NULL,
        PRIMARY KEY (artist_id, wiki)
    ) WITHOUT ROWID""",
    """CREATE TABLE cache (
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        checksum INTEGER NOT NULL,
        value BLOB NOT NULL,
        UNIQUE (kind, key)
    )""",
)

_FORMAT_2 = (
    # `undone` numbers the undone edits in the order in which they were undone.
    """CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,
        description TEXT NOT NULL,
        undone INTEGER,
        size INTEGER NOT NULL DEFAULT 0,
        files BLOB
    )""",
    """CREATE TABLE history_rows (
        edit_id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
        table_name TEXT NOT NULL,
        changes BLOB NOT NULL
    )""",
    "CREATE INDEX history_rows_by_edit ON history_rows (edit_id)",
    # Bodies that an undo or a redo needs. They stay in `bodies`, so that none is copied.
    """CREATE TABLE history_bodies (
        digest TEXT NOT NULL,
        edit_id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
        PRIMARY KEY (digest, edit_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX history_bodies_by_edit ON history_bodies (edit_id)",
    # The user's additions to the genre tree, as they were typed.
    "CREATE TABLE genre_aliases (name TEXT PRIMARY KEY, genre TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE genre_parents (name TEXT PRIMARY KEY, genre TEXT NOT NULL) WITHOUT ROWID",
    # The text that last came from each imported file, under a hash of the file's place.
    """CREATE TABLE locations (
        artist_id INTEGER NOT NULL REFERENCES artists ON DELETE CASCADE,
        key TEXT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (artist_id, key)
    ) WITHOUT ROWID""",
    # Audio files. One that is broken, or credits nobody, has no artist.
    """CREATE TABLE tracks (
        path TEXT PRIMARY KEY,
        artist_id INTEGER REFERENCES artists ON DELETE CASCADE,
        stamp TEXT NOT NULL,
        credit TEXT NOT NULL,
        mbid TEXT NOT NULL,
        album TEXT NOT NULL,
        title TEXT NOT NULL,
        genre TEXT NOT NULL,
        problem TEXT NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX tracks_by_artist ON tracks (artist_id)",
    # What an artist's tags last gave as its labels, or NULL once the user has set them.
    """CREATE TABLE tag_labels (
        artist_id INTEGER PRIMARY KEY REFERENCES artists ON DELETE CASCADE, genres TEXT
    )""",
    # The genres that genretui wrote. They outlive tracks, since a file may come back.
    """CREATE TABLE written_tags (
        path TEXT NOT NULL,
        genres TEXT NOT NULL,
        song TEXT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (path, genres)
    ) WITHOUT ROWID""",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (_FORMAT_1, _FORMAT_2)

PLAIN_TABLES: tuple[str, ...] = (
    "genre_aliases",
    "genre_parents",
    "locations",
    "tracks",
    "tag_labels",
    "written_tags",
)
"""Tables that dumps, merges of artists and the history handle with no code of their own.

Each has a primary key of natural values, such as a path, and columns of TEXT, INTEGER or REAL. The
only id in it is `artist_id`, which references `artists` with ON DELETE CASCADE. It may reference
another plain table that is listed before it."""

USER_TABLES = (
    "settings",
    "artists",
    "genres",
    "labels",
    "pages",
    "links",
    "lookups",
    *PLAIN_TABLES,
)
"""What the history tracks. A table comes after those that it references."""

UNSHARED_PAGES = """id IN (SELECT page_id FROM links WHERE artist_id = ?1)
    AND NOT EXISTS (SELECT 1 FROM links WHERE page_id = pages.id AND artist_id != ?1)"""
"""Over pages: those that only the given artist has."""
