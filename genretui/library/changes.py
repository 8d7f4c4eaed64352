"""Row-level changes: recording those that a transaction makes, and reverting them later.

Every table in `USER_TABLES` is covered, so an edit needs no code of its own to be undone.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from genretui.core.errors import LibraryError
from genretui.core.pages import Outcome
from genretui.library.database import Database
from genretui.library.schema import PLAIN_TABLES, UNSHARED_PAGES, USER_TABLES
from genretui.library.tables import Row, Table, tables_of

Change = tuple[Row | None, Row | None]
"""A row before and after. None means that there was none."""

BLOCKED_BY_LATER_EDITS = "That cannot be undone until the later edits that build on it are."
# The column, besides the id, in which no two rows may agree.
_UNIQUE = {"artists": "key", "genres": "key", "pages": "url"}
# What a crawl or a scan can cheaply find out again. It is not worth keeping an artist for.
_DISPOSABLE = {
    "links": f"outcome != '{Outcome.KEPT}'",
    **dict.fromkeys(("lookups", "locations", "tracks", "tag_labels"), "1"),
}


@dataclass
class Recording:
    changes: list[tuple[str, str]] = field(default_factory=list)
    """A table's name, and a JSON array of its changes."""
    digests: set[str] = field(default_factory=set)
    """Of the bodies that reverting them needs."""


class Recorder:
    """Notes each row as it was when the transaction first touched it, by temporary triggers."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._before: defaultdict[str, dict[Row, Row | None]] | None = None
        self._bulk = False
        database.define("note_change", self._note)

    @cached_property
    def _tables(self) -> dict[str, Table]:
        return tables_of(self._database, USER_TABLES)

    def start(self, *, bulk: bool = False) -> None:
        """Triggers slow each insert down, so with `bulk` new rows are found by their keys instead,
        which takes time in proportion to the library."""
        self._before, self._bulk = defaultdict(dict), bulk
        run = self._database.rows
        triggers = self._database.value("SELECT count(*) FROM temp.sqlite_master")
        if bulk or triggers != 3 * len(self._tables):
            for table in self._tables.values():
                for event, body in _triggers(table).items():
                    run(f"""CREATE TEMP TRIGGER IF NOT EXISTS {table.name}_{event}
                        AFTER {event} ON main.{table.name} BEGIN {body} END""")
                if bulk:
                    run(f"DROP TRIGGER {table.name}_INSERT")
                    run(f"""CREATE TEMP TABLE old_{table.name}
                        AS SELECT {", ".join(table.key)} FROM {table.name}""")

    def stop(self) -> None:
        self._before = None

    def finish(self) -> Recording:
        before: Mapping[str, Mapping[Row, Row | None]] = self._before or {}
        self.stop()
        recording = Recording()
        for name, table in self._tables.items():
            touched = before.get(name, {})
            if self._bulk:
                if touched:
                    old_keys = set(self._database.rows(f"SELECT * FROM old_{name}"))
                    touched = {key: row for key, row in touched.items() if key in old_keys}
                if (added := self._added_rows(table)) != "[]":
                    recording.changes.append((name, added))
            changes = [(row, now) for key, row in touched.items() if (now := table.get(key)) != row]
            if changes:
                recording.changes.append((name, json.dumps(changes)))
            if name == "pages":
                digests = (table.named(row)["digest"] for row, _ in changes if row)
                recording.digests = set(filter(None, digests))
        return recording

    def _added_rows(self, table: Table) -> str:
        """SQLite writes their JSON over three times as fast as Python would."""
        old = f"old_{table.name}"
        values = ", ".join(
            # json_array alone would round a real number.
            f"json(nullif(quote(new.{name}), 'NULL'))" if type_ is float else f"new.{name}"
            for name, type_ in table.types.items()
        )
        added: str = self._database.value(
            f"""SELECT json_group_array(json_array(NULL, json_array({values})))
            FROM {table.name} AS new LEFT JOIN {old} USING ({", ".join(table.key)})
            WHERE {old}.rowid IS NULL"""
        )
        self._database.rows(f"DROP TABLE {old}")
        return added

    def _note(self, name: str, existed: bool, *row: Any) -> None:
        if self._before is not None:
            key = self._tables[name].key_of(row)
            self._before[name].setdefault(key, row if existed else None)


def _triggers(table: Table) -> dict[str, str]:
    def note(version: str) -> str:
        values = ", ".join(f"{version}.{column}" for column in table.columns)
        return f"SELECT note_change('{table.name}', {version == 'old'}, {values});"

    # An update may change the key, which is then a row that did not exist.
    return {"INSERT": note("new"), "DELETE": note("old"), "UPDATE": note("old") + note("new")}


@dataclass
class Kept:
    """What a revert left in place, because it holds later work."""

    artists: set[int] = field(default_factory=set)
    pages: set[int] = field(default_factory=set)
    others: int = 0


class Reverter:
    """Puts rows back as they were. Where later work is in the way, it keeps that work, or if
    `strict` refuses. Use it inside a transaction."""

    def __init__(self, database: Database, *, strict: bool) -> None:
        self._database = database
        self._strict = strict
        self._tables = tables_of(database, USER_TABLES)
        self._kept = Kept()

    def revert(self, changes: Mapping[str, Sequence[Change]]) -> Kept:
        self._database.rows("PRAGMA defer_foreign_keys = ON")
        wanted = [
            (table, before, after)
            for name, table in self._tables.items()
            for before, after in changes.get(name, ())
            if self._is_untouched(table, before, after)
        ]
        added = [(table, after) for table, before, after in wanted if after and not before]
        moved = {table.name for table, before, after in wanted if before and after}
        # Added rows are deleted first, children before parents. Where rows move between artists,
        # the artists wait until afterwards, or those rows would be deleted with them.
        artists_wait = not moved.isdisjoint(PLAIN_TABLES)
        in_use = []
        for table, row in reversed(added):
            if (artists_wait and table.name == "artists") or not self._delete(table, row):
                in_use.append((table, row))
        for table, before, after in wanted:
            if before and after and table.name in ("artists", "genres"):
                table.put({**table.named(after), "key": f"\0{after[0]}"})  # Names may swap.
        # Parents come back before children. In a table, changed rows come before deleted ones,
        # as they may hold the names that those need.
        for table, before, after in sorted(wanted, key=lambda w: (w[0].rank, w[2] is None)):
            if before:
                self._restore(table, before, after)
        for table, row in in_use:
            if not self._delete(table, row) and table.name == "artists":
                self._keep_artist(row[0])
        return self._kept

    def _is_untouched(self, table: Table, before: Row | None, after: Row | None) -> bool:
        """Whether the row can go back without taking later work with it."""
        current = table.get(table.key_of(after or before or ()))
        if table.name == "links" and not before and current and current[1] in self._kept.pages:
            return False
        if current == after:
            return True
        self._refuse_if_strict()
        if current is None or current == before:
            return False
        now, then = table.named(current), table.named(after) if after else {}
        if table.name == "pages":
            is_work = now["digest"] not in (None, then.get("digest"))
        elif table.name == "links":
            is_work = now["outcome"] == Outcome.KEPT != then.get("outcome")
        else:
            is_work = table.name not in _DISPOSABLE
            self._kept.others += is_work
        if is_work and table.name in ("pages", "links"):
            self._kept.pages.add(now["page_id" if table.name == "links" else "id"])
        return not is_work

    def _delete(self, table: Table, row: Row) -> bool:
        """Says whether it could: a row that others rely on stays."""
        for child, column, own_column in table.dependants:
            disposable = _DISPOSABLE.get(child, "0") if table.name == "artists" else "0"
            if self._database.value(
                f"SELECT 1 FROM {child} WHERE {column} = ? AND NOT ({disposable}) LIMIT 1",
                row[table.columns.index(own_column)],
            ):
                return False
        if table.name == "artists":
            self._database.rows(f"DELETE FROM pages WHERE {UNSHARED_PAGES}", row[0])
        table.delete(table.key_of(row))
        return True

    def _restore(self, table: Table, before: Row, after: Row | None) -> None:
        row = table.named(before)
        if not table.has_parents(row):
            self._refuse_if_strict()
            return
        column = _UNIQUE.get(table.name)
        rival = column and self._database.rows(
            f"SELECT * FROM {table.name} WHERE {column} = ? AND id != ?", row[column], row["id"]
        )
        if not rival:
            table.put(row)
            return
        self._refuse_if_strict()
        if after:
            table.put(table.named(after))
            self._kept.others += 1
        else:
            self._join(table, row, table.named(rival[0]))

    def _join(self, table: Table, old: dict[str, Any], new: dict[str, Any]) -> None:
        """Brings back a row whose name or URL another has taken since. The two become one, under
        the old id, which earlier edits know. Two texts of one URL both stay."""
        if old.get("digest") and new["digest"] not in (None, old["digest"]):
            table.put({**old, "url": None})
            return
        for child, column, _ in [*table.dependants, (table.name, "id", "")]:
            sql = f"UPDATE {child} SET {column} = ? WHERE {column} = ?"
            self._database.rows(sql, old["id"], new["id"])
        if not new.get("digest"):
            table.put(old)

    def _keep_artist(self, artist_id: int) -> None:
        self._refuse_if_strict()
        self._kept.artists.add(artist_id)
        sql = "SELECT page_id FROM links WHERE artist_id = ? AND outcome = ?"
        self._kept.pages.update(self._database.column(sql, artist_id, Outcome.KEPT.value))

    def _refuse_if_strict(self) -> None:
        if self._strict:
            raise LibraryError(BLOCKED_BY_LATER_EDITS)
