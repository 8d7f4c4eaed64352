"""Accepting the answers that are on screen: one artist's, or all the confident ones."""

from genretui.actions import edits
from genretui.core.errors import GenretuiError, InputError
from genretui.core.options import Option
from genretui.core.settings import kind_of
from genretui.report import sentences
from genretui.ui.dialogs.form import Field, Form, Values
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.editor import Editor
from genretui.ui.state.models import Models
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.text import span

_THRESHOLD = Option("Confidence", "", most=1, name="threshold", kind=float)


def check_calibrated(models: Models) -> None:
    if not kind_of(models.chosen).calibrated:
        way = "m chooses auto" if "auto" in models.names else "Add auto to the models with o"
        raise InputError(
            f"The confidence of {models.chosen} is no measure of how often it is right, "
            f"so its answers are not stored. {way}."
        )


def accept_current(editor: Editor, artists: ArtistList) -> None:
    if (artist := artists.current) is None:
        return
    if artist.genres:
        raise InputError(f"{artist.name} has a genre of yours. Press t to change it.")
    answer = artists.answers.get(artist.name)
    if not answer or not (genres := answer.predicted):
        raise InputError(f"There is no prediction for {artist.name} yet.")
    editor.apply(lambda library: edits.accept_guess(library, artist.name, genres))


class AcceptAll(Form):
    """Shows how cross-validated answers fared at the threshold, as it is typed."""

    def __init__(self) -> None:
        introduction = (
            f"Store {self.app.models.chosen}'s answer as a guess, for each artist with no genre of "
            "yours, where it is at least this sure. Guesses are never trained on."
        )
        fields = [Field("threshold", _THRESHOLD.label, "0.8")]
        super().__init__("Accept predictions", fields, self._accept, introduction=introduction)

    def on_mount(self) -> None:
        self.changed()

    def show_hint(self) -> None:
        """The note is kept for the figures."""

    def changed(self) -> None:
        spawn(self, self._measure, replacing="reliability")

    async def _measure(self) -> None:
        try:
            model, threshold = self.app.models.chosen, _THRESHOLD.parse(self.values["threshold"])
            self.note(span("Measuring…", "muted"))
            found = await self.app.models.ask(
                lambda analysis: analysis.reliability(model, threshold)
            )
            self.note(span(sentences.reliability(found)))
        except GenretuiError as error:
            self.note(span(str(error), "bad"))

    def _accept(self, values: Values) -> None:
        threshold, answers = (
            _THRESHOLD.parse(values["threshold"]),
            [*self.app.artists.answers.values()],
        )
        if not answers:
            raise InputError("There is no answer to accept yet.")
        self.app.editor.apply(lambda library: edits.accept_answers(library, answers, threshold))
