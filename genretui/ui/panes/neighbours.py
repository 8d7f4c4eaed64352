"""The current artist's answer, over the artists most like it or a kNN model's voters.

The rows change with every move of the cursor, so they use the Line API and not a `DataTable`.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.core.errors import GenretuiError
from genretui.core.results import Classification, Explanation, Neighbour, Neighbourhood
from genretui.core.settings import kind_of, voters_of
from genretui.core.wording import counted
from genretui.report.sheets import figure, percent
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import ListPane, Place
from genretui.ui.state.neighbours import SIMILAR_SHOWN, Measure, Query
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.genres import (
    basis_text,
    genre_style,
    genres_text,
    label_text,
    stated_text,
)
from genretui.ui.widgets.text import bar, cell, fitted, hint, line, span, styled

_ONE_LINE = 68
"""The width from which a neighbour and its reasons share a line."""
_LONGEST_NAME = 28
_BLANK_SECONDS = 0.15
"""How long the last artist's neighbours stay, so that the pane does not flicker."""
_REST_SECONDS = 0.2
"""How long the cursor rests before the model is asked for its reasons."""


class NeighboursPane(ListPane):
    NAME = "Neighbours"
    PLACE = Place.UPPER
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Go to this neighbour", "Go to"),
        key("left,h", "leave", "Back to the list"),
        key("v", "switch", "Show the similar artists, or kNN's voters", "Similar or voters"),
        key("A", "among_all", "Show the nearest by ntc.ntc among all artists, labelled or not"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.artist: Artist | None = self.artists.current
        self._found: Neighbourhood | None = None
        self._shown_for: Query | None = None
        self._switched_to: dict[str, Measure] = {}
        """By model, what the user has asked to see instead of the default."""
        self._why: Explanation | None = None
        self._asked: object = None
        self._explained: object = None

    def signals(self) -> Iterable[Signal[None]]:
        app = self.app
        return (
            *(self.artists.changed, self.artists.selected, app.crawler.questions_changed),
            *(app.neighbours.changed, app.models.changed, app.evaluator.changed),
        )

    @property
    def _measure(self) -> Measure:
        model = self.app.models.chosen
        return self._switched_to.get(model, Measure.VOTERS if voters_of(model) else Measure.SIMILAR)

    def reload(self) -> None:
        self.redraw()
        if (artist := self.artists.current) is None:
            self.artist = self._found = None
            return
        service, measure, shown = self.app.neighbours, self._measure, self._shown_for
        k = SIMILAR_SHOWN if measure is Measure.SIMILAR else self.app.models.k
        query = Query(artist.name, measure, k)
        if found := service.known(query):
            self._show(query, found)
        elif shown == query:
            self._show(query, self._found)
        elif not (self._found and shown and shown[1:] == query[1:]):
            self._show(query, None)
        if self._asked != (query, service.refreshes):
            self._asked = query, service.refreshes
            spawn(self, partial(self._find, query), replacing="neighbours")
        # To explain a labelled artist's answer afresh would take a whole evaluation.
        answer = (
            None
            if artist.genres and self.app.evaluator.out_of_date
            else self.artists.answer_for(artist)
        )
        if self._explained != answer:
            self._explained = answer
            spawn(self, partial(self._explain, artist.name), replacing="why")

    async def _find(self, query: Query) -> None:
        """Then asks about the artists above and below, who are likely to be current next."""
        service, cursor = self.app.neighbours, self.artists.cursor
        if not service.known(query):
            blanking = asyncio.get_running_loop().call_later(_BLANK_SECONDS, self._blank, query)
            try:
                self._show(query, await service.find(query))
            finally:
                blanking.cancel()
            self.invalidate()
        for adjacent in reversed(self.artists.listed[max(cursor - 1, 0) : cursor + 2]):
            await service.find(query._replace(artist=adjacent.name))

    def _blank(self, query: Query) -> None:
        if self._shown_for != query:
            self._show(query, None)
            self.invalidate()

    def _show(self, query: Query, found: Neighbourhood | None) -> None:
        if self._shown_for != query:
            self.cursor = 0
        self._shown_for, self._found = query, found
        self.artist = self.artists.by_name.get(query.artist)

    async def _explain(self, name: str) -> None:
        await asyncio.sleep(_REST_SECONDS)
        model = self.app.models.chosen
        if self._explained:
            with suppress(GenretuiError):
                self._why = await self.app.models.ask(lambda x: x.explain(name, model))
                self.redraw()

    @property
    def _neighbours(self) -> tuple[Neighbour, ...]:
        return self._found.neighbours if self._found else ()

    def _explanation(self, artist: Artist) -> Explanation | None:
        why, wanted = self._why, (artist.name, self.app.models.chosen)
        return why if why and (why.answer.artist, why.model) == wanted else None

    def heading(self) -> str:
        if self.artist is None:
            return self.NAME
        which = {
            Measure.SIMILAR: "similar",
            Measure.VOTERS: f"knn{self.app.models.k}'s voters",
            Measure.COSINE: "ntc.ntc, among all",
        }[self._measure]
        name = cell(self.artist.name, max((self.size.width or 80) - len(which) - 20, 8))
        return f"Neighbours of {name.plain.rstrip()}: {which}"

    def on_resize(self) -> None:
        self.invalidate()

    def caption(self) -> str:
        return f"backspace: {self.artists.came_from}" if self.artists.came_from else ""

    def head(self, width: int) -> list[Text]:
        """A vote is shown only under the answer of the model that took it."""
        if (artist := self.artist) is None:
            return []
        models, voting = self.app.models, self._measure is Measure.VOTERS
        answer = self.artists.answer_for(artist)
        if voting and models.chosen != f"knn{models.k}":
            answer = None
        facts, verdict = self._facts(artist), self._verdict(artist, answer, width)
        lines = [facts, verdict]
        if width >= _ONE_LINE:
            lines = [line(facts, ("  ·  " if verdict else "", "faint"), verdict)]
        if voting:
            lines.append(self._vote(width))
        elif width >= _ONE_LINE or artist.genres:
            lines.append(span("  ·  ", "faint").join(filter(None, self._grounds(artist))))
        else:
            lines += self._grounds(artist)
        if self._neighbours:
            lines.append(self._column_titles(width))
        return [fitted(each, width) for each in lines]

    def _facts(self, artist: Artist) -> Text:
        label = label_text(self.artists, artist) if artist.all_genres else hint("No genre")
        guess = ", a guess" if artist.accepted and not artist.genres else ""
        return line(
            styled(label, "bold"), (f"{guess}  {counted(artist.pages, 'page(s)')}", "muted")
        )

    def _verdict(self, artist: Artist, answer: Classification | None, width: int) -> Text:
        if not answer or not answer.predicted or answer.confidence is None:
            return Text()
        model, stale = self.app.models.chosen, artist.genres and self.app.evaluator.out_of_date
        text = line(
            genres_text(self.artists, answer.predicted),
            (f" {percent(answer.confidence, 0)}", "muted"),
        )
        if artist.genres:
            text.append(*((" ✓", "good") if answer.correct else (" ✗", "bad")))
        who = f"{model} {'last predicted' if stale else 'predicts'} "
        return line((who if len(who) + text.cell_len <= width else f"{model}: ", "muted"), text)

    def _full_answer(self, artist: Artist) -> Classification | None:
        """An evaluation leaves out the styles and stated genres, and an explanation has them."""
        why = self._explanation(artist)
        return why.answer if why and artist.genres else self.artists.answer_for(artist)

    def _grounds(self, artist: Artist) -> tuple[Text, Text]:
        """What the answer rests on, and the artist's styles."""
        answer = self._full_answer(artist)
        if answer is None:
            return Text(), Text()
        basis = basis_text(answer)
        if artist.genres:  # Its evaluated answer is on the line above, and used no stated genres.
            evaluated = self.artists.answer_for(artist)
            differs = evaluated and evaluated.predicted != answer.predicted and answer.stated
            basis = span(
                f"With stated genres: {', '.join(answer.predicted)}" * bool(differs), "muted"
            )
        styles = (
            line(("Styles ", "muted"), span(", ".join(answer.styles))) if answer.styles else Text()
        )
        return basis, styles

    def _vote(self, width: int) -> Text:
        votes = self._found.votes if self._found else ()
        title = f"knn{self.app.models.k}'s vote " if width >= _ONE_LINE else "Vote"
        text = span(title if votes else "", "muted")
        dots = sum(cell_len(vote.genre) + vote.votes + 5 for vote in votes) + len(text) <= width
        for vote in votes:
            tally = f"{'●' * vote.votes} {vote.votes}" if dots else vote.votes
            text += span(f" {vote.genre} {tally} ", genre_style(self.artists, vote.genre))
        return text

    def _widths(self, width: int) -> tuple[int, int, int]:
        """Of the name, the genre and the bar. They do not depend on the artist."""
        meter = 6 if width >= 100 or self._measure is not Measure.SIMILAR else 0
        meter = meter if width >= _ONE_LINE else 0
        free = width - meter - 11
        if width >= _ONE_LINE:
            free = min(free // 2, 50)
        genres = max(
            min(self.artists.usual_label_width, free * 7 // 15),
            min(self.artists.label_width, free - _LONGEST_NAME),
        )
        return max(min(free - genres, _LONGEST_NAME), 6), genres, meter

    def _column_titles(self, width: int) -> Text:
        names, genres, meter = self._widths(width)
        score, why = (
            ("score", "why") if self._measure is Measure.SIMILAR else ("cosine", "shared terms")
        )
        titles = f"   {'artist':<{names}} {'genre':<{genres}} {score:<{meter + 6 + bool(meter)}}"
        return span(titles + why * (width >= _ONE_LINE), "muted")

    def count(self) -> int:
        return len(self._neighbours)

    def row(self, index: int, width: int) -> list[Text]:
        neighbour, (names, genres, meter) = self._neighbours[index], self._widths(width)
        artist = self.artists.by_name.get(neighbour.artist)
        share = neighbour.similarity / (self._neighbours[0].similarity or 1)
        style = genre_style(self.artists, self.artists.genre_of(artist) if artist else None)
        first = line(
            (f"{index + 1:>2} ", "muted"),
            cell(neighbour.artist, names),
            " ",
            fitted(label_text(self.artists, artist) if artist else Text(), genres),
            f" {figure(neighbour.similarity)}",
            line(" ", bar(share, meter, style)) if meter else "",
        )
        why = span(self._reasons(neighbour), "muted")
        return [line(first, " ", why)] if width >= _ONE_LINE else [first, line("   ", why)]

    def _reasons(self, neighbour: Neighbour) -> str:
        return ("; " if self._measure is Measure.SIMILAR else ", ").join(neighbour.terms)

    def foot(self, width: int) -> list[Text]:
        if (artist := self.artist) is None:
            return []
        answer = self._full_answer(artist)
        lines = [stated_text(answer.stated if answer else ())]
        if self.has_focus and self._neighbours:
            lines.append(span(self._reasons(self._neighbours[self.cursor])))
        elif answer or self._neighbours:
            lines.append(self._next_steps(artist))
        return [fitted(each, width) for each in lines if each]

    def _next_steps(self, artist: Artist) -> Text:
        answer, why = self.artists.answers.get(artist.name), self._explanation(artist)
        text = hint("`w` Why")
        if (
            answer
            and not artist.genres
            and answer.predicted
            and answer.predicted != artist.accepted
            and kind_of(self.app.models.chosen).calibrated
        ):
            text = hint("`p` Accept  ") + text
        if answer and answer.reason:
            text += span(f"  {answer.reason[:1].upper()}{answer.reason[1:]}", "warning")
        elif why and why.terms:
            text += span(f" {', '.join(why.answer.predicted)}: ", "muted")
            text += span(", ".join(_leading_terms(why, self.artists.mostly_unlabelled)))
        return text

    def placeholder(self) -> Text:
        if self.artist and self.artist.name in self.app.crawler.question_about:
            return hint("The crawl has a question about this name. `!` settles it.")
        if self.artist and not self.artist.pages:
            waiting = "No pages yet.\n`c` crawls for everyone, `C` for this artist."
            return hint("Waiting for its first page…" if self.app.crawler.active else waiting)
        if self._found and self._found.reason:
            return span(f"No neighbours: {self._found.reason}.", "muted")
        if self.app.neighbours.problem or not self.artists.pages:
            return self.waiting_text()
        return hint("Reading the pages…")

    def action_open(self) -> None:
        if self._neighbours:
            self.artists.walk_to(self._neighbours[self.cursor].artist)

    def action_leave(self) -> None:
        self.go_to("Artists")

    def action_switch(self) -> None:
        self._switch(Measure.VOTERS if self._measure is Measure.SIMILAR else Measure.SIMILAR)

    def action_among_all(self) -> None:
        self._switch(Measure.VOTERS if self._measure is Measure.COSINE else Measure.COSINE)

    def _switch(self, measure: Measure) -> None:
        self._switched_to[self.app.models.chosen] = measure
        self.invalidate()


def _leading_terms(why: Explanation, few_labels: bool) -> list[str]:
    """Terms learnt from a few labels are mostly chance, so the built-in model's say more."""
    pushes = {each["source"]: each["push"] for each in why.arithmetic.get("sources", ())}
    built_in = [each["term"] for each in why.arithmetic.get("built_in_terms", ())]
    if few_labels and built_in and pushes.get("built-in", 0) > pushes.get("labels", 0):
        return built_in
    return [term.name for term in why.terms]
