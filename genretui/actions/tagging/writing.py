"""Writing genres into audio files as one edit, and putting the old tags back."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from genretui.audio.reading import read_tags
from genretui.audio.writing import GenreChange, digest_of, remove_drafts, write_genre
from genretui.core.errors import AudioError
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.tagging import Action, TagChange
from genretui.core.tracks import GenreFields, Track, stamp_of
from genretui.core.wording import counted
from genretui.importing.music import labels_from_tags, store_labels
from genretui.library.store import Library

STOPPED = "stopped before its turn"
_CHANGED_SINCE = "changed since"
_MOST_NAMED = 3


def write_tags(
    library: Library,
    changes: Sequence[TagChange],
    *,
    keep_time: bool = False,
    on_progress: OnProgress = ignore,
    should_stop: Callable[[], bool] = lambda: False,
) -> list[TagChange]:
    """Carry out a preview, and return what came of each change. `undo` reverses it.

    Ends early on Ctrl-C, or once `should_stop()` is true.
    """
    due = [change for change in changes if change.action is Action.WRITE]
    if not due:
        return list(changes)
    # The edit is stored first, so that even a run that is killed can be undone.
    with library.undoable(f"Began to tag {counted(len(due), 'file(s)')}.") as edit:
        edit.files = _record(due, keep_time)
        _store_guesses(library, due)
    remove_drafts({Path(change.track.path).parent for change in due})
    outcomes = {c.track.path: c._replace(action=Action.SKIP, reason=STOPPED) for c in due}
    tried: list[TagChange] = []
    try:
        for change in due:
            if should_stop():
                break
            tried.append(change)
            try:
                _write(library, change.track, change.new, keep_time, change.track.stamp)
                outcomes[change.track.path] = change._replace(action=Action.WRITTEN)
            except AudioError as error:
                outcomes[change.track.path] = change._replace(action=Action.SKIP, reason=str(error))
                tried.pop()
            on_progress(Progress("Writing tags", len(tried), len(due)))
    except KeyboardInterrupt:
        pass  # The outcomes say how far it got.
    finally:
        library.history.amend(
            edit,
            description=f"Tagged {counted(len(tried), 'file(s)')}.",
            files=_record(tried, keep_time) if tried else None,
        )
    return [outcomes.get(change.track.path, change) for change in changes]


def restore_files(library: Library, record: Any, redo: bool) -> str:
    """Put back the old tags, or for a redo the new ones. It is safe to run twice."""
    restored = 0
    left: dict[str, str] = {}
    remove_drafts({Path(path).parent for path, *_ in record["files"]})
    for path, (credit, album, title), old, new in record["files"]:
        track = Track(path, "", credit, "", album, title, GenreFields(*map(tuple, old)))
        try:
            restored += _restore(library, track, new if redo else None, record["keep_time"])
        except AudioError as error:
            left[path] = str(error)
    sentence = f"{'Rewrote' if redo else 'Restored'} the tags of {counted(restored, 'file(s)')}."
    for reason, count in Counter(left.values()).most_common():
        paths = [path for path in left if left[path] == reason]
        named = ", ".join(paths[:_MOST_NAMED]) + (" and others" if count > _MOST_NAMED else "")
        sentence += f" Left {counted(count, 'file(s)')} alone ({reason}): {named}."
    return sentence


def _record(changes: Sequence[TagChange], keep_time: bool) -> dict[str, Any]:
    files = [
        (track.path, (track.credit, track.album, track.title), track.genre, answer.genres)
        for track, _, _, answer in changes
    ]
    return {"keep_time": keep_time, "files": files}


def _store_guesses(library: Library, due: Sequence[TagChange]) -> None:
    """What the next scan would make of the new tags, so that it has nothing to change."""
    new = {change.track.path: GenreFields(change.new) for change in due}
    was_written = library.tracks.was_written()
    labels = labels_from_tags(
        library,
        (t._replace(genre=new[t.path]) if t.path in new else t for t in library.tracks.all()),
        lambda track: track.path in new or was_written(track),
        guesses_for={change.track.artist for change in due},
    )
    store_labels(library, labels)


def _write(
    library: Library, track: Track, genre: Sequence[str] | GenreFields, keep_time: bool, stamp: str
) -> None:
    def note(change: GenreChange) -> None:
        is_ours = not isinstance(genre, GenreFields)
        with library.database.transaction(revise=False):
            if is_ours or library.tracks.written_digest(track.path, change.new):
                library.tracks.note_written(track._replace(genre=change.new), change.digest)

    path = Path(track.path)
    change = write_genre(path, genre, stamp=stamp, keep_time=keep_time, before_swap=note)
    with suppress(OSError), library.database.transaction(revise=False):
        if isinstance(genre, GenreFields):
            library.tracks.forget_written(track.path, change.old)
        library.tracks.renew(track.path, stamp_of(path.stat()), change.new)


def _restore(library: Library, old: Track, new: Sequence[str] | None, keep_time: bool) -> bool:
    """Whether the file had to be changed. `old` is the track as it was before it was tagged."""
    path = Path(old.path) if Path(old.path).exists() else _moved(library, old)
    try:
        stamp = stamp_of(path.stat())
    except OSError as error:
        raise AudioError("not found") from error
    now = Track.of(str(path), stamp, read_tags(path))
    is_old = now.genre.values == old.genre.values
    digest = library.tracks.written_digest(old.path, now.genre)
    if new is None:
        if is_old:
            return False
        if digest != digest_of(path):
            raise AudioError(_CHANGED_SINCE)
    elif not is_old or (now.credit, now.album, now.title) != (old.credit, old.album, old.title):
        if digest:
            return False
        raise AudioError(_CHANGED_SINCE)
    _write(library, now, old.genre if new is None else new, keep_time, stamp)
    return True


def _moved(library: Library, old: Track) -> Path:
    """Where a later scan found the same file, if one did."""
    for track in library.tracks.with_titles(old.album, old.title):
        digest = library.tracks.written_digest(old.path, track.genre)
        with suppress(AudioError):
            if digest and digest == digest_of(Path(track.path)):
                return Path(track.path)
    return Path(old.path)
