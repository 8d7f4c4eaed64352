"""A pane that shows a slow question's answer, asked again after each evaluation."""

from rich.text import Text

from genretui.core.errors import GenretuiError
from genretui.ui.drawing.cells import span
from genretui.ui.panes.pane import Pane
from genretui.ui.state.hub import Topic


class Study(Pane):
    problem: str | None = None
    asking = False
    _asked: tuple[int, str] | None = None

    async def ask(self) -> None:
        raise NotImplementedError

    def follow(self, news: Topic) -> None:
        question = self.session.evaluator.runs, self.session.model
        if self.roster.pages and question != self._asked and not self.asking:
            self._asked, self.asking = question, True
            self.session.hub.spawn(self._ask)

    def caption(self) -> str:
        if self.asking:
            return "working…"
        return "out of date" if self.session.evaluator.out_of_date else ""

    def waiting_text(self) -> Text:
        if self.problem:
            return span(self.problem, self.palette.warning) + self.hint("\n`t` labels, `c` crawls.")
        return super().waiting_text()

    async def _ask(self) -> None:
        try:
            await self.ask()
            self.problem = None
        except GenretuiError as error:
            self.problem = str(error)
        finally:
            self.asking = False
        if self.display:
            self.follow(Topic.RESULTS)
        self.redraw()
