"""A page's text: the blocks that an extraction method keeps, and those that it drops."""

from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

from rich.text import Text

from genretui import api
from genretui.core.errors import GenretuiError
from genretui.core.imports import counted
from genretui.core.names import printable
from genretui.core.pages import Block, Extraction, PageLink
from genretui.core.settings import METHODS
from genretui.core.urls import checked_url
from genretui.ui.dialogs.viewer import Viewer
from genretui.ui.drawing.cells import hint, line, short_url, span
from genretui.ui.keys import Bindings, key
from genretui.ui.state.session import Session

_PIECE = 5_000
"""Characters wrapped at a time, so that a huge block cannot hold up the keys."""


class PageView(Viewer):
    BINDINGS: ClassVar[Bindings] = [
        key("m", "turn_method(1)", "Try the next extraction method on this page", "Method"),
        key("M", "turn_method(-1)", "Try the method before"),
        key("v", "toggle_dropped", "Show or hide the dropped blocks", "Dropped"),
        key("b", "browse", "Open the page in your browser", "Browser"),
    ]

    def __init__(self, session: Session, link: PageLink) -> None:
        self._place = short_url(link.url) if link.url else link.source
        super().__init__(self._place)
        self._session = session
        self._link = link
        self._method = session.evaluator.settings.method or session.library.method
        self._extraction = Extraction()
        self._with_dropped = True
        self._worker = session.background.worker(api.Jobs, urgent=True)

    def on_mount(self) -> None:
        self._session.hub.spawn(self._extract, replacing="page")

    def on_unmount(self) -> None:
        self._worker.stop()

    async def _extract(self) -> None:
        self.reader.say(hint(f"Extracting by {self._method}…", self.palette))
        try:
            found = await self._worker.run(api.Jobs.extraction, self._link.page_id, self._method)
        except GenretuiError as error:
            self._extraction = Extraction()
            self.reader.say(span(f"{self._method}: {error}", self.palette.warning))
            return
        self._extraction = found
        self.set_heading(found.title or self._place)
        if found.block_texts:
            self.reader.show(self.lines)
        else:
            why = self._link.reason or self._link.doc_type or self._link.outcome
            self.reader.say(span(f"This page has no text ({why}).", self.palette.muted))

    def lines(self, width: int) -> Iterator[Text]:
        blocks, palette = self._extraction.blocks, self.palette
        yield from self.reader.wrapped(span(self._place, palette.muted), width)
        total = counted(len(blocks), "block(s)")
        kept = f" keeps {sum(block.kept for block in blocks):,} of {total}   "
        legend = line(("┃ ", palette.good), "kept  ", ("× dropped", palette.muted))
        yield line((self._method, palette.key), kept, legend if self._with_dropped else "")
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
        palette = self.palette
        margin = ("┃ ", palette.good) if block.kept else ("× ", palette.faint)
        for paragraph in block.text.splitlines():
            for start in range(0, len(paragraph) or 1, _PIECE):
                piece = span(
                    paragraph[start : start + _PIECE], None if block.kept else palette.muted
                )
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
            self.reader.top = 0
            self.reader.show(self.lines)

    def action_browse(self) -> None:
        open_in_browser(self._session, self._link)


def open_in_browser(session: Session, link: PageLink) -> None:
    async def work() -> None:
        if not link.url:
            raise GenretuiError("This page was imported, and has no URL.")
        url = checked_url(link.url)
        worker = session.background.worker(api.Jobs, urgent=True)
        try:
            opened = await worker.run(api.Jobs.open_in_browser, url)
        finally:
            worker.stop()
        session.hub.tell(f"Opened {url}" if opened else f"No browser was found for {url}")

    session.hub.spawn(work)
