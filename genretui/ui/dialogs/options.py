"""The form for options. They last between runs, and never change what a command prints."""

from collections.abc import Sequence
from typing import ClassVar

from genretui.ui.dialogs.fields import Chooser, Field
from genretui.ui.dialogs.form import Form, Submit
from genretui.ui.keys import Bindings, key
from genretui.ui.state.options import ANALYSIS, MODELS, TEXT, TRAINING, Option
from genretui.ui.state.session import Session

_SECTIONS = {MODELS: "Evaluation", TEXT[0]: "Text", TRAINING[0]: "Linear models"}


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
        fields = [
            Field(
                option.name,
                option.label,
                session.preferences.options.get(option.name, ""),
                option.default,
                option.hint,
                option.choices,
                section=_SECTIONS.get(option, "") if options is ANALYSIS else "",
            )
            for option in options
        ]
        super().__init__(heading, fields, submit or session.set_options, large=large)

    def action_reset(self) -> None:
        for editor in self.editors.values():
            editor.value = ""
            if isinstance(editor, Chooser):
                editor.redraw()
