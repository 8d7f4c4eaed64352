"""A page's text: the blocks that an extraction method keeps, and those that it drops."""

import webbrowser
from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import GenretuiError
from genretui.core.names import printable
from genretui.core.pages import MeasuredBlock, PageLink
from genretui.core.settings import METHODS
from genretui.core.urls import checked_url
from genretui.core.wording import counted
from genretui.report.blocks import MEASURES_HEADER, LengthHistogram, measures_of
from genretui.ui.dialogs.dialog import Viewer
from genretui.ui.keys import Bindings, cycled, key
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
_MARGINS = {True: ("┃ ", "good"), False: ("× ", "faint")}
_STYLES = {True: "", False: "muted"}


class PageView(Viewer):
    BINDINGS: ClassVar[Bindings] = [
        key("m", "turn_method(1)", "Try the next extraction method on this page", "Method"),
        key("M", "turn_method(-1)", "Try the method before"),
        key("v", "toggle_dropped", "Show or hide the dropped blocks", "Dropped"),
        key(
            "w",
            "toggle_measures",
            "Show each block's words and densities, with a histogram",
            "Words",
        ),
        key("b", "browse", "Open the page in your browser", "Browser"),
    ]

    def __init__(self, link: PageLink) -> None:
        self._place = short_url(link.url) if link.url else link.source
        super().__init__(self._place)
        self._link = link
        self._method = self.app.models.settings.method or self.app.library.method
        self._blocks: list[MeasuredBlock] = []
        self._with_dropped, self._with_measures = True, False

    def on_mount(self) -> None:
        spawn(self, self._extract, replacing="page")

    async def _extract(self) -> None:
        self.reader.say(hint(f"Extracting by {self._method}…"))
        page_id, method = self._link.page_id, self._method
        try:
            title, self._blocks = await self.app.pool.run_alone(
                lambda x: jobs.extraction(x, page_id, method)
            )
        except GenretuiError as error:
            self._blocks = []
            self.reader.say(span(f"{self._method}: {error}", "warning"))
            return
        self.set_heading(title or self._place)
        if self._blocks:
            self.reader.show(self.lines)
        else:
            why = self._link.reason or self._link.doc_type or self._link.outcome
            self.reader.say(span(f"This page has no text ({why}).", "muted"))

    def lines(self, width: int) -> Iterator[Text]:
        blocks = self._blocks
        yield from self.reader.wrapped(span(self._place, "muted"), width)
        total = counted(len(blocks), "block(s)")
        kept = f" keeps {sum(block.kept for block in blocks):,} of {total}   "
        legend = line(("┃ ", "good"), "kept  ", ("× dropped", "muted"))
        yield line((self._method, "key"), kept, legend if self._with_dropped else "")
        yield Text()
        yield from self._measure_lines(width) if self._with_measures else self._text_lines(width)

    def _measure_lines(self, width: int) -> Iterator[Text]:
        """A line for each block, cut to the width."""
        yield from LengthHistogram(self._blocks).lines(width)
        yield Text()
        yield Text(f"  {MEASURES_HEADER}  Text", "bold")
        for block in self._blocks:
            if block.kept or self._with_dropped:
                row = span(f"{measures_of(block)}  {block.text[:width]}", _STYLES[block.kept])
                row.truncate(max(width - 2, 1), overflow="ellipsis")
                yield line(_MARGINS[block.kept], row)

    def _text_lines(self, width: int) -> Iterator[Text]:
        for kept, run in groupby(self._blocks, lambda block: block.kept):
            if kept:
                for block in run:
                    yield from self._block_lines(block.text, kept, width)
            elif self._with_dropped:
                # Run together, as a menu has hundreds of blocks of a word each.
                yield from self._block_lines(" · ".join(block.text for block in run), kept, width)

    def _block_lines(self, text: str, kept: bool, width: int) -> Iterator[Text]:
        for paragraph in text.splitlines():
            for start in range(0, len(paragraph) or 1, _PIECE):
                piece = span(paragraph[start : start + _PIECE], _STYLES[kept])
                for each in self.reader.wrapped(piece, width - 2):
                    yield line(_MARGINS[kept], each)
        if len(text) > width or not kept:
            yield Text()

    def as_text(self) -> str:
        kept = "\n".join(block.text for block in self._blocks if block.kept)
        return "".join(f"{printable(each)}\n" for each in kept.splitlines())

    def action_turn_method(self, steps: int) -> None:
        self._method = cycled(METHODS, self._method, steps)
        self.on_mount()

    def action_toggle_dropped(self) -> None:
        self._with_dropped = not self._with_dropped
        if self._blocks:
            self.reader.show(self.lines)

    def action_toggle_measures(self) -> None:
        self._with_measures = not self._with_measures
        if self._blocks:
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
