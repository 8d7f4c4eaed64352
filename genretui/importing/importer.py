"""Importing lists and folders, all or nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.files import is_database
from genretui.core.imports import LAYOUTS, ImportSummary
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.settings import checked_choice
from genretui.importing.formats.entries import Entry, Remarks
from genretui.importing.formats.lists import read_list
from genretui.importing.merging import Merger
from genretui.importing.packing import packed_batches
from genretui.library.store import Library

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]


def import_paths(
    library: Library,
    paths: Paths,
    *,
    layout: str | None = None,
    relabel: bool = False,
    dry_run: bool = False,
    on_progress: OnProgress = ignore,
) -> ImportSummary:
    """Genres go after an artist's own, or with `relabel` in their place."""
    layout = layout and checked_choice(layout, LAYOUTS, "layout")
    remarks = Remarks()
    database = library.database
    with database.bulk_load(), database.rehearsal() if dry_run else database.transaction():
        merger = Merger(library, relabel=relabel)
        for path in _lists_first(paths):
            done = 0
            for batch in packed_batches(_entries(library, path, layout, remarks)):
                for entry, packed in batch:
                    merger.add(entry, packed)
                done += len(batch)
                on_progress(Progress(f"Importing {path.name}", done, 0))
            if not done:
                remarks.notes.append(f"{path} lists no artists.")
        return merger.finish(remarks)


@contextmanager
def library_from(paths: Paths, layout: str | None = None) -> Iterator[Library]:
    """A library of just these lists and folders, which is deleted afterwards."""
    from tempfile import TemporaryDirectory

    with (
        TemporaryDirectory(prefix="genretui-") as folder,
        Library(Path(folder, "library.db"), create=True) as library,
    ):
        import_paths(library, paths, layout=layout)
        yield library


def _lists_first(paths: Paths) -> list[Path]:
    """So that a folder can match the names in a list, whichever is given first."""
    given = [paths] if isinstance(paths, str | PathLike) else paths
    return sorted((Path(path).expanduser() for path in given), key=Path.is_dir)


def _entries(library: Library, path: Path, layout: str | None, remarks: Remarks) -> Iterator[Entry]:
    if path.is_dir():
        from genretui.importing.formats.folders import Known, read_folder

        known = Known.of(library.artists.names(), (genre.name for genre in library.genres.all()))
        return read_folder(path, layout, known, remarks)
    if is_database(path):
        raise InputError(f"{path} is a database. To copy a library, `dump` it and import the dump.")
    return read_list(path, remarks)
