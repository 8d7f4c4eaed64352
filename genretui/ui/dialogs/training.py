"""Training a linear model, with its loss curve drawn as it learns."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.widget import Widget

from genretui import api
from genretui.core.errors import GenretuiError
from genretui.core.progress import Progress
from genretui.core.settings import LINEAR_MODELS
from genretui.report.curve import LossCurve
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.export import confirm_overwrite, writable_path
from genretui.ui.dialogs.form import Values
from genretui.ui.dialogs.options import OptionsForm
from genretui.ui.drawing.canvas import Canvas
from genretui.ui.drawing.cells import span
from genretui.ui.state import options
from genretui.ui.state.session import Session

_MODEL = options.Option(
    "linear_model",
    "Model",
    "softmax",
    "Enter trains again. These options also apply to the evaluation.",
    choices=tuple(model for model in LINEAR_MODELS if model != "softmax"),
)
_FILE = options.Option("model_file", "Save to", "nowhere", "A file for classify --model-file.")


class Training(OptionsForm):
    def __init__(self, session: Session) -> None:
        fields = (_MODEL, *options.TRAINING, _FILE)
        super().__init__("Train a linear model", session, fields, self._start, large=True)
        self._session = session
        self._curve = _Curve()
        self._worker: api.Worker[api.Jobs] | None = None
        self._training = False

    def content(self) -> Iterable[Widget]:
        yield from super().content()
        yield self._curve

    def on_mount(self) -> None:
        self.action_submit()

    def on_unmount(self) -> None:
        if self._worker:
            self._worker.stop()

    def submitted(self, follower: Dialog | None) -> None:
        """Stays open, to show the curve."""
        if follower:
            self.app.push_screen(follower)

    def _start(self, values: Values) -> Dialog | None:
        self._session.set_options({each.name: values[each.name] for each in options.TRAINING})
        path = writable_path(values[_FILE.name]) if values[_FILE.name].strip() else None
        train = partial(self._train, values[_MODEL.name] or _MODEL.default, path)
        start = partial(self._session.hub.spawn, train, replacing="training")
        return confirm_overwrite(path, start) if path else start()

    async def _train(self, model: str, path: Path | None) -> None:
        if self._worker is None or self._training:
            self.on_unmount()
            self._worker = self._session.background.worker(api.Jobs)
        worker, curve = self._worker, self._curve
        losses: list[float] = []
        worker.on_progress = partial(curve.add, losses)
        curve.show(losses, span(f"Training {model}…", self.palette.primary))
        self._training = True
        try:
            await worker.run(api.Jobs.train, self._session.evaluator.settings, model, path)
            done = f"Trained {model}{f', and saved it to {path}' if path else ''}."
            curve.show(losses, span(done, self.palette.good))
        except GenretuiError as error:
            curve.show(losses, span(str(error), self.palette.bad))
        self._training = False


class _Curve(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._losses: list[float] = []
        self._status = Text()

    def show(self, losses: list[float], status: Text) -> None:
        self._losses, self._status = losses, status
        self.redraw()

    def add(self, losses: list[float], progress: Progress) -> None:
        if progress.loss is not None:
            losses.append(progress.loss)
            self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        lines = self.wrapped(self._status, width - 2, 3)
        for each in lines:
            each.pad_left(1)
        if self._losses:
            lines += self.rendered(
                LossCurve(self._losses, max(height - len(lines) - 2, 2)), width - 1
            )
        return lines
