"""Writing the report, or one artist's neighbours, to markdown, with a preview."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import GenretuiError
from genretui.core.files import atomic_write
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.form import Field, Form, paths, write_to
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.lines import Reader
from genretui.ui.widgets.text import hint, span
from genretui.ui.workers import jobs

_PREVIEW_ROWS = 60
"""Of any one table."""


class Export(Form):
    BINDINGS: ClassVar[Bindings] = [
        key("pagedown", "scroll_preview(1)", "Scroll the preview down", "Preview"),
        key("pageup", "scroll_preview(-1)", "Scroll the preview up"),
    ]

    def __init__(self) -> None:
        self._artist = self.app.artists.current.name if self.app.artists.current else ""
        self._offered = self._unused_name("report")
        fields = [
            Field("file", "File", self._offered, hint="Enter writes it.", complete=paths),
            Field("what", "What", "", "the report", "", [f"the neighbours of {self._artist}"]),
        ]
        super().__init__("Export", fields, lambda x: write_to(x["file"], self._write), large=True)
        self._preview = Reader()
        self._preview.can_focus = False
        self._drafts: dict[str, asyncio.Task[str]] = {}

    def content(self) -> Iterable[Widget]:
        yield from super().content()
        yield self._preview

    def on_select_changed(self) -> None:
        """This also comes once when the form opens."""
        if self.values["file"] == self._offered:
            self._offered = self._unused_name("neighbours" if self.values["what"] else "report")
            self.editors["file"].value = self._offered
        spawn(self, self._show_preview, replacing="preview")

    def on_unmount(self) -> None:
        for draft in self._drafts.values():
            draft.cancel()

    def action_scroll_preview(self, pages: int) -> None:
        self._preview.action_page(pages)

    def submitted(self, follower: Dialog | None) -> None:
        """Stays open under a question, so that another name can be given."""
        if follower:
            self.app.push_screen(follower)

    def _unused_name(self, kind: str) -> str:
        names = (f"genretui-{kind}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        busy = self.app.editor.unfinished
        return next(x for x in names if not os.path.lexists(x) and f"writing {x}" not in busy)

    def _draft(self) -> asyncio.Task[str]:
        """Made once, for the preview and the file alike."""
        what = self.values["what"]
        if what not in self._drafts:
            self._drafts[what] = asyncio.create_task(self._markdown(bool(what)))
        return self._drafts[what]

    async def _markdown(self, neighbours: bool) -> str:
        app, models = self.app, self.app.models
        await app.editor.edits_made()
        job = partial(
            jobs.report, settings=models.settings, models=models.names, notice=app.launch.notice
        )
        if neighbours:
            job = partial(
                jobs.neighbours_report, settings=models.settings, name=self._artist, k=models.k
            )
        return await app.pool.run_alone(job)

    async def _show_preview(self) -> None:
        self._preview.say(hint("Making the preview… `enter` need not wait for it."))
        try:
            markdown = await asyncio.shield(self._draft())
        except GenretuiError as error:
            self._preview.say(span(str(error), "warning"))
        else:
            self._preview.show(partial(self._preview_lines, markdown))

    def _preview_lines(self, markdown: str, width: int) -> Iterator[Text]:
        from rich.markdown import Markdown

        for block in markdown.split("\n\n"):
            lines = block.split("\n")
            shown = Markdown("\n".join(lines[:_PREVIEW_ROWS]), "ansi_dark", hyperlinks=False)
            yield from (each for each in self._preview.rendered(shown, width) if each.plain.strip())
            if len(lines) > _PREVIEW_ROWS:
                yield span(f"and {len(lines) - _PREVIEW_ROWS:,} more rows", "muted")
            yield Text()

    def _write(self, path: Path, force: bool) -> None:
        app, draft = self.app, self._draft()
        del self._drafts[self.values["what"]]  # It must outlive the form.

        async def work() -> None:
            try:
                await asyncio.to_thread(_save, path, await draft, force)
            except GenretuiError as error:
                raise GenretuiError(f"Nothing was exported. {error}") from error
            app.notify(f"Wrote {path}.")

        app.editor.see_through(f"writing {path}", work)
        self.dismiss()


def _save(path: Path, text: str, force: bool) -> None:
    with atomic_write(path, same_kind=lambda _: False, force=force) as file:
        file.write(text.encode())
