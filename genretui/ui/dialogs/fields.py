"""The rows of a form: one to type in, with completion, and one to choose from."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Input

from genretui.core.names import printable, search_key
from genretui.ui.drawing.canvas import Canvas
from genretui.ui.drawing.cells import line, span
from genretui.ui.keys import Bindings, key

Completer = Callable[[str], list[str]]
"""Gives the whole values that what has been typed could become."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    blank: str = ""
    """What a blank value means. With `choices`, it is the first of them."""
    hint: str = ""
    choices: Sequence[str] = ()
    complete: Completer | None = None
    section: str = ""
    """A heading to put above it."""


class Entry(Input):
    def __init__(self, field: Field) -> None:
        suggester = _FirstCompletion(field.complete) if field.complete else None
        super().__init__(printable(field.value), field.blank, suggester=suggester, compact=True)
        self.field = field
        self.cursor_blink = False

    @property
    def typed(self) -> str:
        """A value that was shown with its control characters hidden keeps them, if untouched."""
        return self.field.value if self.value == printable(self.field.value) else self.value

    def completions(self) -> list[str]:
        found = self.field.complete(self.value) if self.field.complete else []
        return [each for each in found if each != self.value and each == printable(each)]

    def complete(self) -> bool:
        """As far as the completions agree, or else to the first. False if there are none."""
        if not self.value or not (found := self.completions()):
            return False
        shared = os.path.commonprefix(found)  # noqa: RUF071 (by character, not by folder)
        self.value = shared if len(shared) > len(self.value) else found[0]
        self.cursor_position = len(self.value)
        return True


class _FirstCompletion(Suggester):
    def __init__(self, complete: Completer) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        return next(map(printable, self._complete(value)), None)


class Chooser(Canvas, can_focus=True):
    BINDINGS: ClassVar[Bindings] = [
        key("right,l,space", "turn(1)", "The next choice", "Choose"),
        key("left,h", "turn(-1)", "The choice before"),
    ]

    class Changed(Message):
        pass

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.value = field.value

    @property
    def typed(self) -> str:
        return self.value

    def draw(self, width: int, height: int) -> list[Text]:
        palette = self.palette
        shown = span(self.value or self.field.blank, None if self.value else palette.muted)
        return [line(("‹ ", palette.primary), shown, (" ›", palette.primary))]

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, steps: int) -> None:
        values = ["", *self.field.choices]
        place = values.index(self.value) if self.value in values else 0
        self.value = values[(place + steps) % len(values)]
        self.redraw()
        self.post_message(self.Changed())


def among(names: Iterable[str], separator: str = "") -> Completer:
    """With a separator, the value is a list, and its last item is completed."""
    keys = {name: search_key(name) for name in names}

    def complete(typed: str) -> list[str]:
        last = typed.rpartition(separator)[2].lstrip() if separator else typed
        before, wanted = typed[: len(typed) - len(last)], search_key(last)
        return [before + name for name, folded in keys.items() if folded.startswith(wanted)]

    return complete


def paths(typed: str) -> list[str]:
    start = os.path.basename(typed)  # noqa: PTH119 (pathlib would drop a trailing slash)
    folder = typed[: len(typed) - len(start)]
    try:
        with os.scandir(Path(folder).expanduser()) as entries:
            return sorted(
                folder + entry.name + os.sep * entry.is_dir()
                for entry in entries
                if entry.name.startswith(start) and (start or not entry.name.startswith("."))
            )
    except (OSError, RuntimeError, ValueError):
        return []


def typed_path(typed: str) -> Path:
    """Less the quotes that a terminal puts around a file that is dropped on it."""
    typed = typed.strip()
    if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"":
        typed = typed[1:-1]
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib raises on an unknown user)
