"""The help, made from the bindings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

from genretui.ui.dialogs.dialog import Viewer
from genretui.ui.keys import Bindings, key, key_names
from genretui.ui.widgets.text import cell, hint, line, span

SIGNS = {
    "? Rock": "A prediction, for an artist with no genre",
    "~Rock": "A guess: a prediction that was accepted, and is never trained on",
    "✗": "The chosen model gets this artist wrong",
    "!": "The crawl has a question about this name",
    "●": "The artist is marked, to be tagged with others",
}
_KEY_WIDTH = 14


class Help(Viewer):
    AUTO_FOCUS = "Reader"
    BINDINGS: ClassVar[Bindings] = [
        key("slash", "search", "Search the help", "Search"),
        key("question_mark,f1", "close", "Close the help"),
    ]

    def __init__(self, sections: Mapping[str, Sequence[Binding]]) -> None:
        super().__init__("Help")
        self._sections = {
            title: {" ".join(key_names(binding)): binding.tooltip for binding in bindings}
            for title, bindings in sections.items()
        } | {"Signs in the list": SIGNS}
        self._search = Input(placeholder="/ searches for a word or a key", compact=True)
        self._search.cursor_blink = False

    def content(self) -> Iterable[Widget]:
        return self._search, self.reader

    def on_mount(self) -> None:
        self.reader.say(hint("No key does that."))
        self.reader.show(self.lines)

    def on_input_changed(self) -> None:
        self.reader.show(self.lines)

    def on_input_submitted(self) -> None:
        self.set_focus(self.reader)

    def action_search(self) -> None:
        self.set_focus(self._search)

    def lines(self, width: int) -> Iterator[Text]:
        for title, meanings in self._sections.items():
            found = [each for each in meanings.items() if self._matches(title, *each)]
            if found:
                yield span(title, "title")
                for keys, meaning in found:
                    for part in self.reader.wrapped(span(meaning), width - _KEY_WIDTH - 2):
                        yield line(" ", cell(keys, _KEY_WIDTH, "key"), " ", part)
                        keys = ""
                yield Text()

    def _matches(self, title: str, keys: str, meaning: str) -> bool:
        """One character is a key. Anything longer is words, to be found in any order."""
        wanted = self._search.value.strip()
        if len(wanted) == 1:
            return wanted in keys.split()
        return all(word in f"{title} {keys} {meaning}".lower() for word in wanted.lower().split())
