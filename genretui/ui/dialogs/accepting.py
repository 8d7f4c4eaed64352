"""Accepting the answers that are on screen: some artists', or all the confident ones."""

from collections import Counter
from collections.abc import Iterable

from textual.widget import Widget

from genretui.actions import edits
from genretui.core.errors import GenretuiError, InputError
from genretui.core.options import Option
from genretui.core.results import Classification
from genretui.core.settings import kind_of
from genretui.core.wording import counted
from genretui.report import sentences
from genretui.ui.dialogs.dialog import Confirmation, Dialog
from genretui.ui.dialogs.form import Field, Form, Values
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.editor import Editor
from genretui.ui.state.models import Models
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.genres import genre_style
from genretui.ui.widgets.table import Table
from genretui.ui.widgets.text import bar, cell, line, span, widest

_THRESHOLD = Option("Confidence", "", most=1, name="threshold", kind=float)


def check_calibrated(models: Models) -> None:
    if not kind_of(models.chosen).calibrated:
        way = "m chooses auto" if "auto" in models.names else "Add auto to the models with o"
        raise InputError(
            f"The confidence of {models.chosen} is no measure of how often it is right, "
            f"so its answers are not stored. {way}."
        )


def accept_chosen(editor: Editor, artists: ArtistList) -> None:
    """For the marked artists or the current one, however sure the answers are."""
    chosen = artists.chosen
    answers = [x for artist in chosen if not artist.genres and (x := artists.answer_for(artist))]
    answers = [answer for answer in answers if answer.predicted]
    if len(answers) == 1:
        name, genres = answers[0].artist, answers[0].predicted
        editor.apply(lambda library: edits.accept_guess(library, name, genres), then=artists.unmark)
    elif answers:
        editor.apply(lambda library: edits.accept_answers(library, answers, 0), then=artists.unmark)
    elif len(chosen) > 1:
        raise InputError("None of the marked artists has a prediction to accept.")
    elif chosen and chosen[0].genres:
        raise InputError(f"{chosen[0].name} has a genre of yours. Press t to change it.")
    elif chosen:
        raise InputError(f"There is no prediction for {chosen[0].name} yet.")


def clear_guesses(editor: Editor, artists: ArtistList) -> Dialog:
    if not (guessed := sum(bool(artist.accepted) for artist in artists.all)):
        raise InputError("There are no guesses to clear.")
    question = f"Clear the guesses of {counted(guessed, 'artist(s)')}? Your own genres stay."
    return Confirmation("Clear", question, "clear them", lambda: editor.apply(edits.clear_guesses))


class AcceptAll(Form):
    """As the threshold is typed, it shows who would get what, and how such answers have fared."""

    def __init__(self) -> None:
        if all(artist.genres for artist in self.app.artists.all):
            raise InputError("Every artist has a genre of yours, so there is nothing to accept.")
        introduction = (
            f"Store {self.app.models.chosen}'s answer as a guess, for each artist with no genre of "
            "yours, where it is at least this sure. Guesses are never trained on."
        )
        fields = [Field("threshold", _THRESHOLD.label, "0.8")]
        super().__init__("Accept predictions", fields, self._accept, introduction=introduction)
        self._table = Table()
        self._answers: list[Classification] = []
        """Those that the table counts, and so those that are stored."""

    def content(self) -> Iterable[Widget]:
        *fields, note = super().content()
        return *fields, self._table, note

    def on_mount(self) -> None:
        self.app.models.changed.subscribe(self, lambda _: self.changed())
        self.changed()

    def show_hint(self) -> None:
        """The note is kept for the figures."""

    def changed(self) -> None:
        artists = self.app.artists
        self._answers = [
            x for artist in artists.all if not artist.genres and (x := artists.answer_for(artist))
        ]
        spawn(self, self._measure, replacing="reliability")

    async def _measure(self) -> None:
        try:
            model, threshold = self.app.models.chosen, _THRESHOLD.parse(self.values["threshold"])
            self._count(threshold)
            self.note(span("Measuring how often such answers are right…", "muted"))
            found = await self.app.models.ask(
                lambda x: x.reliability(model, threshold), urgent=True
            )
            self.note(span(sentences.reliability(found)))
        except GenretuiError as error:
            self.note(span(str(error), "warning"))

    def _count(self, threshold: float) -> None:
        artists = self.app.artists
        sure = [x for x in self._answers if x.predicted and (x.confidence or 0) >= threshold]
        sure = [answer for answer in sure if answer.artist not in self.app.crawler.read_as]
        sizes = Counter(genre for answer in sure for genre in answer.predicted)
        counts = [(genre, size, genre_style(artists, genre)) for genre, size in sizes.most_common()]
        unlabelled = sum(not artist.genres for artist in artists.all)
        if left := unlabelled - len(sure):
            counts.append(("left with no genre", left, "muted"))
        width, most = widest(sizes, 18, 36), max((size for _, size, _ in counts), default=1)
        rows = [
            (cell(genre, width, style), line(f"{size:>7,} ", bar(size / most, 20, style)))
            for genre, size, style in counts
        ]
        self._table.show((f"{len(sure):,} of {unlabelled:,} get a genre", "artists"), rows, 0)

    def _accept(self, values: Values) -> None:
        threshold, answers = _THRESHOLD.parse(values["threshold"]), self._answers
        if not answers:
            raise InputError("There is no answer to accept yet.")
        self.app.editor.apply(lambda library: edits.accept_answers(library, answers, threshold))
