"""The jobs of the Tags pane. A collection's thousands of tracks reach the app only as bytes."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genretui.core.tagging import Action, TagSettings
from genretui.report.tagging import ChangeGroup, grouped, summary_of
from genretui.ui.workers.process import WorkerContext

_NAMED = 1000


@dataclass(frozen=True)
class PreviewTable:
    groups: Sequence[ChangeGroup]
    summary: Sequence[str]
    skipped: Sequence[tuple[str, str]]
    """Paths, and why."""
    due: bytes
    """The changes to write, so that what is written is what was shown."""
    to_crawl: Sequence[str]
    pages: int

    @property
    def files(self) -> int:
        """How many would be written."""
        return sum(group.files for group in self.groups if group.change.new)


def read(context: WorkerContext, folder: Path) -> bytes:
    from genretui.actions.tagging.preview import read_folders

    return pickle.dumps(read_folders(context.library, [folder], on_progress=context.report))


def preview(
    context: WorkerContext, collection: bytes, settings: TagSettings, crawled: int | None
) -> PreviewTable:
    """`crawled` is None where no crawl is to follow."""
    from genretui.actions.tagging import preview as previews

    crawled = previews.CRAWLS if crawled is None else crawled
    found = previews.preview(context.library, pickle.loads(collection), settings, crawled)
    changes = found.changes
    return PreviewTable(
        grouped(changes),
        summary_of(changes, written=False),
        [(c.track.path, c.reason) for c in changes if c.action is Action.SKIP][:_NAMED],
        pickle.dumps([change for change in changes if change.new]),
        found.to_crawl,
        found.pages,
    )


def write(context: WorkerContext, due: bytes, keep_time: bool) -> str:
    from genretui.actions.tagging.writing import write_tags

    done = write_tags(
        context.library,
        pickle.loads(due),
        keep_time=keep_time,
        on_progress=context.report,
        should_stop=context.should_stop,
    )
    undo = ["Press u to undo."] if any(change.new for change in done) else []
    return " ".join(summary_of(done, written=True) + undo)
