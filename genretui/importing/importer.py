"""Importing lists and folders, all or nothing."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from genretui.core.errors import InputError, OptionError
from genretui.core.files import is_database
from genretui.core.groups import groups_past
from genretui.core.imports import LAYOUTS, ImportSummary
from genretui.core.limits import MIB
from genretui.core.options import checked_choice
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.importing import music
from genretui.importing.files import STDIN
from genretui.importing.formats.entries import Entry, ImportContext
from genretui.importing.formats.lists import read_list
from genretui.importing.writer import EntryWriter
from genretui.library.bodies import Packed, pack
from genretui.library.store import Library

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]
Batch = list[tuple[Entry, Packed | None]]

_BATCH_BYTES = MIB
_BYTES_AN_ENTRY = 2048  # Counted on top of a page, so that rows with none also fill a batch.


def import_paths(
    library: Library,
    paths: Paths,
    *,
    layout: str | None = None,
    relabel: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
    allow_outside: bool = False,
    on_progress: OnProgress = ignore,
) -> ImportSummary:
    """Genres go after an artist's own, or with `relabel` in their place. `-` is stdin."""
    layout = layout and checked_choice(layout, LAYOUTS, "layout")
    context = ImportContext(
        encoding and _checked_encoding(encoding), allow_outside, tree=library.genres.tree
    )
    database = library.database
    ordered = _lists_first(paths)
    music_folders = [] if layout else [path for path in ordered if music.is_music(path)]
    title = f"Imported {_named(ordered)}."
    with (
        database.bulk_load(),
        database.rolled_back() if dry_run else library.undoable(title, bulk=True) as edit,
    ):
        writer = EntryWriter(library, relabel=relabel)
        for path in (path for path in ordered if path not in music_folders):
            context.artists = library.artists.names()
            context.genres = [genre.name for genre in library.genres.all()]
            done = 0
            for batch in _compressed_batches(_entries(path, layout, context)):
                for entry, packed in batch:
                    writer.add(entry, packed)
                done += len(batch)
                on_progress(Progress(f"Importing {path.name}", done, 0))
            if not done:
                context.notes.append(f"{path} lists no artists.")
        summary = writer.finish(context)
        if music_folders:
            scan = music.scan_folders(
                library, music_folders, allow_outside=allow_outside, on_progress=on_progress
            )
            summary += music.store_scan(library, scan, relabel=relabel)
        if edit and edit.description == title:  # It is no part of a larger edit.
            edit.description = f"{title} {summary.changes}".rstrip()
        return summary


@contextmanager
def library_from(paths: Paths, layout: str | None = None) -> Iterator[Library]:
    """A library of just these lists and folders, which is deleted afterwards."""
    from tempfile import TemporaryDirectory

    with (
        TemporaryDirectory(prefix="genretui-") as folder,
        Library(Path(folder, "library.db"), create=True) as library,
    ):
        library.database.durable = False
        import_paths(library, paths, layout=layout)
        yield library


def _lists_first(paths: Paths) -> list[Path]:
    """So that a folder can match the names in a list, whichever is given first."""
    given = [paths] if isinstance(paths, str | PathLike) else paths
    # Path.expanduser would fail on a name such as "~$artists.csv".
    return sorted(map(Path, map(os.path.expanduser, given)), key=Path.is_dir)


def _named(paths: list[Path]) -> str:
    names = ["stdin" if path == STDIN else path.absolute().name for path in paths]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more"


def _checked_encoding(name: str) -> str:
    try:
        b"artist, ".decode(name, "ignore")
    except (LookupError, ValueError) as error:
        raise OptionError(f"There is no encoding “{name}”. Try cp1252 or shift_jis.") from error
    return name


def _entries(path: Path, layout: str | None, context: ImportContext) -> Iterator[Entry]:
    if path.is_dir():
        from genretui.importing.formats.folders import read_folder

        return read_folder(path, layout, context)
    if path.name.startswith("~$"):
        raise InputError(f"{path} is Excel's lock file. Import the file whose name has no “~$”.")
    if path != STDIN and is_database(path):
        raise InputError(f"{path} is a database. To copy a library, `dump` it and import the dump.")
    return read_list(path, context)


def _compressed_batches(entries: Iterable[Entry]) -> Iterator[Batch]:
    """Pages are compressed on a second core, just one batch ahead so that memory stays flat."""

    def compressed(batch: list[Entry]) -> Batch:
        return [
            (e, pack(e.page.body) if e.page and e.page.body is not None else None) for e in batch
        ]

    def size_of(entry: Entry) -> int:
        return _BYTES_AN_ENTRY + len((entry.page and entry.page.body) or b"")

    with ThreadPoolExecutor(max_workers=1) as pool:
        ahead = pool.submit(compressed, [])
        for batch in groups_past(_BATCH_BYTES, entries, size_of):
            ready, ahead = ahead, pool.submit(compressed, batch)
            yield ready.result()
        yield ahead.result()
