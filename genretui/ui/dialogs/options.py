"""The form for options. They last between runs, and never change what a command prints."""

from collections.abc import Sequence
from typing import ClassVar

from genretui.ui.dialogs.fields import Chooser, Field
from genretui.ui.dialogs.form import Form, Submit
from genretui.ui.keys import Bindings, key
from genretui.ui.state.options import Option
from genretui.ui.state.session import Session


class OptionsForm(Form):
    BINDINGS: ClassVar[Bindings] = [key("ctrl+r", "reset", "Back to the defaults", "Defaults")]

    def __init__(
        self,
        heading: str,
        session: Session,
        options: Sequence[Option],
        submit: Submit | None = None,
        *,
        large: bool = False,
    ) -> None:
        typed = session.preferences.options
        fields = [
            Field(
                each.name,
                each.label,
                typed.get(each.name, ""),
                each.default,
                each.hint,
                each.choices,
            )
            for each in options
        ]
        super().__init__(heading, fields, submit or session.set_options, large=large)

    def action_reset(self) -> None:
        for editor in self.editors.values():
            editor.value = ""
            if isinstance(editor, Chooser):
                editor.redraw()
