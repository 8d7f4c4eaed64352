"""Writing the report, one artist's neighbours or the artists with their genres, with a preview."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import GenretuiError, InputError
from genretui.core.files import atomic_write
from genretui.report.spreadsheet import artist_rows, csv_file
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.form import Field, Form, Values, paths, typed_path, write_to
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.lines import Reader
from genretui.ui.widgets.text import hint, span
from genretui.ui.workers import jobs

_PREVIEW_ROWS = 60
"""Of any one table."""
_ARTISTS = "the artists and their genres, as CSV"
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".txt", "")


class Export(Form):
    BINDINGS: ClassVar[Bindings] = [
        key("pagedown", "scroll_preview(1)", "Scroll the preview down", "Preview"),
        key("pageup", "scroll_preview(-1)", "Scroll the preview up"),
    ]

    def __init__(self) -> None:
        self._artist = self.app.artists.current.name if self.app.artists.current else ""
        self._offered = self._unused_name("")
        fields = [
            Field("file", "File", self._offered, hint="Enter writes it.", complete=paths),
            Field(
                "what",
                "What",
                "",
                "the report",
                "",
                [_ARTISTS, f"the neighbours of {self._artist}"],
            ),
        ]
        super().__init__("Export", fields, self._check, large=True)
        self._preview = Reader()
        self._preview.can_focus = False
        self._drafts: dict[str, asyncio.Task[bytes]] = {}

    def content(self) -> Iterable[Widget]:
        yield from super().content()
        yield self._preview

    def on_select_changed(self) -> None:
        """This also comes once when the form opens."""
        if self.values["file"] == self._offered:
            self._offered = self._unused_name(self.values["what"])
            self.editors["file"].value = self._offered
        spawn(self, self._show_preview, replacing="preview")

    def on_input_changed(self) -> None:
        """The name of a CSV file chooses the artists."""
        if typed_path(self.values["file"]).suffix.lower() == ".csv":
            self.editors["what"].value = _ARTISTS

    def on_unmount(self) -> None:
        for draft in self._drafts.values():
            draft.cancel()

    def action_scroll_preview(self, pages: int) -> None:
        self._preview.action_page(pages)

    def submitted(self, follower: Dialog | None) -> None:
        """Stays open under a question, so that another name can be given."""
        if follower:
            self.app.push_screen(follower)

    def _check(self, values: Values) -> Dialog | None:
        suffix = typed_path(values["file"]).suffix.lower()
        if suffix not in ((".csv",) if values["what"] == _ARTISTS else _MARKDOWN_SUFFIXES):
            raise InputError(
                "Name a .md file for the report or the neighbours, or a .csv file for the artists."
            )
        return write_to(values["file"], self._write)

    def _unused_name(self, what: str) -> str:
        kind = {"": "report{}.md", _ARTISTS: "artists{}.csv"}.get(what, "neighbours{}.md")
        names = (f"genretui-{kind}".format(f"-{n}" if n > 1 else "") for n in count(1))
        busy = self.app.editor.unfinished
        return next(x for x in names if not os.path.lexists(x) and f"writing {x}" not in busy)

    def _draft(self) -> asyncio.Task[bytes]:
        """Made once, for the preview and the file alike."""
        what = self.values["what"]
        if what not in self._drafts:
            self._drafts[what] = asyncio.create_task(self._make(what))
        return self._drafts[what]

    async def _make(self, what: str) -> bytes:
        app, name = self.app, self._artist
        settings, models, k = app.models.settings, app.models.names, app.models.k
        await app.editor.edits_made()
        if what == _ARTISTS:
            return csv_file(artist_rows(app.artists.all))
        job = partial(jobs.report, settings=settings, models=models, notice=app.launch.notice)
        if what:
            job = partial(jobs.neighbours_report, settings=settings, name=name, k=k)
        return (await app.pool.run_alone(job)).encode()

    async def _show_preview(self) -> None:
        self._preview.say(hint("Making the preview… `enter` need not wait for it."))
        try:
            text = (await asyncio.shield(self._draft())).decode("utf-8-sig")
        except GenretuiError as error:
            self._preview.say(span(str(error), "warning"))
        else:
            if self.values["what"] == _ARTISTS:
                self._preview.show(lambda _: map(span, text.splitlines()))
            else:
                self._preview.show(partial(self._preview_lines, text))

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

        app.editor.track(f"writing {path}", work)
        self.dismiss()


def _save(path: Path, content: bytes, force: bool) -> None:
    with atomic_write(path, same_kind=lambda _: False, force=force) as file:
        file.write(content)
