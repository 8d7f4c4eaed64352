"""The crawl: its progress and rate, over a log, the failures, or each artist's pages."""

from typing import ClassVar

from rich.text import Text

from genretui.core.artists import Artist
from genretui.core.crawling import Visit
from genretui.core.pages import Outcome
from genretui.ui import dialogs
from genretui.ui.drawing.cells import bar, cell, clock, fitted, line, short_url, span, sparkline
from genretui.ui.drawing.outcomes import outcome_mark
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state.crawler import Phase
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_VIEWS = ("log", "failures", "by artist")
_TOTALS = {
    "kept": (Outcome.KEPT,),
    "failed": (Outcome.FAILED, Outcome.RETRY),
    "barred": (Outcome.BARRED,),
    "turned down": (Outcome.REJECTED,),
}


class CrawlPane(Pane):
    NAME = "Crawl"
    FOLLOWS = Topic.CRAWL | Topic.ARTISTS | Topic.QUESTIONS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Go to that artist's pages"),
        key("v", "next_view", "Show the log, the failures, or progress by artist", "View"),
        key("R", "retry", "Crawl, trying again all that failed", "Retry"),
        key("F", "refresh_pages", "Crawl, checking the stored pages for changes", "Refresh"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._crawler = session.crawler
        self._view = _VIEWS[0]
        self._rows: list[Visit | str] | list[Visit] | list[Artist] = []
        self._tailing = True

    def follow(self, news: Topic) -> None:
        if self._view == "by artist":
            self._rows = self.roster.artists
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
        crawler, progress, palette = self._crawler, self._crawler.progress, self.palette
        if crawler.phase is Phase.IDLE:
            return []
        figures = f" {progress.done:,}/{progress.total:,}"
        done = crawler.phase is Phase.DONE
        share = progress.done / progress.total if progress.total else float(done)
        style = palette.good if done else palette.primary
        return [
            line(bar(share, width - len(figures), style, palette), figures),
            *self._pace(width),
            *self._totals(width),
        ]

    def _pace(self, width: int) -> list[Text]:
        crawler, progress = self._crawler, self._crawler.progress
        if crawler.problem:
            return self.wrapped(span(crawler.problem, self.palette.bad), width, 4)
        if crawler.phase is Phase.STOPPED:
            return [self.hint("`c` resumes.")]
        if not crawler.active:
            return []
        left = "" if progress.seconds_left is None else f", {clock(progress.seconds_left)} left"
        words = f"{progress.rate:.{int(progress.rate < 10)}f} pages/s{left} "
        rates = list(crawler.rates)[-max(width - len(words), 1) :]
        return [line(words, (sparkline(rates, 0, max(rates, default=0)), self.palette.primary))]

    def _totals(self, width: int) -> list[Text]:
        lines: list[Text] = []
        for words, outcomes in _TOTALS.items():
            if total := sum(self._crawler.progress.outcomes.get(each, 0) for each in outcomes):
                style = outcome_mark(outcomes[0], self.palette).style
                part = line(Text(f"{total:,} {words}", style))
                if lines and lines[-1].cell_len + part.cell_len + 2 <= width:
                    lines[-1].append("  ").append(part)
                else:
                    lines.append(part)
        return lines

    def count(self) -> int:
        return len(self._rows)

    def row(self, index: int, width: int) -> list[Text]:
        entry, palette = self._rows[index], self.palette
        if isinstance(entry, str):
            return [span(entry, palette.warning)]
        if isinstance(entry, Artist):
            wanted = max(self._crawler.settings().pages, 1)
            style = palette.good if entry.pages >= wanted else palette.primary
            meter = bar(entry.pages / wanted, 10, style, palette)
            return [line(cell(entry.name, width - 17), " ", meter, f" {entry.pages:>2}/{wanted}")]
        detail = entry.reason if entry.outcome is not Outcome.KEPT else ""
        return [
            line(
                outcome_mark(entry.outcome, palette),
                (f" {entry.status or '':>3} ", palette.muted),
                cell(entry.artist, min((width - 6) * 9 // 20, 24)),
                " ",
                span(detail or self._place(entry.url, width), palette.muted),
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
                    cell(entry.reason, width, self.palette.muted),
                ]
            elif isinstance(entry, str):
                lines = self.wrapped(span(entry), width, 2)
        if waiting := len(self._crawler.questions):
            lines.append(fitted(self.hint(f"`!` settles names: {waiting:,} waiting"), width))
        return lines

    def placeholder(self) -> Text:
        if self._view == "failures":
            return self.hint("Nothing has failed.")
        if self._crawler.phase is Phase.IDLE:
            return self.hint(
                "`c` crawls for everyone,\n`C` for this artist.\n`O` sets the options."
            )
        return self.hint("Nothing was left to fetch." if self._crawler.phase is Phase.DONE else "")

    def action_open(self) -> None:
        entry = self._rows[self.cursor] if self._rows else ""
        if not isinstance(entry, str):
            self.go_to("Pages", entry.name if isinstance(entry, Artist) else entry.artist)

    def action_next_view(self) -> None:
        self._view = _VIEWS[(_VIEWS.index(self._view) + 1) % len(_VIEWS)]
        self.cursor, self._tailing = 0, True
        self.follow(Topic.CRAWL)
        self.redraw()

    def action_retry(self) -> None:
        dialogs.crawling.start_crawl(self.app, self.session, retry=True)

    def action_refresh_pages(self) -> None:
        dialogs.crawling.start_crawl(self.app, self.session, refresh=True)
