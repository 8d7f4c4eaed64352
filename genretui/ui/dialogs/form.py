"""A form of one-line fields. Enter submits it from any of them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from genretui.core.errors import GenretuiError
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.fields import Chooser, Entry, Field
from genretui.ui.drawing.cells import span
from genretui.ui.keys import Bindings, key

Values = Mapping[str, str]
Submit = Callable[[Values], Dialog | None]
"""May raise a GenretuiError, which the form shows, or return a dialog to follow it."""


class Form(Dialog):
    AUTO_FOCUS = "Entry, Chooser"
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

    @property
    def values(self) -> Values:
        return {name: editor.typed for name, editor in self.editors.items()}

    def changed(self) -> None:
        """Called when any value changes."""

    def note(self, text: Text) -> None:
        self._note.update(text)

    def on_descendant_focus(self) -> None:
        self.show_hint()

    def on_input_changed(self) -> None:
        self.show_hint()
        self.changed()

    def on_chooser_changed(self) -> None:
        self.changed()

    def show_hint(self) -> None:
        editor, palette = self.focused, self.palette
        if isinstance(editor, Entry) and editor.value and (found := editor.completions()):
            # Only the part that differs: the last folder or item of each.
            shared = os.path.commonprefix([editor.value, *found])  # noqa: RUF071
            start = max(map(shared.rfind, (os.sep, "/", ";"))) + 1
            self.note(span("  ".join(each[start:].strip() for each in found[:30]), palette.primary))
        elif isinstance(editor, Entry | Chooser):
            self.note(span(editor.field.hint, palette.muted))

    def action_complete(self) -> None:
        if not (isinstance(self.focused, Entry) and self.focused.complete()):
            self.focus_next()

    def action_submit(self) -> None:
        try:
            follower = self._submit(self.values)
        except (GenretuiError, OSError) as error:
            self.note(span(str(error), self.palette.bad))
        else:
            self.submitted(follower)

    def submitted(self, follower: Dialog | None) -> None:
        self.dismiss()
        if follower:
            self.app.push_screen(follower)
