"""The main screen: it places the panes, and routes the keys that work in all of them."""

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.screen import Screen
from textual.widgets import Input, Static

from genretui.ui import dialogs
from genretui.ui.clipboard import copy
from genretui.ui.drawing.cells import span
from genretui.ui.drawing.keybar import KeyBar
from genretui.ui.keys import Bindings, key
from genretui.ui.layout import Arrangement
from genretui.ui.panes.artists import ArtistsPane
from genretui.ui.panes.crawl import CrawlPane
from genretui.ui.panes.evaluation import EvaluationPane
from genretui.ui.panes.genres import GenresPane
from genretui.ui.panes.insights import InsightsPane
from genretui.ui.panes.map import MapPane
from genretui.ui.panes.neighbours import NeighboursPane
from genretui.ui.panes.pages import PagesPane
from genretui.ui.panes.pane import Pane
from genretui.ui.panes.top import StatusLine, Tabs
from genretui.ui.panes.welcome import WelcomePane
from genretui.ui.state import options
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session
from genretui.ui.state.view import View

PANES: tuple[type[Pane], ...] = (
    *(ArtistsPane, NeighboursPane, CrawlPane, EvaluationPane),
    *(PagesPane, MapPane, GenresPane, InsightsPane),
)
"""In the order of their numbers."""
ALL_PANES: tuple[type[Pane], ...] = (*PANES, WelcomePane)
_NAMES = [pane.NAME for pane in PANES]
_PINNED = ("crawl", "export", "app.help", "app.quit")
_WITHOUT_ARTISTS = {"add", "import_path", "undo", "options", "crawl_options"}

GLOBAL_KEYS = {
    "Getting about": [
        key("slash", "filter", "Filter the artists by name or genre", "Filter"),
        key("x", "misclassified", "Show only the misclassified artists, or all again"),
        key("escape", "back_out", "Leave zoom, clear the filter, or return to the list"),
        key("backspace", "walk_back", "Back to the previous artist"),
        *(key(str(n), f"show({name!r})", f"Go to {name}") for n, name in enumerate(_NAMES, 1)),
        key("tab", "turn_pane(1)", "The next pane"),
        key("shift+tab", "turn_pane(-1)", "The pane before"),
    ],
    "Crawling": [
        key("c", "crawl", "Start, stop or resume the crawl", "Crawl"),
        key("C", "crawl_one", "Crawl for the current artist only"),
        key("O", "crawl_options", "Crawl options: pages, delay, wiki, search and contact"),
        key("exclamation_mark", "settle", "Settle ambiguous names, and names that may be one"),
    ],
    "Models": [
        key("r", "evaluate", "Run or stop the evaluation", "Evaluate"),
        key("m", "turn_model(1)", "The next model", "Model"),
        key("M", "turn_model(-1)", "The model before"),
        key("plus,equals_sign", "change_k(1)", "One neighbour more: raise k"),
        key("minus", "change_k(-1)", "One neighbour fewer: lower k"),
        key("o", "options", "Options: models, extraction, text and training", "Options"),
        key("w", "explain", "Why: explain the chosen model's prediction"),
        key("L", "train", "Train a linear model, and watch its loss curve"),
    ],
    "Editing": [
        key("a", "add", "Add an artist", "Add"),
        key("i", "import_path", "Import a file or folder"),
        key("t", "relabel", "Tag the current artist: set its genres", "Tag"),
        key("p", "accept", "Accept the current artist's predicted genre"),
        key("P", "accept_all", "Accept all the confident predictions"),
        key("u", "undo", "Undo the last edit"),
    ],
    "The app": [
        key("e", "export", "Export the report, or the neighbours, to markdown", "Export"),
        key("y", "copy", "Copy the pane", "Copy"),
        key("z", "zoom", "Zoom the pane, or leave zoom", "Zoom"),
        key("T", "app.toggle_theme", "Switch between the dark and light themes"),
        key("ctrl+p", "app.command_palette", "The command palette, with more themes"),
        key("question_mark,f1", "app.help", "Help: all the keys", "Help"),
        key("q,ctrl+q", "app.quit", "Quit, keeping what was crawled", "Quit"),
    ],
}


class FilterLine(Input):
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "screen.end_filter(True)", "Keep the filter, and return to the list"),
        key(
            "escape", "screen.end_filter(False)", "Clear the filter, and go back to where you were"
        ),
        key("down", "screen.move_in_list(1)", "Down the list"),
        key("up", "screen.move_in_list(-1)", "Up the list"),
    ]


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[Bindings] = [each for keys in GLOBAL_KEYS.values() for each in keys]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.panes = {pane.NAME: pane(session) for pane in ALL_PANES}
        self._arrangement = Arrangement()
        self._tabs = Tabs(_NAMES)
        self._filter = FilterLine(placeholder="name or genre", compact=True, select_on_focus=False)
        self._filter.cursor_blink = False
        self._before_filter = session.roster.current
        self._empty = not session.roster.artists

    def compose(self) -> ComposeResult:
        yield StatusLine(self.session)
        yield self._tabs
        # The grid fills in this order: the list, the upper right, the lower right, the crawl.
        last = ("Evaluation", "Map", "Genres", "Insights", "Crawl")
        order = sorted(self.panes, key=lambda name: last.index(name) if name in last else -1)
        yield Container(*(self.panes[name] for name in order), id="panes")
        if notice := self.session.launch.notice:
            yield Static(span(notice), id="notice")
        yield Horizontal(Static("/"), self._filter, id="filter")
        yield KeyBar(_PINNED)

    def on_mount(self) -> None:
        self.session.hub.subscribe(Topic.ARTISTS, self._artists_changed)
        self.action_show("Artists")

    def on_resize(self) -> None:
        self._arrange()

    @property
    def pane(self) -> Pane:
        """The one with the focus, or that will have it back."""
        return self.panes["Welcome" if self._empty else self._arrangement.focused]

    def _arrange(self) -> None:
        shown = ("Welcome",) if self._empty else self._arrangement.shown(self.app.size)
        self.query_one("#panes").set_classes("-welcome" if self._empty else f"-of-{len(shown)}")
        for name, pane in self.panes.items():
            pane.reveal(name in shown)
        self._tabs.display = not self._empty
        self._tabs.mark(shown, self.pane.NAME)

    def _artists_changed(self, _: Topic) -> None:
        if self._empty != (not self.session.roster.artists):
            self._empty = not self._empty
            self.action_show("Artists")
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._empty or action in _WITHOUT_ARTISTS

    def on_pane_wanted(self, message: Pane.Wanted) -> None:
        self.action_show(message.name)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        clicked = event.widget is self.focused and event.widget is not self.pane
        if clicked and isinstance(event.widget, Pane):
            self.action_show(event.widget.NAME)

    def action_show(self, name: str) -> None:
        self._arrangement.focus(name)
        self._arrange()
        self.set_focus(self.pane)
        self.remove_class("-filtering")

    def action_turn_pane(self, steps: int) -> None:
        self.action_show(_NAMES[(_NAMES.index(self._arrangement.focused) + steps) % len(_NAMES)])

    def action_zoom(self) -> None:
        self._arrangement.zoomed = not self._arrangement.zoomed
        self._arrange()

    def action_back_out(self) -> None:
        if self._arrangement.zoomed:
            self.action_zoom()
        elif self.session.view != View():
            self.session.set_view(View())
        else:
            self.action_show("Artists")

    def action_filter(self) -> None:
        self.action_show("Artists")
        self.add_class("-filtering")
        self._before_filter = self.session.roster.current
        self._filter.value = ""
        self._apply_filter()
        self.set_focus(self._filter)

    def on_input_changed(self) -> None:
        self._apply_filter()

    def _apply_filter(self) -> None:
        if self._filter.value != self.session.view.query:
            self.session.set_view(replace(self.session.view, query=self._filter.value))

    def action_end_filter(self, keep: bool) -> None:
        if not keep:
            self._filter.value = ""
        self._apply_filter()
        if not keep and self._before_filter:
            self.session.roster.select(self._before_filter.name)
        self.action_show("Artists")

    def action_move_in_list(self, rows: int) -> None:
        self.panes["Artists"].action_move(rows)

    def action_misclassified(self) -> None:
        self.session.show_only("" if self.session.view.kind == "misclassified" else "misclassified")
        self.action_show("Artists")

    def action_walk_back(self) -> None:
        self.session.roster.walk_back()

    def action_crawl(self) -> None:
        if self.session.crawler.active:
            self.session.crawler.stop()
        else:
            dialogs.crawling.start_crawl(self.app, self.session)

    def action_crawl_one(self) -> None:
        if artist := self.session.roster.current:
            dialogs.crawling.start_crawl(self.app, self.session, [artist.name])

    def action_crawl_options(self) -> None:
        self.app.push_screen(
            dialogs.options.OptionsForm("Crawl options", self.session, options.CRAWL)
        )

    def action_settle(self) -> None:
        dialogs.questions.settle_questions(self.app, self.session)

    def action_evaluate(self) -> None:
        if self.session.evaluator.running:
            self.session.evaluator.stop()
        else:
            self.session.evaluate()

    def action_turn_model(self, steps: int) -> None:
        self.session.turn_model(steps)

    def action_change_k(self, step: int) -> None:
        self.session.set_k(self.session.k + step)

    def action_options(self) -> None:
        self.app.push_screen(dialogs.options.OptionsForm("Options", self.session, options.ANALYSIS))

    def action_explain(self) -> None:
        if artist := self.session.roster.current:
            self.app.push_screen(dialogs.explanation.ExplanationView(self.session, artist.name))

    def action_train(self) -> None:
        self.app.push_screen(dialogs.training.Training(self.session))

    def action_add(self) -> None:
        self.app.push_screen(dialogs.editing.add_artist(self.session))

    def action_import_path(self) -> None:
        self.app.push_screen(dialogs.editing.import_path(self.session))

    def action_relabel(self) -> None:
        if artist := self.session.roster.current:
            self.app.push_screen(dialogs.editing.relabel_artist(self.session, artist))

    def action_accept(self) -> None:
        dialogs.accepting.accept_current(self.session)

    def action_accept_all(self) -> None:
        self.app.push_screen(dialogs.accepting.AcceptAll(self.session))

    def action_undo(self) -> None:
        self.session.undo()

    def action_export(self) -> None:
        self.app.push_screen(dialogs.export.Export(self.session))

    def action_copy(self) -> None:
        copy(self.app, self.pane.as_text())
