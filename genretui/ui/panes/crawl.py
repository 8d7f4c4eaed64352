"""The crawl: its progress and rate, over a log, the failures, or each artist's pages."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.core.crawling import Visit
from genretui.core.pages import Outcome
from genretui.ui.keys import Bindings, cycled, key
from genretui.ui.panes.pane import ListPane, Place
from genretui.ui.state.crawler import Phase
from genretui.ui.widgets.text import (
    OUTCOME_SIGNS,
    bar,
    cell,
    clock,
    fitted,
    hint,
    line,
    short_url,
    span,
    sparkline,
)

_VIEWS = ("log", "failures", "by artist")
_TOTALS = {
    "kept": (Outcome.KEPT,),
    "failed": (Outcome.FAILED, Outcome.RETRY),
    "barred": (Outcome.BARRED,),
    "turned down": (Outcome.REJECTED,),
}


class CrawlPane(ListPane):
    NAME = "Crawl"
    PLACE = Place.CORNER
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Go to that artist's pages"),
        key("v", "next_view", "Show the log, the failures, or progress by artist", "View"),
        key("R", "retry", "Crawl, trying again all that failed", "Retry"),
        key("F", "refresh_pages", "Crawl, checking the stored pages for changes", "Refresh"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._crawler = self.app.crawler
        self._view = _VIEWS[0]
        self._rows: list[Visit | str] | list[Visit] | list[Artist] = []
        self._tailing = True

    def signals(self) -> Iterable[Signal[None]]:
        return self._crawler.changed, self._crawler.questions_changed, self.artists.reloaded

    def reload(self) -> None:
        self.redraw()
        if self._view == "by artist":
            self._rows = self.artists.all
            return
        self._rows = list(self._crawler.log if self._view == "log" else self._crawler.failures)
        if self._tailing:
            self.cursor = len(self._rows) - 1

    def cursor_moved(self) -> None:
        self._tailing = self.cursor == self.count() - 1

    def heading(self) -> str:
        phase = self._crawler.phase
        return self.NAME if phase is Phase.IDLE else f"Crawl: {phase}"

    def caption(self) -> str:
        return self._view if self._crawler.phase is not Phase.IDLE or self._rows else ""

    def head(self, width: int) -> list[Text]:
        crawler, progress = self._crawler, self._crawler.progress
        if crawler.phase is Phase.IDLE:
            return []
        figures = f" {progress.done:,}/{progress.total:,}"
        done = crawler.phase is Phase.DONE
        share = progress.done / progress.total if progress.total else float(done)
        style = "good" if done else "primary"
        return [
            line(bar(share, width - len(figures), style), figures),
            *self._pace(width),
            *self._totals(width),
        ]

    def _pace(self, width: int) -> list[Text]:
        crawler, progress = self._crawler, self._crawler.progress
        if crawler.problem:
            return self.wrapped(span(crawler.problem, "bad"), width, 4)
        if crawler.phase is Phase.STOPPED:
            return [hint("`c` resumes.")]
        if not crawler.active:
            return []
        left = "" if progress.seconds_left is None else f", {clock(progress.seconds_left)} left"
        words = f"{progress.rate:.{int(progress.rate < 10)}f} pages/s{left} "
        rates = list(crawler.rates)[-max(width - len(words), 1) :]
        cause = self.wrapped(span(progress.slowest, "muted"), width, 2) if progress.slowest else []
        return [line(words, (sparkline(rates), "primary")), *cause]

    def _totals(self, width: int) -> list[Text]:
        lines: list[Text] = []
        for words, outcomes in _TOTALS.items():
            if total := sum(self._crawler.progress.outcomes.get(each, 0) for each in outcomes):
                part = span(f"{total:,} {words}", OUTCOME_SIGNS[outcomes[0]][1])
                if lines and lines[-1].cell_len + part.cell_len + 2 <= width:
                    lines[-1].append("  ").append(part)
                else:
                    lines.append(part)
        return lines

    def count(self) -> int:
        return len(self._rows)

    def row(self, index: int, width: int) -> list[Text]:
        entry = self._rows[index]
        if isinstance(entry, str):
            return [span(entry, "warning")]
        if isinstance(entry, Artist):
            wanted = max(self.artists.wanted_pages, 1)
            style = "good" if entry.pages >= wanted else "primary"
            meter = bar(entry.pages / wanted, 10, style)
            return [line(cell(entry.name, width - 17), " ", meter, f" {entry.pages:>2}/{wanted}")]
        detail = entry.reason if entry.outcome is not Outcome.KEPT else ""
        return [
            line(
                OUTCOME_SIGNS[entry.outcome],
                (f" {entry.status or '':>3} ", "muted"),
                cell(entry.artist, min((width - 6) * 9 // 20, 24)),
                " ",
                span(detail or self._place(entry.url, width), "muted"),
            )
        ]

    @staticmethod
    def _place(url: str, width: int) -> str:
        """In little room, a page's own name says more than its host."""
        return short_url(url) if width > 60 else short_url(url).rstrip("/").rpartition("/")[2]

    def foot(self, width: int) -> list[Text]:
        lines = []
        if self.has_focus and self._rows:
            entry = self._rows[self.cursor]
            if isinstance(entry, Visit):
                lines = [
                    cell(short_url(entry.url), width),
                    cell(entry.reason, width, "muted"),
                ]
            elif isinstance(entry, str):
                lines = self.wrapped(span(entry), width, 2)
        if waiting := len(self._crawler.questions):
            lines.append(fitted(hint(f"`!` settles names: {waiting:,} waiting"), width))
        return lines

    def placeholder(self) -> Text:
        if self._view == "failures":
            return hint("Nothing has failed.")
        if self._crawler.phase is Phase.IDLE and self.size.height < 3:
            return hint("`c` starts, `O` sets the options.")
        if self._crawler.phase is Phase.IDLE:
            return hint("`c` crawls for everyone,\n`C` for this artist.\n`O` sets the options.")
        return hint("Nothing was left to fetch." if self._crawler.phase is Phase.DONE else "")

    def action_open(self) -> None:
        entry = self._rows[self.cursor] if self._rows else ""
        if not isinstance(entry, str):
            self.go_to("Pages", entry.name if isinstance(entry, Artist) else entry.artist)

    def action_next_view(self) -> None:
        self._view = cycled(_VIEWS, self._view)
        self.cursor, self._tailing = 0, True
        self.invalidate()

    def action_retry(self) -> None:
        self._crawler.start(retry=True)

    def action_refresh_pages(self) -> None:
        self._crawler.start(refresh=True)
