"""The history of edits. It is kept in the library, so any program can undo what another did.

An edit is a transaction in which `recording` was called. A crawl's writes are no edit: they are
the later work that an undo leaves in place.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import zstandard

from genretui.core.errors import LibraryError, NotFoundError
from genretui.core.limits import MAX_HISTORY_BYTES, MAX_HISTORY_EDITS
from genretui.core.urls import masked
from genretui.core.wording import counted
from genretui.library.bodies import Bodies
from genretui.library.changes import (
    BLOCKED_BY_LATER_EDITS,
    Change,
    Kept,
    Recorder,
    Recording,
    Reverter,
)
from genretui.library.database import Database

RestoreFiles = Callable[[Any, bool], str]
"""Is given an edit's `files`, and whether this is a redo. Says what it did."""

_STEPS_SHOWN = 3
_PARTLY_UNDONE = " Later work on it is kept."


@dataclass
class Edit:
    description: str = ""
    """What it changed, in whole sentences. By default, what its steps said."""
    files: Any = None
    """For an edit that changes files: what is needed to restore them, as JSON can hold it."""
    id: int | None = None
    """Set when it is stored. An edit that changed nothing is not."""
    time: float = field(default_factory=time.time)
    undone: bool = False
    _steps: list[str] = field(default_factory=list, repr=False)
    _is_open: bool = field(default=False, repr=False)

    def outcome(self, if_unchanged: str) -> str:
        """What to tell the user. Inside a larger edit, that is what it has done so far."""
        return str(self) if self.id or (self._is_open and self._steps) else if_unchanged

    def say(self, sentence: str) -> None:
        self._steps.append(sentence)

    def __str__(self) -> str:
        more = len(self._steps) - _STEPS_SHOWN
        rest = [f"And {counted(more, 'more change(s)')}."] if more > 0 else []
        steps = " ".join(self._steps[:_STEPS_SHOWN] + rest)
        return masked(self.description or steps or "Edited the library.")


class History:
    def __init__(self, database: Database, bodies: Bodies) -> None:
        self._database = database
        self._bodies = bodies
        self._recorder = Recorder(database)
        self._open: Edit | None = None

    @contextmanager
    def recording(self, description: str = "", *, bulk: bool = False) -> Iterator[Edit]:
        """Makes the rest of the transaction one edit. An edit inside another joins it."""
        if self._open:
            if description:
                self._open.say(description)
            yield self._open
            return
        with self._database.transaction():
            edit = Edit(description)
            self._record(edit, lambda: self._add(edit), bulk=bulk)
            yield edit

    def all(self) -> list[Edit]:
        """Newest first, without their `files`."""
        rows = self._database.rows(
            "SELECT id, time, description, undone FROM history ORDER BY id DESC"
        )
        return [Edit(text, None, id_, when, bool(undone)) for id_, when, text, undone in rows]

    def amend(self, edit: Edit, *, description: str, files: Any) -> None:
        """Says what came of an edit that was stored before its files were changed."""
        edit.description, edit.files = description, files
        with self._database.transaction():
            self._database.rows(
                "UPDATE history SET description = ?, files = ? WHERE id = ?",
                *(_stored_text(edit), _packed(json.dumps(files)) if files else None, edit.id),
            )
            self._database.rows(
                """DELETE FROM history WHERE id = ?1 AND files IS NULL
                AND NOT EXISTS (SELECT 1 FROM history_rows WHERE edit_id = ?1)""",
                edit.id,
            )

    def undo(self, edit: Edit | None = None, restore_files: RestoreFiles | None = None) -> str:
        """By default, the newest. An older one is refused if a later one touched its artists."""
        if edit and edit.id is None:
            return "That edit changed nothing."
        return self._undo_or_redo(edit.id if edit else None, restore_files, redo=False)

    def redo(self, restore_files: RestoreFiles | None = None) -> str:
        """Reverses the last undo. A new edit ends the chance."""
        return self._undo_or_redo(None, restore_files, redo=True)

    def clear(self) -> int:
        """Forgets every edit, with the pages that only they held. Returns their number."""
        with self._database.transaction():
            return self._forget("TRUE")

    def _next(self, *, redo: bool) -> int | None:
        return self._database.integer(
            "SELECT id FROM history WHERE undone ORDER BY undone DESC LIMIT 1"
            if redo
            else "SELECT max(id) FROM history WHERE undone IS NULL"
        )

    def _undo_or_redo(
        self, chosen: int | None, restore_files: RestoreFiles | None, redo: bool
    ) -> str:
        verb = "redo" if redo else "undo"
        if (edit_id := chosen or self._next(redo=redo)) is None:
            raise NotFoundError(f"There is nothing to {verb}.")
        description, files = self._stored(edit_id, undone=redo)
        notes = []
        if files:
            if restore_files is None:
                raise LibraryError(f"That edit changed files, so use `genretui {verb}`.")
            # Files go first: if this is cut short, the edit stands and can be reversed again.
            self._database.check_writable()
            notes.append(restore_files(_unpacked(files), redo))
        with self._database.transaction():
            is_next = edit_id == self._next(redo=redo)
            if not (is_next or chosen or files):  # Another program got in first.
                return self._undo_or_redo(None, None, redo)
            self._stored(edit_id, undone=redo)
            kept = _kept_note(self._revert(edit_id, strict=not is_next))
            notes.append(kept)
            if kept and not description.endswith(_PARTLY_UNDONE):
                # What was kept is no longer a part of the edit, so the next undo will not count it.
                sql = "UPDATE history SET description = description || ? WHERE id = ?"
                self._database.rows(sql, _PARTLY_UNDONE, edit_id)
            self._database.rows(
                """UPDATE history SET undone = CASE WHEN undone IS NULL
                THEN (SELECT coalesce(max(undone), 0) + 1 FROM history) END WHERE id = ?""",
                edit_id,
            )
        return " ".join(filter(None, [f"{'Redone' if redo else 'Undone'}: {description}", *notes]))

    def _stored(self, edit_id: int, *, undone: bool) -> tuple[str, bytes | None]:
        for description, files in self._database.rows(
            "SELECT description, files FROM history WHERE id = ? AND (undone NOTNULL) = ?",
            *(edit_id, undone),
        ):
            return description, files
        raise NotFoundError("That edit has been reversed already, or has left the history.")

    def _revert(self, edit_id: int, *, strict: bool) -> Kept:
        """The changes that this makes replace the edit's, so reverting again redoes it."""
        if self._open:
            raise LibraryError("An undo cannot be a part of another edit or undo.")
        changes = self._changes(edit_id)
        if strict:
            later = "SELECT id FROM history WHERE id > ? AND undone IS NULL"
            artists = _artists_in(changes)
            for other in self._database.column(later, edit_id):
                if artists & _artists_in(self._changes(other)):
                    raise LibraryError(BLOCKED_BY_LATER_EDITS)
        self._record(Edit(), lambda: self._store_changes(edit_id, self._recorder.finish()))
        self._release_bodies(edit_id)
        self._database.rows("DELETE FROM history_rows WHERE edit_id = ?", edit_id)
        return Reverter(self._database, strict=strict).revert(changes)

    def _record(self, edit: Edit, store: Callable[[], object], *, bulk: bool = False) -> None:
        def end() -> None:
            self._open, edit._is_open = None, False
            self._recorder.stop()

        self._open, edit._is_open = edit, True
        self._database.after_transaction(end)
        self._database.before_commit(store)
        self._recorder.start(bulk=bulk)

    def _add(self, edit: Edit) -> None:
        edit.description = str(edit)
        recording = self._recorder.finish()
        if not (recording.changes or edit.files):
            return
        edit.id = self._database.insert(
            "INSERT INTO history (time, description, files) VALUES (?, ?, ?)",
            edit.time,
            _stored_text(edit),
            _packed(json.dumps(edit.files)) if edit.files else None,
        )
        self._store_changes(edit.id, recording)
        self._forget("undone")
        self._forget(
            f"""id IN (SELECT id FROM (
                SELECT id, count(*) OVER newer AS edits, sum(size) OVER newer AS bytes
                FROM history WINDOW newer AS (ORDER BY id DESC)
            ) WHERE edits > {MAX_HISTORY_EDITS} OR (edits > 1 AND bytes > {MAX_HISTORY_BYTES}))"""
        )

    def _store_changes(self, edit_id: int, recording: Recording) -> None:
        run = self._database.rows
        size = 0
        for table, changes in recording.changes:
            packed = _packed(changes)
            run("INSERT INTO history_rows VALUES (?, ?, ?)", edit_id, table, packed)
            size += len(packed)
        for digest in recording.digests:
            run("INSERT INTO history_bodies VALUES (?, ?)", digest, edit_id)
        run(
            """UPDATE history SET size = ?2 + coalesce(length(files), 0) + (
                SELECT total(length(zstd)) FROM history_bodies JOIN bodies USING (digest)
                WHERE edit_id = ?1
            ) WHERE id = ?1""",
            *(edit_id, size),
        )

    def _changes(self, edit_id: int) -> dict[str, list[Change]]:
        changes: defaultdict[str, list[Change]] = defaultdict(list)
        for table, packed in self._database.rows(
            "SELECT table_name, changes FROM history_rows WHERE edit_id = ? ORDER BY rowid", edit_id
        ):
            for old, new in _unpacked(packed):
                changes[table].append((old and tuple(old), new and tuple(new)))
        return changes

    def _forget(self, condition: str) -> int:
        ids = self._database.column(f"SELECT id FROM history WHERE {condition}")
        for edit_id in ids:
            self._release_bodies(edit_id)
            self._database.rows("DELETE FROM history WHERE id = ?", edit_id)
        return len(ids)

    def _release_bodies(self, edit_id: int) -> None:
        sql = "DELETE FROM history_bodies WHERE edit_id = ? RETURNING digest"
        for digest in self._database.column(sql, edit_id):
            self._bodies.discard_if_unused(digest)


def _artists_in(changes: Mapping[str, Sequence[Change]]) -> set[int]:
    tables = ("artists", "labels", "links")  # The artist's id is their first column.
    return {row[0] for table in tables for pair in changes.get(table, ()) for row in pair if row}


def _kept_note(kept: Kept) -> str:
    notes = []
    if kept.pages:
        notes.append(f"Kept {counted(len(kept.pages), 'page(s)')} crawled since.")
    if kept.artists:
        artists = counted(len(kept.artists), "artist(s)")
        notes.append(f"Kept {artists} that later work belongs to.")
    if kept.others:
        notes.append(f"Left {counted(kept.others, 'other record(s)')} that changed since.")
    return " ".join(notes)


def _stored_text(edit: Edit) -> str:
    return str(edit).encode(errors="replace").decode()  # A file's name may not be text.


def _packed(text: str) -> bytes:
    return zstandard.compress(text.encode(), 1)


def _unpacked(packed: bytes) -> Any:
    try:
        return json.loads(zstandard.decompress(packed))
    except (zstandard.ZstdError, ValueError) as error:
        raise LibraryError("The history is damaged. `genretui history --clear` ends it.") from error
