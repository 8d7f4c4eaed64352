"""A page's text: the blocks that an extraction method keeps, and those that it drops."""

import webbrowser
from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import GenretuiError
from genretui.core.imports import counted
from genretui.core.names import printable
from genretui.core.pages import Block, Extraction, PageLink
from genretui.core.settings import METHODS
from genretui.core.urls import checked_url
from genretui.ui.dialogs.dialog import Viewer
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.text import (
    hint,
    line,
    short_url,
    span,
)
from genretui.ui.workers import jobs
from genretui.ui.workers.worker import WorkerPool

_PIECE = 5_000
"""Characters wrapped at a time, so that a huge block cannot hold up the keys."""


class PageView(Viewer):
    BINDINGS: ClassVar[Bindings] = [
        key("m", "turn_method(1)", "Try the next extraction method on this page", "Method"),
        key("M", "turn_method(-1)", "Try the method before"),
        key("v", "toggle_dropped", "Show or hide the dropped blocks", "Dropped"),
        key("b", "browse", "Open the page in your browser", "Browser"),
    ]

    def __init__(self, link: PageLink) -> None:
        self._place = short_url(link.url) if link.url else link.source
        super().__init__(self._place)
        self._link = link
        self._method = self.app.models.settings.method or self.app.library.method
        self._extraction = Extraction()
        self._with_dropped = True

    def on_mount(self) -> None:
        spawn(self, self._extract, replacing="page")

    async def _extract(self) -> None:
        self.reader.say(hint(f"Extracting by {self._method}…"))
        page_id, method = self._link.page_id, self._method
        try:
            found = await self.app.pool.run_alone(lambda x: jobs.extraction(x, page_id, method))
        except GenretuiError as error:
            self._extraction = Extraction()
            self.reader.say(span(f"{self._method}: {error}", "warning"))
            return
        self._extraction = found
        self.set_heading(found.title or self._place)
        if found.block_texts:
            self.reader.show(self.lines)
        else:
            why = self._link.reason or self._link.doc_type or self._link.outcome
            self.reader.say(span(f"This page has no text ({why}).", "muted"))

    def lines(self, width: int) -> Iterator[Text]:
        blocks = self._extraction.blocks
        yield from self.reader.wrapped(span(self._place, "muted"), width)
        total = counted(len(blocks), "block(s)")
        kept = f" keeps {sum(block.kept for block in blocks):,} of {total}   "
        legend = line(("┃ ", "good"), "kept  ", ("× dropped", "muted"))
        yield line((self._method, "key"), kept, legend if self._with_dropped else "")
        yield Text()
        for is_kept, run in groupby(blocks, lambda block: block.kept):
            if is_kept:
                for block in run:
                    yield from self._block_lines(block, width)
            elif self._with_dropped:
                # Run together, as a menu has hundreds of blocks of a word each.
                joined = " · ".join(block.text for block in run)
                yield from self._block_lines(Block(joined, kept=False), width)

    def _block_lines(self, block: Block, width: int) -> Iterator[Text]:
        margin = ("┃ ", "good") if block.kept else ("× ", "faint")
        for paragraph in block.text.splitlines():
            for start in range(0, len(paragraph) or 1, _PIECE):
                piece = span(paragraph[start : start + _PIECE], "" if block.kept else "muted")
                yield from (line(margin, each) for each in self.reader.wrapped(piece, width - 2))
        if len(block.text) > width or not block.kept:
            yield Text()

    def as_text(self) -> str:
        return "".join(f"{printable(each)}\n" for each in self._extraction.text.splitlines())

    def action_turn_method(self, steps: int) -> None:
        self._method = METHODS[(METHODS.index(self._method) + steps) % len(METHODS)]
        self.on_mount()

    def action_toggle_dropped(self) -> None:
        self._with_dropped = not self._with_dropped
        if self._extraction.block_texts:
            self.reader.show(self.lines)

    def action_browse(self) -> None:
        open_in_browser(self, self.app.pool, self._link)


def open_in_browser(owner: Widget, pool: WorkerPool, link: PageLink) -> None:
    """From a worker, where a browser's chatter cannot reach the screen."""

    async def work() -> None:
        if not link.url:
            raise GenretuiError("This page was imported, and has no URL.")
        url = checked_url(link.url)
        opened = await pool.run_alone(lambda _: webbrowser.open(url))
        owner.app.notify(f"Opened {url}" if opened else f"No browser was found for {url}")

    spawn(owner.app, work)
