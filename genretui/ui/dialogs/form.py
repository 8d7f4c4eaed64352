"""A form of one-line fields, to type in with completion or to choose from. Enter submits it."""

import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, OptionList, Select, Static

from genretui.core.errors import GenretuiError, InputError
from genretui.core.files import check_output
from genretui.core.names import printable, search_key
from genretui.ui.dialogs.dialog import Confirmation, Dialog
from genretui.ui.keys import Bindings, cycled, key
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.text import hint, line, span

Values = Mapping[str, str]
Submit = Callable[[Values], Dialog | Awaitable[None] | None]
"""May raise a GenretuiError, which the form shows. It may return a dialog to follow the form, or
a check to wait for before the form closes."""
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
        blank = printable(field.blank)
        super().__init__(
            printable(field.value), blank, suggester=suggester, id=field.name, compact=True
        )
        self.field = field
        self.cursor_blink = False

    @property
    def typed(self) -> str:
        """A value that was shown with its control characters hidden keeps them, if untouched."""
        return self.field.value if self.value == printable(self.field.value) else self.value

    def set_blank(self, meaning: str) -> None:
        self.placeholder = meaning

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


class Chooser(Select[str], inherit_bindings=False):
    BINDINGS: ClassVar[Bindings] = [
        key("space", "show_overlay", "List the choices; typing then finds one"),
        key("right,l", "turn(1)", "The next choice"),
        key("left,h", "turn(-1)", "The choice before"),
    ]

    def __init__(self, field: Field) -> None:
        self.field = field
        self._values = list(dict.fromkeys(("", *field.choices, field.value)))
        labels = [span(field.blank, "muted"), *map(span, self._values[1:])]
        options = zip(labels, self._values, strict=True)
        super().__init__(options, value=field.value, allow_blank=False, id=field.name, compact=True)

    @property
    def typed(self) -> str:
        return self.field.value if self.selection is None else self.selection

    def set_blank(self, meaning: str) -> None:
        value, labels = self.typed, [span(meaning, "muted"), *map(span, self._values[1:])]
        with self.prevent(self.Changed):
            self.set_options(zip(labels, self._values, strict=True))
            self.value = self._values[-1]  # Only a change of value redraws the label.
            self.value = value

    def action_turn(self, steps: int) -> None:
        self.value = cycled(self._values, self.typed, steps)


class Form(Dialog):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "OK", tooltip="Submit the form", priority=True, id="submit"),
        key("tab", "complete", "Complete what is typed, or go to the next field", "Next"),
        key("down", "app.focus_next", "The next field"),
        key("up,shift+tab", "app.focus_previous", "The field before"),
    ]

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        submit: Submit,
        *,
        introduction: str = "",
        large: bool = False,
    ) -> None:
        super().__init__(heading, large=large)
        self.editors = {f.name: Chooser(f) if f.choices else Entry(f) for f in fields}
        self.first_field = fields[0].name
        """The one that has the focus when the form opens."""
        self._submit = submit
        self._introduction = introduction
        self._note = Static(id="note")

    def content(self) -> Iterable[Widget]:
        if self._introduction:
            yield Static(span(self._introduction), id="introduction")
        rows: list[Widget] = []
        for editor in self.editors.values():
            if editor.field.section:
                rows.append(Static(editor.field.section, classes="section"))
            label = Static(editor.field.label, classes="label")
            rows.append(Horizontal(label, editor, classes="field"))
        yield Vertical(*rows, id="fields")
        yield self._note

    def on_mount(self) -> None:
        self.set_focus(self.editors[self.first_field])

    @property
    def values(self) -> Values:
        return {name: editor.typed for name, editor in self.editors.items()}

    def changed(self) -> None:
        """Called when any value changes."""

    def note(self, text: Text) -> None:
        height = self._note.styles.height
        self._note.update(text, layout=height is None or height.is_auto)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter belongs to a list of choices while that is open."""
        return action != "submit" or not isinstance(self.focused, OptionList)

    def on_descendant_focus(self) -> None:
        self.show_hint()

    def on_input_changed(self) -> None:
        self.show_hint()
        self.changed()

    def on_select_changed(self) -> None:
        self.changed()

    def show_hint(self) -> None:
        editor = self.focused
        if isinstance(editor, Entry) and editor.value and (found := editor.completions()):
            # Only the part that differs: the last folder or item of each.
            shared = os.path.commonprefix([editor.value, *found])  # noqa: RUF071
            start = max(map(shared.rfind, (os.sep, "/", ";"))) + 1
            self.note(span("  ".join(each[start:].strip() for each in found[:30]), "primary"))
        elif isinstance(editor, Entry | Chooser):
            keys = hint(" `space` lists the choices.") if isinstance(editor, Chooser) else ""
            self.note(line(span(editor.field.hint, "muted"), keys))

    def action_complete(self) -> None:
        if not (isinstance(self.focused, Entry) and self.focused.complete()):
            self.focus_next()

    def action_submit(self) -> None:
        try:
            outcome = self._submit(self.values)
        except (GenretuiError, OSError) as error:
            self.note(span(str(error), "bad"))
            return
        if outcome is None or isinstance(outcome, Dialog):
            self.submitted(outcome)
        else:
            spawn(self, lambda: self._wait_for(outcome), replacing="check")

    async def _wait_for(self, check: Awaitable[None]) -> None:
        self.note(span("Checking…", "primary"))
        try:
            await check
        except GenretuiError as error:
            self.note(span(str(error), "bad"))
        else:
            self.submitted(None)

    def submitted(self, follower: Dialog | None) -> None:
        self.action_close()
        if follower:
            self.app.push_screen(follower)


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
            return [
                folder + entry.name + os.sep * entry.is_dir()
                for entry in sorted(entries, key=lambda entry: entry.name)
                if entry.name.startswith(start) and (start or not entry.name.startswith("."))
            ]
    except (OSError, RuntimeError, ValueError):
        return []


def typed_path(typed: str) -> Path:
    """Less the quotes that a terminal puts around a file that is dropped on it."""
    typed = typed.strip()
    if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"":
        typed = typed[1:-1]
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib raises on an unknown user)


def write_to(typed: str, write: Callable[[Path, bool], object]) -> Dialog | None:
    """Calls `write(path, force)`: at once for a new file, and for any other after a question."""
    path = typed_path(typed)
    if typed.strip() in ("", "-") or path.is_dir():
        raise InputError("Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    check_output(path, force=True)
    if path.exists():
        question = f"{path} exists already."
        return Confirmation("Overwrite?", question, "overwrite it", lambda: write(path, True))
    write(path, False)
    return None
