"""The current artist's nearest neighbours, their vote, and the chosen model's reasons."""

import asyncio
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text

from genretui import api
from genretui.core.artists import Artist
from genretui.core.errors import GenretuiError
from genretui.core.imports import counted
from genretui.core.results import Explanation, Neighbour, Neighbourhood
from genretui.ui.drawing.cells import bar, cell, fitted, line, span, widest
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_ONE_LINE = 68
"""The width from which a neighbour and its terms share a line."""
_BLANK_SECONDS = 0.15
"""How long the last artist's neighbours stay, so that the pane does not flicker."""
_REST_SECONDS = 0.2
"""How long the cursor rests before the model is asked for its reasons."""
_SLOW_SECONDS = 2


class NeighboursPane(Pane):
    NAME = "Neighbours"
    FOLLOWS = Topic.CURSOR | Topic.SNAPSHOT | Topic.RESULTS | Topic.ARTISTS | Topic.QUESTIONS
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Walk to this neighbour", "Walk"),
        key("left,h", "leave", "Back to the list"),
        key("v", "toggle_pool", "Look among the labelled artists, or among all", "Pool"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.artist: Artist | None = self.roster.current
        self.found: Neighbourhood | None = None
        self._why: Explanation | None = None
        self._among_all = False
        self._asked: tuple[str, int, bool] | None = None
        self._slow_to_explain: set[str] = set()

    def follow(self, news: Topic) -> None:
        artist, hub = self.roster.current, self.session.hub
        if artist is None or self.found is None or self.found.artist == artist.name:
            self.artist = artist
        if artist is None:
            self.found = None
            return
        question = artist.name, self.session.k, self._among_all
        if question != self._asked or Topic.SNAPSHOT in news:
            self._asked = question
            hub.spawn(partial(self._find, *question), replacing="neighbours")
        if news & (Topic.CURSOR | Topic.RESULTS):
            hub.spawn(partial(self._explain, artist.name), replacing="why")

    async def _find(self, name: str, k: int, among_all: bool) -> None:
        blanking = asyncio.get_running_loop().call_later(_BLANK_SECONDS, self._blank, name)
        try:
            found = await self.session.explorer.neighbours(name, k, among_all)
        finally:
            blanking.cancel()
        self._show(name, found)
        for adjacent in self.roster.adjacent:
            await self.session.explorer.neighbours(adjacent, k, among_all)

    def _blank(self, name: str) -> None:
        if self.found and self.found.artist != name:
            self._show(name, None)

    def _show(self, name: str, found: Neighbourhood | None) -> None:
        if not self.found or self.found.artist != name:
            self.cursor = 0
        self.artist, self.found = self.roster.by_name.get(name), found
        self.redraw()

    async def _explain(self, name: str) -> None:
        await asyncio.sleep(_REST_SECONDS)
        evaluator, model = self.session.evaluator, self.session.model
        if name not in self.session.answers or evaluator.running or model in self._slow_to_explain:
            return
        started = monotonic()
        with suppress(GenretuiError):
            self._why = await evaluator.worker.run(
                api.Jobs.explain, evaluator.settings, name, model
            )
            self.redraw()
        if monotonic() - started > _SLOW_SECONDS:
            self._slow_to_explain.add(model)

    @property
    def _neighbours(self) -> tuple[Neighbour, ...]:
        return self.found.neighbours if self.found else ()

    def heading(self) -> str:
        return f"Neighbours of {self.artist.name}" if self.artist else self.NAME

    def caption(self) -> str:
        if came_from := self.roster.came_from:
            return f"backspace: {came_from}"
        return f"k = {self.session.k}{', among all' if self._among_all else ''}"

    def head(self, width: int) -> list[Text]:
        if self.artist is None:
            return []
        facts, verdict = self._facts(self.artist), self._verdict(self.artist)
        together = line(facts, ("  ·  " if verdict else "", self.palette.faint), verdict)
        lines = [together] if together.cell_len <= width else [facts, verdict]
        if self._neighbours:
            names, genres = self._widths(width)
            terms = " shared terms" if width >= _ONE_LINE else ""
            cosines = _bar_width(width) + 6
            titles = f"   {'artist':<{names}} {'genre':<{genres}} {'cosine':<{cosines}}{terms}"
            lines += [self._vote(width), span(titles, self.palette.muted)]
        return [fitted(each, width) for each in lines]

    def _facts(self, artist: Artist) -> Text:
        label = self.label_text(artist) if artist.all_genres else self.hint("No genre")
        label.stylize(self.palette.bold)
        return line(label, (f"  {counted(artist.pages, 'page(s)')}", self.palette.muted))

    def _verdict(self, artist: Artist) -> Text:
        answer, palette = self.session.answers.get(artist.name), self.palette
        if not answer or not answer.predicted:
            return Text()
        # During a crawl the neighbours run ahead of the evaluation, and their vote may differ.
        verb = "last predicted" if self.session.evaluator.out_of_date else "predicts"
        text = line((f"{self.session.model} {verb} ", palette.muted))
        text += self.genres_text(answer.predicted)
        if answer.confidence is not None:
            text.append(f" {answer.confidence:.0%}", palette.muted)
        if artist.genres:
            return text.append(*((" ✗", palette.bad) if answer.wrong else (" ✓", palette.good)))
        return text + self.hint("  `p` accepts")

    def _vote(self, width: int) -> Text:
        votes = self.found.votes if self.found else ()
        if not votes:
            return Text()
        dots = sum(cell_len(vote.genre) + vote.votes + 5 for vote in votes) + 4 <= width
        text = line(("Vote ", self.palette.muted))
        for vote in votes:
            tally = f" {'●' * vote.votes}" if dots else ""
            text += span(f" {vote.genre}{tally} {vote.votes} ", self.genre_style(vote.genre))
        return text

    def _widths(self, width: int) -> tuple[int, int]:
        """Of the name and the genre. They do not depend on the artist, so columns stay put."""
        free = width - _bar_width(width) - 11
        if width >= _ONE_LINE:
            free = min(free * 11 // 20, 50)
        genres = widest(self.roster.genres, 5, free // 2 if width < _ONE_LINE else free * 7 // 15)
        return max(min(free - genres, 28), 6), genres

    def count(self) -> int:
        return len(self._neighbours)

    def row(self, index: int, width: int) -> list[Text]:
        neighbour, palette = self._neighbours[index], self.palette
        names, genres = self._widths(width)
        share = neighbour.similarity / self._neighbours[0].similarity
        style = self.genre_style(next(iter(neighbour.genres), None))
        first = line(
            (f"{index + 1:>2} ", palette.muted),
            cell(neighbour.artist, names),
            " ",
            fitted(self.genres_text(neighbour.genres), genres),
            f" {neighbour.similarity:.3f} ",
            bar(share, _bar_width(width), style, palette),
        )
        terms = span(", ".join(neighbour.terms), palette.muted)
        return [line(first, " ", terms)] if width >= _ONE_LINE else [first, line("   ", terms)]

    def foot(self, width: int) -> list[Text]:
        if not self.artist or not self._neighbours:
            return []
        answer, why = self.session.answers.get(self.artist.name), self._why
        if answer and answer.caution:
            return [cell(f"Take care: {answer.caution}", width, self.palette.warning)]
        text = self.hint("`w` Why")
        if (
            why
            and why.terms
            and (why.answer.artist, why.model) == (self.artist.name, self.session.model)
        ):
            text += span(f" {', '.join(why.answer.predicted)}: ", self.palette.muted)
            text += span(", ".join(term.name for term in why.terms))
        return [fitted(text, width)]

    def placeholder(self) -> Text:
        if self.artist and self.session.crawler.question_about(self.artist.name):
            return self.hint("The crawl has a question about this name. `!` settles it.")
        if self.artist and not self.artist.pages and not self.session.crawler.active:
            return self.hint("No pages yet.\n`c` crawls for everyone, `C` for this artist.")
        if self.found and self.found.reason:
            return span(f"No neighbours: {self.found.reason}.", self.palette.muted)
        if self.session.explorer.problem or not self.roster.pages:
            return self.waiting_text()
        return self.hint("Reading the pages…")

    def action_open(self) -> None:
        if self._neighbours:
            self.roster.walk_to(self._neighbours[self.cursor].artist)

    def action_leave(self) -> None:
        self.go_to("Artists")

    def action_toggle_pool(self) -> None:
        self._among_all = not self._among_all
        self.follow(Topic.VIEW)


def _bar_width(pane_width: int) -> int:
    return 4 if pane_width < 44 else 6
