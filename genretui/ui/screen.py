"""The main screen: it places the panes, and routes the keys that work in all of them.

The larger dialogs are imported when they are opened, to keep the first frame quick.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, Static, Tab, Tabs

from genretui.actions import edits
from genretui.ui.dialogs import accepting, crawling, editing, options
from genretui.ui.keys import Bindings, cycled, key
from genretui.ui.panes.artists import ArtistsPane
from genretui.ui.panes.crawl import CrawlPane
from genretui.ui.panes.evaluation import EvaluationPane
from genretui.ui.panes.genres import GenresPane
from genretui.ui.panes.insights import InsightsPane
from genretui.ui.panes.map import MapPane
from genretui.ui.panes.neighbours import NeighboursPane
from genretui.ui.panes.pages import PagesPane
from genretui.ui.panes.pane import Pane, Place
from genretui.ui.panes.tags import TagsPane
from genretui.ui.panes.welcome import WelcomePane
from genretui.ui.state.artists import Filter
from genretui.ui.state.crawler import Phase
from genretui.ui.theme import Palette
from genretui.ui.widgets.bars import KeyFooter, StatusLine
from genretui.ui.widgets.text import span

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp

PANES: tuple[type[Pane], ...] = (
    ArtistsPane,
    NeighboursPane,
    CrawlPane,
    EvaluationPane,
    PagesPane,
    MapPane,
    GenresPane,
    InsightsPane,
    TagsPane,
)
"""In the order of their numbers. The first of each `Place` is shown at the start."""
_NAMES = [pane.NAME for pane in PANES]
_NUMBER_KEYS = dict(zip(_NAMES, "1234567890", strict=False))
_WITHOUT_ARTISTS = {"add", "import_path", "undo", "redo", "options", "crawl_options"}
_FOUR_PANES = 110, 30
_TWO_PANES = 60
_BESIDE_LIST = 72
"""The width that the panes on the right need for all their columns."""

GLOBAL_KEYS = {
    "Getting about": [
        key("slash", "filter", "Filter the artists by name or genre", "Filter"),
        key("x", "misclassified", "Show only the misclassified artists, or all again"),
        key(
            "escape", "back_out", "Leave zoom, clear the marks or the filter, or return to the list"
        ),
        key("backspace", "walk_back", "Back to the previous artist"),
        *(key(number, f"show({name!r})", f"Go to {name}") for name, number in _NUMBER_KEYS.items()),
        key("tab", "turn_pane(1)", "The next pane"),
        key("shift+tab", "turn_pane(-1)", "The pane before"),
    ],
    "Crawling": [
        key("c", "crawl", "Start, stop or resume the crawl", "Crawl"),
        key("C", "crawl_one", "Crawl for the current artist only"),
        key("O", "crawl_options", "Crawl options: pages, delay, wiki, search and contact"),
        key("exclamation_mark", "settle", "Settle ambiguous names, and names that may be one"),
    ],
    "Editing": [
        key("V", "review", "Review: label artists with one key each", "Review"),
        key("t", "relabel", "Tag the current artist, or the marked ones: set genres", "Tag"),
        key("p", "accept", "Accept the prediction for the current artist, or the marked ones"),
        key("P", "accept_all", "Accept all the confident predictions"),
        key("X", "clear_guesses", "Clear all the guesses that were accepted"),
        key("a", "add", "Add an artist"),
        key("i", "import_path", "Import a file or folder"),
        key("u", "undo", "Undo the newest edit, whoever made it"),
        key("U", "redo", "Redo the edit that was last undone"),
    ],
    "Models": [
        key("m", "turn_model(1)", "The next model", "Model"),
        key("M", "turn_model(-1)", "The model before"),
        key("w", "explain", "Why: explain the chosen model's prediction", "Why"),
        key("r", "evaluate", "Run or stop the evaluation"),
        key("plus,equals_sign", "change_k(1)", "One neighbour more: raise k"),
        key("minus", "change_k(-1)", "One neighbour fewer: lower k"),
        key("o", "options", "Options: models, extraction, text and training", "Options"),
        key("H", "runs", "History: the models and options that you have tried"),
        key("L", "train", "Train a linear model, and watch its loss curve"),
    ],
    "The app": [
        key("e", "export", "Export the report, the neighbours or the artists", "Export"),
        key("y", "copy", "Copy the pane", "Copy"),
        key("z", "zoom", "Zoom the pane, or leave zoom", "Zoom"),
        key("T", "app.toggle_theme", "Switch between the dark and light themes"),
        key("ctrl+p", "app.command_palette", "Find a command, artist, genre or option"),
        key("question_mark,f1", "app.help", "Help: all the keys", "Help"),
        key("q,ctrl+q", "app.quit", "Quit, keeping what was crawled", "Quit"),
    ],
}


def _place(pane: Widget) -> Place:
    return cast("Pane", pane).PLACE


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

    app: "GenreApp"

    def __init__(self) -> None:
        super().__init__()
        self.panes = {pane.NAME: pane() for pane in PANES}
        self._welcome = WelcomePane()
        self._focused, self._beside_list = self.panes["Artists"], self.panes["Neighbours"]
        self._by_place = {pane.PLACE: pane for pane in reversed(self.panes.values())}
        self._lower_chosen = self._zoomed = False
        self._grid_tracks = ("", "")
        self._empty = not self.app.artists.all
        self._before_filter = self.app.artists.current
        self._filter = FilterLine(placeholder="name or genre", compact=True, select_on_focus=False)
        self._filter.cursor_blink = False
        self._filter_bar = Horizontal(Static("/"), self._filter, id="filter")
        self._footer = KeyFooter()

    def compose(self) -> ComposeResult:
        yield Palette()
        yield StatusLine()
        tabs = Tabs(*(Tab(self._tab_label(name), id=name) for name in _NAMES))
        tabs.can_focus = False
        yield tabs
        shown = self._shown()
        first = [pane for pane in shown if pane.PLACE <= Place.UPPER or len(shown) == 1]
        yield Container(*sorted(first, key=_place), id="panes", classes=self._layout_class(shown))
        if notice := self.app.launch.notice:
            yield Static(span(notice), id="notice")

    def on_mount(self) -> None:
        self.app.artists.reloaded.subscribe(self, self._library_reloaded)
        self.app.crawler.changed.subscribe(self, lambda _: self._arrange())
        self.app.models.changed.subscribe(self, lambda _: self._arrange())
        self.action_show("Artists")

    async def mount_the_rest(self) -> None:
        """After the first frame, which has only the list and what stands beside it."""
        grid = self.query_one("#panes")
        with self.app.batch_update():
            await grid.mount_all(x for x in (*self.panes.values(), self._welcome) if not x.parent)
            grid.sort_children(key=_place)
            await self.mount(self._filter_bar, self._footer)
            self._arrange()
        self.refresh_bindings()

    def _tab_label(self, name: str) -> Content:
        roomy = self.app.size.width >= _FOUR_PANES[0]
        title = f"{name}  " if roomy else name.replace("Evaluation", "Eval")
        return Content.assemble((f"{_NUMBER_KEYS.get(name, '')} ", "$accent"), title)

    def on_resize(self) -> None:
        for tab in self.query(Tab):
            if tab.label != (label := self._tab_label(tab.id or "")):
                tab.label = label
        self._arrange()

    @property
    def pane(self) -> Pane:
        """The one with the focus, or that will have it back."""
        return self._welcome if self._empty else self._focused

    def _shown(self) -> list[Pane]:
        width, height = self.app.size
        if not self._lower_chosen:  # Figures about a few labels say less than the many answers.
            lower = "Genres" if self.app.artists.mostly_unlabelled else "Evaluation"
            self._by_place[Place.LOWER] = self.panes[lower]
        if self._empty or self._zoomed:
            return [self.pane]
        if width >= _FOUR_PANES[0] and height >= _FOUR_PANES[1]:
            return list(self._by_place.values())
        if self.pane.PLACE is Place.LOWER or width < _TWO_PANES:
            return [self.pane]
        return [self._by_place[Place.LIST], self._beside_list]

    def _layout_class(self, shown: list[Pane]) -> str:
        return "-welcome" if self._empty else f"-of-{len(shown)}"

    def _arrange(self) -> None:
        shown, grid, tabs = self._shown(), self.query_one("#panes"), self.query_one(Tabs)
        if not grid.has_class(layout := self._layout_class(shown)):
            grid.set_classes(layout)
        if (tracks := self._tracks(len(shown))) != self._grid_tracks:
            grid.styles.grid_columns, grid.styles.grid_rows = self._grid_tracks = tracks
        for pane in (*self.panes.values(), self._welcome):
            pane.reveal(pane in shown)
        tabs.display, tabs.active = not self._empty, self._focused.NAME

    def _tracks(self, panes: int) -> tuple[str, str]:
        """The grid's columns and rows. The list grows with the screen; an idle crawl shrinks."""
        width, height = self.app.size
        wide_list = self.app.artists.mostly_unlabelled
        if panes == 1:
            return "1fr", "1fr"
        if panes < len(Place):
            needed = self.app.artists.usual_label_width + (27 if wide_list else 22)
            least = width * (50 if wide_list else 45) // 100
            return f"{max(least, min(needed, width * 53 // 100))} 1fr", "1fr"
        wanted = max(width * (48 if wide_list else 30) // 100, self.app.artists.label_width + 25)
        listed = max(38, min(wanted, width - _BESIDE_LIST, 100))
        upper = min(17, height // 2 - 1)
        if self.pane.PLACE is Place.LOWER:  # A matrix or a map needs the height more.
            upper = min(upper, max(10, height - 33))
        resting = self.app.crawler.phase is Phase.IDLE and self.pane.PLACE is not Place.CORNER
        return f"{listed} 1fr", f"{upper} 1fr {3 if resting else min(12, height - upper - 7)}"

    def _library_reloaded(self, _: None) -> None:
        self._arrange()
        if self._empty != (not self.app.artists.all):
            self._empty = not self._empty
            self.action_show("Artists")
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._empty or action in _WITHOUT_ARTISTS

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        # The message also comes, late, for each change that a key has made.
        if event.tabs.active == event.tab.id != self._focused.NAME:
            self.action_show(event.tabs.active)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            for pane in event.widget.ancestors_with_self:
                if isinstance(pane, Pane) and pane is not self.pane:
                    self.action_show(pane.NAME)

    def action_show(self, name: str) -> None:
        self._focused = pane = self.panes[name]
        self._by_place[pane.PLACE] = pane
        self._lower_chosen |= pane.PLACE is Place.LOWER
        if pane.PLACE in (Place.UPPER, Place.CORNER):
            self._beside_list = pane
        self._arrange()
        self.set_focus(self.pane.focus_target)
        self._show_filter(False)

    def action_turn_pane(self, steps: int) -> None:
        self.action_show(cycled(_NAMES, self._focused.NAME, steps))

    def show_zoomed(self, name: str) -> None:
        self._zoomed = True
        self.action_show(name)

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._arrange()

    def action_back_out(self) -> None:
        if self._zoomed:
            self.action_zoom()
        elif self.app.artists.marked:
            self.app.artists.unmark()
        elif self.app.artists.filter != Filter():
            self.app.artists.set_filter(Filter())
        else:
            self.action_show("Artists")

    def action_filter(self) -> None:
        self.action_show("Artists")
        self._show_filter(True)
        self._before_filter = self.app.artists.current
        self._filter.value = ""
        self._apply_filter()
        self.set_focus(self._filter)

    def _show_filter(self, shown: bool) -> None:
        self._filter_bar.display = shown
        self._footer.display = not shown

    def on_input_changed(self) -> None:
        self._apply_filter()

    def _apply_filter(self) -> None:
        artists = self.app.artists
        if self._filter.value != artists.filter.query:
            artists.set_filter(replace(artists.filter, query=self._filter.value))

    def action_end_filter(self, keep: bool) -> None:
        if not keep:
            self._filter.value = ""
        self._apply_filter()
        if not keep and self._before_filter:
            self.app.artists.select(self._before_filter.name)
        self.action_show("Artists")

    def action_move_in_list(self, rows: int) -> None:
        self.app.artists.select_at(self.app.artists.cursor + rows)

    def action_misclassified(self) -> None:
        artists = self.app.artists
        kind = "" if artists.filter.kind == "misclassified" else "misclassified"
        artists.set_filter(Filter(artists.filter.query, kind))
        self.action_show("Artists")

    def action_walk_back(self) -> None:
        self.app.artists.walk_back()

    def action_crawl(self) -> None:
        if self.app.crawler.active:
            self.app.crawler.stop()
        else:
            self.app.crawler.start()

    def action_crawl_one(self) -> None:
        if artist := self.app.artists.current:
            self.app.crawler.start([artist.name])

    def action_crawl_options(self) -> None:
        self.app.push_screen(options.CrawlOptions())

    def action_settle(self) -> None:
        crawling.Questions(self.app).ask_next()

    def action_evaluate(self) -> None:
        if self.app.evaluator.running:
            self.app.evaluator.stop()
        else:
            self.app.evaluator.restart()

    def action_turn_model(self, steps: int) -> None:
        self.app.choose_model(self.app.models.after(steps))

    def action_change_k(self, step: int) -> None:
        knn = f"knn{max(self.app.models.k + step, 1)}"
        self.app.set_options({"models": ", ".join(self.app.models.names_with(knn))})
        self.app.choose_model(knn)

    def action_options(self) -> None:
        self.app.push_screen(options.AnalysisOptions())

    def action_explain(self) -> None:
        from genretui.ui.dialogs.explanation import ExplanationView

        if artist := self.app.artists.current:
            self.app.push_screen(ExplanationView(artist.name))

    def action_runs(self) -> None:
        from genretui.ui.dialogs.runs import Runs

        self.app.push_screen(Runs())

    def action_train(self) -> None:
        from genretui.ui.dialogs.training import Training

        self.app.push_screen(Training())

    def action_add(self) -> None:
        self.app.push_screen(editing.add_artist(self.app.editor, self.app.artists))

    def action_import_path(self) -> None:
        self.app.push_screen(editing.import_path(self.app.editor))

    def action_relabel(self) -> None:
        if self.app.artists.chosen:
            self.app.push_screen(editing.relabel(self.app.editor, self.app.artists))

    def action_review(self) -> None:
        from genretui.ui.dialogs.review import Review

        self.app.push_screen(Review())

    def action_clear_guesses(self) -> None:
        self.app.push_screen(accepting.clear_guesses(self.app.editor, self.app.artists))

    def action_accept(self) -> None:
        accepting.check_calibrated(self.app.models)
        accepting.accept_chosen(self.app.editor, self.app.artists)

    def action_accept_all(self) -> None:
        accepting.check_calibrated(self.app.models)
        self.app.push_screen(accepting.AcceptAll())

    def action_undo(self) -> None:
        self.app.editor.step(edits.undo)

    def action_redo(self) -> None:
        self.app.editor.step(edits.redo)

    def action_export(self) -> None:
        from genretui.ui.dialogs.export import Export

        self.app.push_screen(Export())

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.pane.as_text())
