"""Writing the report, or one artist's neighbours, to markdown, with a preview."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from rich.theme import Theme
from textual.widget import Widget

from genretui import api
from genretui.core.errors import GenretuiError, InputError
from genretui.core.files import atomic_write
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.fields import Field, paths, typed_path
from genretui.ui.dialogs.form import Form, Values
from genretui.ui.dialogs.menu import Confirmation
from genretui.ui.drawing.cells import hint, span
from genretui.ui.drawing.palette import Palette
from genretui.ui.drawing.reader import Reader
from genretui.ui.keys import Bindings, key
from genretui.ui.state.session import Session

_PREVIEW_ROWS = 60
"""Of any one table."""


class Export(Form):
    BINDINGS: ClassVar[Bindings] = [
        key("pagedown", "scroll_preview(1)", "Scroll the preview down", "Preview"),
        key("pageup", "scroll_preview(-1)", "Scroll the preview up"),
    ]

    def __init__(self, session: Session) -> None:
        self._session = session
        self._artist = session.roster.current.name if session.roster.current else ""
        self._offered = self._unused_name("report")
        fields = [
            Field("file", "File", self._offered, hint="Enter writes it.", complete=paths),
            Field("what", "What", "", "the report", "", [f"the neighbours of {self._artist}"]),
        ]
        super().__init__("Export", fields, self._check, large=True)
        self._preview = Reader()
        self._preview.can_focus = False
        self._worker = session.background.worker(api.Jobs)
        self._drafts: dict[str, asyncio.Task[str]] = {}
        self._writing = False

    def content(self) -> Iterable[Widget]:
        yield from super().content()
        yield self._preview

    def on_mount(self) -> None:
        self._session.hub.spawn(self._show_preview, replacing="preview")

    def on_chooser_changed(self) -> None:
        if self.values["file"] == self._offered:
            self._offered = self._unused_name("neighbours" if self.values["what"] else "report")
            self.editors["file"].value = self._offered
        self.on_mount()

    def on_unmount(self) -> None:
        if not self._writing:
            self._worker.stop()

    def action_scroll_preview(self, pages: int) -> None:
        self._preview.action_page(pages)

    def submitted(self, follower: Dialog | None) -> None:
        """Stays open under a question, so that another name can be given."""
        if follower:
            self.app.push_screen(follower)

    def _unused_name(self, kind: str) -> str:
        names = (f"genretui-{kind}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        busy = self._session.editor.unfinished
        return next(x for x in names if not os.path.lexists(x) and f"writing {x}" not in busy)

    def _draft(self) -> asyncio.Task[str]:
        """Made once, for the preview and the file alike."""
        what = self.values["what"]
        if what not in self._drafts:
            self._drafts[what] = asyncio.create_task(self._markdown(bool(what)))
        return self._drafts[what]

    async def _markdown(self, neighbours: bool) -> str:
        from genretui.report.markdown import neighbours_markdown, report_markdown

        session, run = self._session, self._worker.run
        await session.editor.edits_made()
        settings, models = session.evaluator.settings, session.evaluator.models
        if neighbours:
            found = await run(api.Jobs.neighbours, settings, self._artist, session.k, False)
            return neighbours_markdown(found)
        return await run(
            api.Jobs.write_up, settings, models, session.launch.notice, report_markdown
        )

    async def _show_preview(self) -> None:
        self._preview.say(hint("Making the preview… `enter` need not wait for it.", self.palette))
        try:
            markdown = await asyncio.shield(self._draft())
        except GenretuiError as error:
            self._preview.say(span(str(error), self.palette.warning))
        else:
            self._preview.top = 0
            self._preview.show(partial(self._preview_lines, markdown))

    def _preview_lines(self, markdown: str, width: int) -> Iterator[Text]:
        from rich.markdown import Markdown

        theme = _markdown_theme(self.palette)
        for block in markdown.split("\n\n"):
            lines = block.split("\n")
            shown = Markdown("\n".join(lines[:_PREVIEW_ROWS]), "ansi_dark", hyperlinks=False)
            with self.app.console.use_theme(theme):
                drawn = self._preview.rendered(shown, width)
            yield from (each for each in drawn if each.plain.strip())
            if len(lines) > _PREVIEW_ROWS:
                yield span(f"and {len(lines) - _PREVIEW_ROWS:,} more rows", self.palette.muted)
            yield Text()

    def _check(self, values: Values) -> Dialog | None:
        path = writable_path(values["file"])
        return confirm_overwrite(path, partial(self._write, path))

    def _write(self, path: Path) -> None:
        draft, self._writing = self._draft(), True

        async def work() -> None:
            try:
                await asyncio.to_thread(_save, path, await draft)
            except GenretuiError as error:
                raise GenretuiError(f"Nothing was exported. {error}") from error
            finally:
                self._worker.stop()
            self._session.hub.tell(f"Wrote {path}.")

        self._session.editor.see_through(f"writing {path}", work)
        self.dismiss()


def writable_path(typed: str) -> Path:
    path = typed_path(typed)
    if not typed.strip() or path.is_dir():
        raise InputError("Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    return path


def confirm_overwrite(path: Path, write: Callable[[], None]) -> Dialog | None:
    """Writes at once if nothing is there."""
    if path.exists():
        return Confirmation("Overwrite?", f"{path} exists already.", "overwrite it", write)
    write()
    return None


def _markdown_theme(palette: Palette) -> Theme:
    styles = {
        **dict.fromkeys(("h1", "h2"), palette.primary + palette.bold),
        **dict.fromkeys(("h3", "h4", "code"), palette.accent),
        **dict.fromkeys(("block_quote", "table.header", "item.bullet"), palette.muted),
        "table.border": palette.faint,
    }
    return Theme({f"markdown.{name}": style for name, style in styles.items()})


def _save(path: Path, markdown: str) -> None:
    with atomic_write(path) as file:
        file.write(markdown.encode())
