"""A music folder's old and new genres, by artist, and the key that writes them."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from platformdirs import user_music_path
from rich.text import Text
from textual.signal import Signal

from genretui.core.errors import GenretuiError, InputError
from genretui.core.progress import Progress
from genretui.core.tagging import TagSettings
from genretui.core.wording import counted
from genretui.report.tagging import HEADER, cells_of
from genretui.ui.dialogs.dialog import Confirmation
from genretui.ui.dialogs.form import Field, Form, Values, paths, typed_path
from genretui.ui.dialogs.options import field_for
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import ListPane
from genretui.ui.state.crawler import Phase
from genretui.ui.state.tasks import Throttle, spawn
from genretui.ui.widgets.text import cell, clock, hint, line, span
from genretui.ui.workers import tagging

_INTRODUCTION = "You will see what would change first. No file is written until you say so."
_ALL_COLUMNS = 90


class TagsPane(ListPane):
    NAME = "Tags"
    BINDINGS: ClassVar[Bindings] = [
        key("f", "choose", "Choose a music folder, and how to tag it", "Folder"),
        key("W", "write", "Write the new genres into the files, after a question", "Write"),
        key("enter", "open", "Go to the artist in the list", "Artist"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._typed: Values = {}
        self._settings = TagSettings()
        self._collection: bytes | None = None
        self._shown: tagging.PreviewTable | None = None
        self._doing = ""
        """What must finish before the preview can be written, in words."""
        self._outdated = False
        self._problem = ""
        self._crawl_ended = asyncio.Event()
        self._worker = self.app.pool.worker(writes=True)
        self._refreshing = Throttle(self, self._refresh, least=2, ratio=4)

    def signals(self) -> Iterable[Signal[None]]:
        return self.app.crawler.changed, self.app.editor.changed

    def on_mount(self) -> None:
        self.app.crawler.ended.subscribe(self, lambda _: self._crawl_ended.set(), immediate=True)
        self.artists.reloaded.subscribe(self, self._library_changed, immediate=True)
        self.app.crawler.ended.subscribe(self, self._library_changed, immediate=True)

    def action_choose(self) -> None:
        if self.app.launch.notice:
            raise InputError("The demo forgets its library, so it could never undo a tag.")
        usual = user_music_path()
        folder = self.app.preferences.options.get("music") or (str(usual) if usual.is_dir() else "")
        fields = [
            Field("music", "Folder", folder, hint="Tab completes a path.", complete=paths),
            *(
                field_for(option, self._typed.get(option.name, ""))
                for option in TagSettings.options()
                if option.in_form
            ),
        ]
        self.app.push_screen(Form("Tag my music", fields, self._start, introduction=_INTRODUCTION))

    def _start(self, values: Values) -> None:
        folder = typed_path(values["music"])
        if not values["music"].strip() or not folder.is_dir():
            raise InputError("Give the name of a folder of audio files.")
        self._settings, self._typed = TagSettings().parsed(values), values
        self.app.set_options({"music": str(folder.absolute())})
        self._refreshing.cancel()
        self._collection, self._shown, self._problem, self._outdated = None, None, "", False
        spawn(self, lambda: self._prepare(folder), replacing="preview")

    async def _prepare(self, folder: Path) -> None:
        app = self.app
        try:
            self._say("reading the files")
            if not self.display:
                app.notify(f"Reading {folder}…")
            await app.editor.edits_made()
            self._collection = await self._worker.run(
                lambda context: tagging.read(context, folder), self._note
            )
            await self.artists.catch_up()
            app.call_after_refresh(app.main.show_zoomed, self.NAME)
            crawled = 0
            while (shown := await self._preview(crawled)).to_crawl:
                self._say("crawling")
                self._crawl_ended.clear()
                app.crawler.start(shown.to_crawl, pages=shown.pages)
                await self._crawl_ended.wait()
                self._say("classifying")
                if app.crawler.phase is not Phase.DONE:
                    await self._preview(None)
                    break
                crawled += 1
        except GenretuiError as error:
            self._problem = str(error)
            self._say("")
            raise
        self._say("")

    async def _preview(self, crawled: int | None) -> tagging.PreviewTable:
        collection, settings = self._collection, self._settings
        assert collection
        self._shown = await self._worker.run(
            lambda context: tagging.preview(context, collection, settings, crawled)
        )
        return self._shown

    def _library_changed(self, _: None) -> None:
        """A new page, a new label or an undo changes what would be written."""
        if self._shown:
            self._outdated = True
            self._refreshing.request(at_once=not self.app.crawler.active)
            self.invalidate()

    async def _refresh(self) -> None:
        revision = self.app.library.revision
        try:
            await self._preview(None)
        except GenretuiError as error:
            self._shown, self._problem = None, str(error)
        self._outdated = bool(self._shown) and self.app.library.revision != revision
        if self._outdated:
            self._refreshing.request()
        self.invalidate()

    @property
    def _waiting_for(self) -> str:
        saving = "saving" if self.app.editor.unfinished else ""
        return self._doing or saving or ("updating" if self._outdated else "")

    def _note(self, progress: Progress) -> None:
        self._say(f"reading {progress.done:,} of {progress.total:,} files")

    def _say(self, doing: str) -> None:
        self._doing = doing
        self.invalidate()

    def action_write(self) -> None:
        if not self._shown and not self._doing:
            raise InputError("Choose a music folder first, with f.")
        if self._waiting_for or not self._shown:
            raise InputError(f"The preview is not ready: still {self._waiting_for}.")
        due, keep_time = self._shown.due, self._settings.keep_time
        files = self._shown.files
        if not files:
            raise InputError("There is nothing to write.")

        def write() -> None:
            self.app.editor.run(
                lambda context: tagging.write(context, due, keep_time), doing="writing tags"
            )

        question = f"Write the genre of {counted(files, 'file(s)')}? Nothing else changes."
        self.app.push_screen(
            Confirmation("Write tags?", f"{question} You can undo it.", "write", write)
        )

    def action_open(self) -> None:
        if artist := self._artist:
            self.go_to("Artists", artist)

    @property
    def _artist(self) -> str | None:
        groups = self._shown.groups if self._shown else ()
        return groups[self.cursor].change.track.artist if self.cursor < len(groups) else None

    def cursor_moved(self) -> None:
        """So that the keys that label and explain an artist apply to this one."""
        if artist := self._artist:
            self.artists.select(artist)

    def reload(self) -> None:
        if self.app.main.pane is self:
            self.cursor_moved()  # Another artist may have come under the cursor.
        super().reload()

    def on_focus(self) -> None:
        self.cursor_moved()

    def caption(self) -> str:
        left = self.app.crawler.progress.seconds_left if self._doing == "crawling" else None
        if left:
            return f"crawling, about {clock(left)} left"
        return f"{self._waiting_for}…" if self._waiting_for else ""

    def count(self) -> int:
        return len(self._shown.groups) + len(self._shown.skipped) if self._shown else 0

    def head(self, width: int) -> list[Text]:
        if not self._shown:
            return []
        is_ready = self._shown.files and not self._waiting_for
        first, *others = self._shown.summary
        lines = [line(span(first, "bold"), " ", hint("`W` writes." if is_ready else ""))]
        lines += self.wrapped(span(" ".join(others), "muted"), width, 2) if others else []
        titles = self._cells([title.lower() for title in HEADER], width, ["muted"] * len(HEADER))
        return [*lines, titles] if self.count() else lines

    def row(self, index: int, width: int) -> list[Text]:
        assert self._shown
        groups = self._shown.groups
        if index >= len(groups):
            path, reason = self._shown.skipped[index - len(groups)]
            return [line(span(f"Skipped {Path(path).name}: ", "warning"), span(reason, "muted"))]
        why = "muted" if groups[index].change.new else "warning"
        styles = ["", "muted", "muted", "good", "", why]
        return [self._cells(list(map(str, cells_of(groups[index]))), width, styles)]

    def _cells(self, texts: list[str], width: int, styles: list[str]) -> Text:
        artist, files, old, new, sure, why = texts
        share = (width - 14) // (4 if width >= _ALL_COLUMNS else 3)
        if width < _ALL_COLUMNS and not new:  # The reason takes the place of the new genre.
            new, styles = why, [*styles[:3], styles[5], *styles[4:]]
        widths = (
            share - 1,
            6,
            share - 4,
            share if width < _ALL_COLUMNS else share - 4,
            4,
            share + 8,
        )
        parts = zip((artist, files.rjust(5), old, new, sure, why), widths, styles, strict=True)
        cells = [cell(text, size, style) for text, size, style in parts]
        return Text(" ").join(cells if width >= _ALL_COLUMNS else cells[:5])

    def foot(self, width: int) -> list[Text]:
        if not self._shown or not self.count():
            return []
        groups = self._shown.groups
        if self.cursor >= len(groups):
            return [span(self._shown.skipped[self.cursor - len(groups)][0], "muted")]
        why = span(cells_of(groups[self.cursor])[-1])
        return [line(("Why: ", "muted"), why, hint(". `t` labels, `w` explains."))]

    def placeholder(self) -> Text:
        if self._problem:
            return span(self._problem, "warning")
        if self._doing:
            return hint("Working…")
        if self._shown:
            return hint("There is nothing to write. `f` offers to replace genres.")
        return hint("`f` chooses a music folder,\nand shows the genres that its files would get.")
