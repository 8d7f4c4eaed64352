"""The lines at the top and bottom of the screen: the state of each job, and the keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer

from genretui.core.progress import Progress
from genretui.core.wording import counted
from genretui.ui.state.crawler import FAILURES, Phase
from genretui.ui.widgets.lines import Canvas
from genretui.ui.widgets.text import line, span, spread, styled

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp

_ALWAYS_SHOWN = ("app.help", "app.quit", "close")


class KeyFooter(Footer):
    """The focused pane's keys come first. Those that do not fit are left out whole."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._bindings_shown: list[Binding] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Each move of the focus says so, and composing again repaints the whole screen."""
        shown = [each.binding for each in screen.active_bindings.values() if each.binding.show]
        if shown != self._bindings_shown and screen.app.app_focus:
            self._bindings_shown = shown
            super().bindings_changed(screen)

    def compose(self) -> ComposeResult:
        keys: list[Any] = list(super().compose())
        widths = {key: cell_len(f"{key.key_display} {key.description}") + 2 for key in keys}
        last = [key for key in keys if key.action in _ALWAYS_SHOWN]
        room = self.size.width + 1 - sum(map(widths.__getitem__, last))
        for key in keys:
            if key not in last and (room := room - widths[key]) >= 0:
                yield key
        yield from last

    def on_resize(self) -> None:
        self.refresh(recompose=True)


class StatusLine(Canvas):
    app: "GenreApp"

    def on_mount(self) -> None:
        app = self.app
        parts = (app.artists, app.editor, app.crawler, app.models, app.evaluator, app.neighbours)
        for signal in (*(part.changed for part in parts), app.crawler.questions_changed):
            signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Text]:
        artists = self.app.artists
        name = styled(line(" ", ("genre", "primary"), ("tui", "accent"), "  "), "bold")
        jobs = Text("   ").join(self._jobs()).append(" ")
        sizes = [counted(len(artists.all), "artist(s)"), counted(len(artists.genres), "genre(s)")]
        sizes = [*sizes, counted(artists.pages, "page(s)")] if artists.all else []
        while sizes and name.cell_len + len(", ".join(sizes)) + jobs.cell_len + 2 > width:
            sizes.pop()
        return [spread(name.append(", ".join(sizes)), jobs, width)]

    def _jobs(self) -> Iterator[Text]:
        editor, crawler = self.app.editor, self.app.crawler
        if editor.unfinished:
            yield span(f"{_in_words(editor.progress) or editor.unfinished[0]}…", "accent")
        if crawler.questions:
            waiting = span(f"! {len(crawler.questions):,} to settle", "key")
            waiting.stylize(Style.from_meta({"@click": "screen.settle"}))
            yield waiting
        if crawler.phase is not Phase.IDLE:
            yield self._crawl()
        if answered := sum(bool(x.predicted) for x in self.app.artists.answers.values()):
            yield span(counted(answered, "answer(s)"), "good")
        if evaluation := self._evaluation():
            yield evaluation

    def _crawl(self) -> Text:
        crawler, progress = self.app.crawler, self.app.crawler.progress
        running = crawler.phase is Phase.RUNNING
        state = f"{progress.done / (progress.total or 1):.0%}" if running else crawler.phase
        style = "bad" if crawler.problem else "primary" if running else "muted"
        failed = sum(progress.outcomes.get(outcome, 0) for outcome in FAILURES[:2])
        return span(f"crawl {state}{f', {failed:,} failed' if failed else ''}", style)

    def _evaluation(self) -> Text:
        evaluator = self.app.evaluator
        running = f"evaluating {evaluator.running}" if evaluator.running else ""
        if self.app.artists.mostly_unlabelled and self.app.artists.answers:
            return Text()  # A figure from a few labels would mislead.
        if score := evaluator.score:
            text = span(f"{score.result.model} {score.figure} {score.measure}", "good")
            if evaluator.out_of_date:
                text.append(" out of date", "warning")
            return text.append(f", {running}" if running else "", "muted")
        progress = evaluator.progress if running else self.app.neighbours.progress
        return span(": ".join(filter(None, (running, _in_words(progress)))), "primary")


def _in_words(progress: Progress | None) -> str:
    if progress is None:
        return ""
    share = f" {progress.done / progress.total:.0%}" if progress.total else ""
    return f"{progress.stage.lower()}{share}"
