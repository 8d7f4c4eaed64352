"""The line of keys: as many as fit, and each can be clicked."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual.binding import Binding

from genretui.ui.drawing.canvas import Canvas
from genretui.ui.drawing.cells import line, spread
from genretui.ui.keys import key_name

_GAP = "  "


def pressing(key: str) -> Style:
    """Makes a click on the text press a key."""
    return Style.from_meta({"@click": f"app.simulate_key({key!r})"})


class KeyBar(Canvas):
    def __init__(self, always: Sequence[str] = ()) -> None:
        """The actions in `always` keep their place on the right, however narrow the screen."""
        super().__init__()
        self._always = always

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Text]:
        labelled: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.binding.id:
                labelled.setdefault(active.binding.action, active.binding)
        pinned = [labelled.pop(action) for action in self._always if action in labelled]
        right = Text(_GAP).join(map(self._item, pinned)).append(" ")
        left = Text(" ")
        for item in map(self._item, labelled.values()):
            if left.cell_len + item.cell_len + len(_GAP) + right.cell_len <= width:
                left.append(item).append(_GAP)
        left.rstrip()
        return [spread(left, right, width)]

    def _item(self, binding: Binding) -> Text:
        item = line((key_name(binding.key), self.palette.key), " ", binding.description)
        item.stylize(pressing(binding.key))
        return item
