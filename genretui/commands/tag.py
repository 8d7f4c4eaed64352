"""`tag`: from a music folder to genres in its files."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genretui.commands.common import (
    force_option,
    json_option,
    open_library,
    print_json,
    print_table,
    progress_bar,
    say,
)
from genretui.commands.crawl import run_crawl, say_questions
from genretui.commands.flags import record_flags
from genretui.core.crawling import CrawlProgress
from genretui.core.errors import InputError, OptionError
from genretui.core.progress import OnProgress, Progress
from genretui.core.settings import CrawlSettings
from genretui.core.tagging import Action, TagChange, TagSettings
from genretui.core.tracks import AUDIO_SUFFIXES
from genretui.report.tagging import HEADER, cells_of, grouped, summary_of

if TYPE_CHECKING:
    from genretui.actions.tagging.table import TrackTable
    from genretui.library.store import Library

_path = click.Path(path_type=Path, readable=False)
_CRAWL_OPTIONS = [option for option in CrawlSettings.options() if option.name != "pages"]


@click.command()
@click.argument("paths", metavar="FOLDER...", nargs=-1, required=True, type=_path)
@click.option("--write", is_flag=True, help="Write the genres. `genretui undo` restores the tags.")
@record_flags(TagSettings)
@click.option("-o", "--output", type=_path, help="Where the copy of a CSV of tracks goes.")
@force_option
@json_option
@record_flags(CrawlSettings, "crawl_settings", _CRAWL_OPTIONS)
def tag(
    paths: Sequence[Path],
    write: bool,
    output: Path | None,
    force: bool,
    as_json: bool,
    settings: TagSettings,
    crawl_settings: CrawlSettings,
) -> None:
    """Find genres for audio files, and show what would be written.

    Only the genre is written, and only where it is empty or junk. In place of folders, a CSV of
    tracks gives a copy with a genre column.
    """
    from genretui.actions.tagging import preview, writing

    paths = [Path(os.path.expanduser(path)) for path in paths]  # noqa: PTH111 (that may raise)
    table = _table_among(paths)
    if (output or force) and not table:
        raise OptionError("--output and --force are for a CSV of tracks.")
    if output == Path("-") and as_json:
        raise OptionError("The copy and the JSON cannot both go to stdout.")
    write = write or output is not None
    copy = output or (table.default_copy if table else Path())
    if table and write:
        table.check_copy(copy, force=force)
    library = open_library(create=True)
    with closing(_Bars(library)) as bars:
        if table:
            collection = preview.read_rows(library, table.tracks(), table.path.name)
        else:
            collection = preview.read_folders(
                library, paths, allow_outside=settings.allow_outside, on_progress=bars.draw
            )
        changes, end = preview.crawl_and_preview(
            library, collection, settings, crawl_settings, bars.crawl, bars.draw
        )
        due = sum(bool(change.new) for change in changes)
        write = write and not (end and end.stopped)
        if write and table:
            changes = table.write_copy(copy, changes, force=force)
        elif write:
            changes = writing.write_tags(
                library, changes, keep_time=settings.keep_time, on_progress=bars.draw
            )

    if as_json:
        print_json([_as_json(change) for change in changes])
    elif output != Path("-") and (groups := grouped(changes)):
        print_table(HEADER, map(cells_of, groups))
    if end:
        say_questions(library, {change.track.artist for change in changes if change.answer.reason})
    for change in changes:
        if change.action is Action.SKIP and change.reason != writing.STOPPED:
            say(f"Skipped {change.track.path}: {change.reason}.")
    for sentence in summary_of(changes, written=write, noun="row(s)" if table else "file(s)"):
        say(sentence)
    if write and table:
        say(f"The copy is {copy}.")
    elif any(change.new for change in changes):
        say("`genretui undo` restores the old tags." if write else "Add --write to write them.")
    failed = sum(bool(change.new) for change in changes) < due
    if failed or (end and (end.stopped or end.problem)):
        sys.exit(1)


class _Bars:
    """One bar at a time: a crawl draws its own, and may ask a question first."""

    def __init__(self, library: "Library") -> None:
        self._library = library
        self._open = ExitStack()
        self._draw: OnProgress | None = None

    def draw(self, step: Progress) -> None:
        self._draw = self._draw or self._open.enter_context(progress_bar())
        self._draw(step)

    def crawl(self, settings: CrawlSettings, artists: Sequence[str]) -> CrawlProgress:
        self.close()
        return run_crawl(self._library, settings, artists)

    def close(self) -> None:
        self._open.close()
        self._draw = None


def _table_among(paths: Sequence[Path]) -> "TrackTable | None":
    from genretui.actions.tagging.table import TrackTable

    tables = [p for p in paths if p.is_file() and p.suffix.lower() not in AUDIO_SUFFIXES]
    if tables and len(paths) > 1:
        raise InputError(f"{tables[0]} is no folder or audio file. A CSV is tagged by itself.")
    return TrackTable(tables[0]) if tables else None


def _as_json(change: TagChange) -> dict[str, object]:
    return {
        "file": change.track.path,
        "artist": change.track.artist or None,
        "old": change.old,
        "new": change.new,
        "confidence": change.answer.confidence,
        "basis": change.answer.basis,
        "action": change.action.value,
        "reason": change.reason,
    }
