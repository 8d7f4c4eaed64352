"""A large dialog of text to read and copy."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.ui.clipboard import copy
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.drawing.reader import Reader
from genretui.ui.keys import Bindings, key


class Viewer(Dialog):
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
        copy(self.app, self.as_text())
