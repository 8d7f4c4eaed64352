"""The help, made from the bindings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding

from genretui.ui.dialogs.dialog import Viewer
from genretui.ui.keys import Bindings, key, key_names
from genretui.ui.widgets.text import (
    cell,
    line,
    span,
)

SIGNS = {
    "✗": "The chosen model gets this artist wrong",
    "? Rock": "A prediction for an artist with no genre",
    "~Rock": "A genre accepted from a model, which is never trained on",
    "!": "The crawl has a question about this name",
}
_KEY_WIDTH = 14


class Help(Viewer):
    BINDINGS: ClassVar[Bindings] = [key("question_mark,f1", "close", "Close the help")]

    def __init__(self, sections: Mapping[str, Sequence[Binding]]) -> None:
        super().__init__("Help")
        self._sections = {
            title: {" ".join(key_names(binding)): binding.tooltip for binding in bindings}
            for title, bindings in sections.items()
        } | {"Signs in the list": SIGNS}

    def on_mount(self) -> None:
        self.reader.show(self.lines)

    def lines(self, width: int) -> Iterator[Text]:
        for title, meanings in self._sections.items():
            yield span(title, "title")
            for keys, meaning in meanings.items():
                for part in self.reader.wrapped(span(meaning), width - _KEY_WIDTH - 2):
                    yield line(" ", cell(keys, _KEY_WIDTH, "key"), " ", part)
                    keys = ""
            yield Text()
