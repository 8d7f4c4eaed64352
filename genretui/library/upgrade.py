"""The part of a migration that SQL alone cannot do."""

from collections.abc import Callable

from genretui.core.names import artist_key, genre_key
from genretui.core.pages import Outcome
from genretui.library.artists import Artists
from genretui.library.bodies import Bodies
from genretui.library.database import Database
from genretui.library.genres import Genres
from genretui.library.history import History
from genretui.library.pages import Pages


def upgrade(database: Database, old_format: int) -> None:
    """Runs in the migration's transaction, after the tables have been brought up to date."""
    if old_format < 2:
        _merge_names_that_are_now_one(database)


def _merge_names_that_are_now_one(database: Database) -> None:
    """Format 2 compares names more loosely. The first that was typed cleanly stays."""
    bodies = Bodies(database)
    history = History(database, bodies)
    genres = Genres(database, history)
    artists = Artists(database, genres, Pages(database, bodies, history), history)
    for source, target in _rekeyed(database, "genres", genre_key):
        genres.merge_ids(source, target)
    for source, target in _rekeyed(database, "artists", artist_key):
        # The user chose no survivor, so a page that either of them keeps is kept.
        database.rows(
            f"""DELETE FROM links WHERE artist_id = ?2 AND page_id IN (
                SELECT page_id FROM links WHERE artist_id = ?1 AND outcome = '{Outcome.KEPT}'
            ) AND outcome != '{Outcome.KEPT}'""",
            *(source, target),
        )
        sql = "UPDATE OR IGNORE lookups SET artist_id = ? WHERE artist_id = ?"
        database.rows(sql, target, source)
        artists.merge_ids(source, target)
    database.rows("UPDATE settings SET value = value + 1 WHERE name = 'revision'")


def _rekeyed(database: Database, table: str, key_of: Callable[[str], str]) -> list[tuple[int, int]]:
    """Gives each row its new key. Returns the rows to merge, each with the row that has its key."""
    first: dict[str, int] = {}
    new_keys, merges = {}, []
    rows = database.rows(f"SELECT id, key, name FROM {table} ORDER BY id")
    for id_, old_key, name in sorted(rows, key=lambda row: _is_garbled(row[2])):
        key = key_of(name)
        if first.setdefault(key, id_) != id_:
            merges.append((id_, first[key]))
        elif key != old_key:
            new_keys[id_] = key
    # The old keys go first, as one of them may be another row's new key.
    for id_ in [*new_keys, *dict(merges)]:
        database.rows(f"UPDATE {table} SET key = ? WHERE id = ?", f"\0{id_}", id_)
    for id_, key in new_keys.items():
        database.rows(f"UPDATE {table} SET key = ? WHERE id = ?", key, id_)
    return merges


def _is_garbled(name: str) -> bool:
    return "  " in name or not name.isprintable() or ("&" in name and ";" in name)
