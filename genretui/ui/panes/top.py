"""The top of the screen: both jobs' state, the panes' numbers, and the demo's notice."""

from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from genretui.core.imports import counted
from genretui.core.progress import Progress
from genretui.ui.drawing.canvas import Canvas
from genretui.ui.drawing.cells import line, span, spread
from genretui.ui.drawing.keybar import pressing
from genretui.ui.state.crawler import FAILURES, Phase
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session


class StatusLine(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def on_mount(self) -> None:
        self._session.hub.subscribe(~(Topic.CURSOR | Topic.VIEW), lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Text]:
        roster, palette = self._session.roster, self.palette
        name = line(" ", ("genre", palette.primary), ("tui", palette.accent), "  ")
        name.stylize(palette.bold)
        jobs = Text("   ").join(self._jobs()).append(" ")
        sizes = [counted(len(roster.artists), "artist(s)"), counted(len(roster.genres), "genre(s)")]
        sizes = [*sizes, counted(roster.pages, "page(s)")] if roster.artists else []
        while sizes and name.cell_len + len(", ".join(sizes)) + jobs.cell_len + 2 > width:
            sizes.pop()
        return [spread(name.append(", ".join(sizes)), jobs, width)]

    def _jobs(self) -> Iterator[Text]:
        session, palette = self._session, self.palette
        if session.editor.unfinished:
            progress = session.editor.progress
            doing = _in_words(progress) if progress else session.editor.unfinished[0]
            yield span(f"{doing}…", palette.accent)
        if waiting := len(session.crawler.questions):
            yield span(f"! {waiting:,} to settle", palette.key + pressing("exclamation_mark"))
        if session.crawler.phase is not Phase.IDLE:
            yield self._crawl()
        if evaluation := self._evaluation():
            yield evaluation

    def _crawl(self) -> Text:
        crawler, progress, palette = (
            self._session.crawler,
            self._session.crawler.progress,
            self.palette,
        )
        running = crawler.phase is Phase.RUNNING
        state = f"{progress.done / (progress.total or 1):.0%}" if running else crawler.phase
        style = palette.bad if crawler.problem else palette.primary if running else palette.muted
        failed = sum(progress.outcomes.get(outcome, 0) for outcome in FAILURES[:2])
        return span(f"crawl {state}{f', {failed:,} failed' if failed else ''}", style)

    def _evaluation(self) -> Text:
        session, evaluator, palette = self._session, self._session.evaluator, self.palette
        running = f"evaluating {evaluator.running}" if evaluator.running else ""
        if score := session.score:
            text = span(f"{session.model} {score.headline:.1%}", palette.good)
            if evaluator.out_of_date:
                text.append(" out of date", palette.warning)
            return text.append(f", {running}" if running else "", palette.muted)
        progress = evaluator.progress if running else session.explorer.progress
        doing = filter(None, (running, _in_words(progress) if progress else ""))
        return span(": ".join(doing), palette.primary)


def _in_words(progress: Progress) -> str:
    share = f" {progress.done / progress.total:.0%}" if progress.total else ""
    return f"{progress.stage.lower()}{share}"


class Tabs(Canvas):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names
        self._shown: Sequence[str] = ()
        self._focused = ""

    def mark(self, shown: Sequence[str], focused: str) -> None:
        self._shown, self._focused = shown, focused
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        palette, tabs = self.palette, []
        roomy = width > sum(len(name) + 5 for name in self._names)
        for number, name in enumerate(self._names, 1):
            style = Style() if name in self._shown else palette.muted
            if name == self._focused:
                style = palette.primary + Style(bold=True, underline=True)
            tabs.append(line((f"{number} ", palette.accent), (name, style)))
            tabs[-1].stylize(pressing(str(number)))
        return [line(" ", Text("   " if roomy else " ").join(tabs))]
