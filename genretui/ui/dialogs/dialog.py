"""The kinds of dialog: a titled box over the main screen, a menu, and text to read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import OptionList, Static

from genretui.ui.keys import Bindings, key
from genretui.ui.widgets.bars import KeyFooter
from genretui.ui.widgets.lines import Reader
from genretui.ui.widgets.table import Choices
from genretui.ui.widgets.text import span

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp


class Dialog(ModalScreen[None]):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[Bindings] = [
        key("escape", "close", "Close the dialog", "Close"),
        key("q", "app.quit", "Quit, unless you are typing"),
    ]

    app: "GenreApp"

    def __init__(self, heading: str, *, large: bool = False) -> None:
        super().__init__(classes="-large" if large else "")
        self._box = Vertical(id="box")
        self.set_heading(heading)

    def content(self) -> Iterable[Widget]:
        raise NotImplementedError

    def set_heading(self, heading: str) -> None:
        self._box.border_title = span(heading)

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.content()
            yield KeyFooter()

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


@dataclass(frozen=True)
class Item:
    title: str
    choose: Callable[[], object] | None = None
    detail: str = ""


class Menu(Dialog):
    """A question with a few answers to choose from."""

    def __init__(self, heading: str, question: str, items: Sequence[Item]) -> None:
        super().__init__(heading)
        self._question = question
        self._items = items

    def content(self) -> Iterable[Widget]:
        yield Static(span(self._question), id="introduction")
        lines = ((span(item.title), span(item.detail, "muted")) for item in self._items)
        yield Choices(*(Text("\n").join(filter(None, each)) for each in lines))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose(event.option_index)

    def action_choose(self, index: int) -> None:
        if self.is_active:
            self.dismiss()
            if choose := self._items[index].choose:
                choose()


class Confirmation(Menu):
    """The cursor starts on no, so that a stray Enter does no harm."""

    BINDINGS: ClassVar[Bindings] = [
        key("y", "choose(1)", "Yes", "Yes"),
        key("n", "choose(0)", "No", "No"),
    ]

    def __init__(self, heading: str, question: str, yes: str, act: Callable[[], object]) -> None:
        super().__init__(heading, question, [Item("No"), Item(f"Yes, {yes}", act)])


class Viewer(Dialog):
    """A large dialog of text to read and copy."""

    BINDINGS: ClassVar[Bindings] = [key("y", "copy", "Copy the text", "Copy")]

    def __init__(self, heading: str) -> None:
        super().__init__(heading, large=True)
        self.reader = Reader()

    def lines(self, width: int) -> Iterable[Text]:
        raise NotImplementedError

    def as_text(self) -> str:
        return "".join(f"{each.plain.rstrip()}\n" for each in self.lines(120))

    def content(self) -> Iterable[Widget]:
        yield self.reader

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.as_text())
