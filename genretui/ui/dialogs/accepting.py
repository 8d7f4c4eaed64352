"""Accepting predicted genres: one artist's, or all the confident ones."""

from functools import partial

from genretui import api
from genretui.core.errors import GenretuiError, InputError
from genretui.core.imports import counted
from genretui.report import sentences
from genretui.ui.dialogs.fields import Field
from genretui.ui.dialogs.form import Form, Values
from genretui.ui.drawing.cells import span
from genretui.ui.state.options import number
from genretui.ui.state.session import Session


def accept_current(session: Session) -> None:
    if (artist := session.roster.current) is None:
        return
    answer = session.answers.get(artist.name)
    if artist.all_genres:
        session.hub.tell(f"{artist.name} has a genre already. Press t to change it.")
    elif answer and answer.predicted:
        session.editor.apply(partial(api.Edits.accept, name=artist.name, genres=answer.predicted))
    else:
        session.hub.tell(f"There is no prediction for {artist.name} yet.")


class AcceptAll(Form):
    """Shows how cross-validated answers fared at the threshold, as it is typed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        others = [model for model in session.evaluator.models if model != "auto"]
        fields = [
            Field("threshold", "Confidence", "0.8"),
            Field("model", "Model", blank="auto", choices=others or ["nb"]),
        ]
        unlabelled = sum(not artist.all_genres for artist in session.roster.artists)
        introduction = (
            f"Tag each artist that has no genre ({unlabelled:,}) where the model is at least this "
            "sure. Accepted genres are never trained on."
        )
        super().__init__("Accept predictions", fields, self._accept, introduction=introduction)

    def on_mount(self) -> None:
        self.changed()

    def show_hint(self) -> None:
        """The note is kept for the figures."""

    def changed(self) -> None:
        self._session.hub.spawn(self._measure, replacing="reliability")

    def _chosen(self, values: Values) -> tuple[str, float]:
        return values["model"] or "auto", number(float, 0, 1)(values["threshold"])

    async def _measure(self) -> None:
        evaluator = self._session.evaluator
        try:
            model, threshold = self._chosen(self.values)
            self.note(span("Measuring…", self.palette.muted))
            job = api.Jobs.reliability
            measured = await evaluator.worker.run(job, evaluator.settings, model, threshold)
            self.note(span(sentences.reliability(measured)))
        except GenretuiError as error:
            self.note(span(str(error), self.palette.bad))

    def _accept(self, values: Values) -> None:
        session, (model, threshold) = self._session, self._chosen(values)
        if all(artist.all_genres for artist in session.roster.artists):
            raise InputError(
                f"All {counted(len(session.roster.artists), 'artist(s)')} have a genre."
            )

        async def work() -> None:
            evaluator = session.evaluator
            answers = await evaluator.worker.run(api.Jobs.classify, evaluator.settings, model)
            edit = partial(api.Edits.accept_confident, answers=answers, threshold=threshold)
            session.editor.apply(edit)

        session.editor.see_through("classifying", work)
