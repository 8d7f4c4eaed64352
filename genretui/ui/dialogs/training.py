"""Training a linear model, with its loss curve drawn as it learns."""

from collections.abc import Iterable
from pathlib import Path

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import GenretuiError
from genretui.core.progress import Progress
from genretui.core.settings import LINEAR_MODELS, Settings, TrainOptions
from genretui.report.curve import LossCurve
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.form import Field, Values, paths, write_to
from genretui.ui.dialogs.options import OptionsForm
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.lines import Canvas
from genretui.ui.widgets.text import line, span
from genretui.ui.workers import jobs

_DEFAULT = "softmax"


class Training(OptionsForm):
    def __init__(self) -> None:
        hint = "Enter trains again. Options that work are kept, for the evaluation too."
        fields = [
            Field(
                "model", "Model", "", _DEFAULT, hint, [x for x in LINEAR_MODELS if x != _DEFAULT]
            ),
            *self.fields(TrainOptions.options()),
            Field("file", "Save to", "", "nowhere", "For classify --model-file.", complete=paths),
        ]
        super().__init__("Train a linear model", fields, self._start, large=True)
        self._chart = LiveCurve()

    def content(self) -> Iterable[Widget]:
        yield from super().content()
        yield self._chart

    def on_mount(self) -> None:
        self.action_submit()

    def changed(self) -> None:
        self.show_training_defaults(self.values["model"] or _DEFAULT)

    def submitted(self, follower: Dialog | None) -> None:
        """Stays open, to show the curve."""
        if follower:
            self.app.push_screen(follower)

    def _start(self, values: Values) -> Dialog | None:
        typed = {name: x for name, x in values.items() if name not in ("model", "file")}
        settings = Settings().parsed(self.app.preferences.options_with(typed))
        model = values["model"] or _DEFAULT

        async def train(path: Path | None, force: bool) -> None:
            self._chart.losses = []
            self._chart.say(span(f"Training {model}…", "primary"))
            try:
                await self.app.pool.run_alone(
                    lambda context: jobs.train(context, settings, model, path, force),
                    self._chart.add,
                )
            except GenretuiError as error:
                self._chart.say(span(str(error), "bad"))
            else:
                saved = f", and saved it to {path}" if path else ""
                self._chart.say(span(f"Trained {model}{saved}.", "good"))
                self.app.set_options(typed)

        def start(path: Path | None = None, force: bool = False) -> None:
            spawn(self, lambda: train(path, force), replacing="training")

        if values["file"].strip():
            return write_to(values["file"], start)
        start()
        return None


class LiveCurve(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.losses: list[float] = []
        self._status = Text()

    def say(self, status: Text) -> None:
        self._status = status
        self.redraw()

    def add(self, progress: Progress) -> None:
        if progress.loss is not None:
            self.losses.append(progress.loss)
            self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        lines = [line(" ", each) for each in self.wrapped(self._status, width - 2, 3)]
        if self.losses:
            curve = LossCurve(self.losses, max(height - len(lines) - 2, 2))
            lines += self.rendered(curve, width - 1)
        return lines
