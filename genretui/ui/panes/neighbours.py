"""The current artist's nearest neighbours, their vote, and the chosen model's reasons."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.core.errors import GenretuiError
from genretui.core.imports import counted
from genretui.core.results import Explanation, Neighbour, Neighbourhood
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import ListPane, Place
from genretui.ui.state.neighbours import Query
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.genres import genre_style, genres_text, label_text
from genretui.ui.widgets.text import (
    bar,
    cell,
    fitted,
    hint,
    line,
    span,
    widest,
)

_ONE_LINE = 68
"""The width from which a neighbour and its terms share a line."""
_BLANK_SECONDS = 0.15
"""How long the last artist's neighbours stay, so that the pane does not flicker."""
_REST_SECONDS = 0.2
"""How long the cursor rests before the model is asked for its reasons."""
_SLOW_SECONDS = 2


class NeighboursPane(ListPane):
    NAME = "Neighbours"
    PLACE = Place.UPPER
    BINDINGS: ClassVar[Bindings] = [
        key("enter,right,l", "open", "Walk to this neighbour", "Walk"),
        key("left,h", "leave", "Back to the list"),
        key("v", "toggle_pool", "Look among the labelled artists, or among all", "Pool"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.artist: Artist | None = self.artists.current
        self.found: Neighbourhood | None = None
        self._why: Explanation | None = None
        self._among_all = False
        self._asked: object = None
        self._explained: object = None
        self._slow_to_explain: set[str] = set()

    def signals(self) -> Iterable[Signal[None]]:
        app = self.app
        return (
            *(self.artists.changed, self.artists.selected, app.crawler.questions_changed),
            *(app.neighbours.changed, app.models.changed),
        )

    def reload(self) -> None:
        self.redraw()
        if (artist := self.artists.current) is None:
            self.artist = self.found = None
            return
        service, models = self.app.neighbours, self.app.models
        query = Query(artist.name, models.k, self._among_all)
        if service.known(query) or not self.found or self.found.artist == artist.name:
            self._show(artist.name, service.known(query) or self.found)
        if self._asked != (query, service.refreshes):
            self._asked = query, service.refreshes
            spawn(self, partial(self._find, query), replacing="neighbours")
        if self._explained != (answer := self.artists.answer_for(artist)):
            self._explained = answer
            spawn(self, partial(self._explain, artist.name), replacing="why")

    async def _find(self, query: Query) -> None:
        """Then asks about the artists above and below, who are likely to be current next."""
        service, cursor = self.app.neighbours, self.artists.cursor
        if not service.known(query):
            blanking = asyncio.get_running_loop().call_later(_BLANK_SECONDS, self._blank, query)
            try:
                self._show(query.artist, await service.find(query))
            finally:
                blanking.cancel()
            self.invalidate()
        for adjacent in reversed(self.artists.listed[max(cursor - 1, 0) : cursor + 2]):
            await service.find(query._replace(artist=adjacent.name))

    def _blank(self, query: Query) -> None:
        if self.found and self.found.artist != query.artist:
            self._show(query.artist, None)
            self.invalidate()

    def _show(self, name: str, found: Neighbourhood | None) -> None:
        if not self.found or self.found.artist != name:
            self.cursor = 0
        self.artist, self.found = self.artists.by_name.get(name), found

    async def _explain(self, name: str) -> None:
        await asyncio.sleep(_REST_SECONDS)
        model, started = self.app.models.chosen, monotonic()
        if self._explained and model not in self._slow_to_explain:
            queued = self.app.evaluator.running
            with suppress(GenretuiError):
                self._why = await self.app.models.ask(
                    lambda analysis: analysis.explain(name, model)
                )
                self.redraw()
            if not queued and monotonic() - started > _SLOW_SECONDS:
                self._slow_to_explain.add(model)

    @property
    def _neighbours(self) -> tuple[Neighbour, ...]:
        return self.found.neighbours if self.found else ()

    def heading(self) -> str:
        return f"Neighbours of {self.artist.name}" if self.artist else self.NAME

    def caption(self) -> str:
        if came_from := self.artists.came_from:
            return f"backspace: {came_from}"
        return f"k = {self.app.models.k}{', among all' if self._among_all else ''}"

    def head(self, width: int) -> list[Text]:
        if self.artist is None:
            return []
        facts, verdict = self._facts(self.artist), self._verdict(self.artist)
        together = line(facts, ("  ·  " if verdict else "", "faint"), verdict)
        lines = [together] if together.cell_len <= width else [facts, verdict]
        if self._neighbours:
            names, genres = self._widths(width)
            terms = " shared terms" if width >= _ONE_LINE else ""
            cosines = _bar_width(width) + 6
            titles = f"   {'artist':<{names}} {'genre':<{genres}} {'cosine':<{cosines}}{terms}"
            lines += [self._vote(width), span(titles, "muted")]
        return [fitted(each, width) for each in lines]

    def _facts(self, artist: Artist) -> Text:
        label = label_text(self.artists, artist) if artist.all_genres else hint("No genre")
        label.stylize("bold")
        return line(label, (f"  {counted(artist.pages, 'page(s)')}", "muted"))

    def _verdict(self, artist: Artist) -> Text:
        answer = self.artists.answer_for(artist)
        if not answer or not answer.predicted:
            return Text()
        # During a crawl the neighbours run ahead of the evaluation, and their vote may differ.
        verb = "last predicted" if self.app.evaluator.out_of_date else "predicts"
        text = line((f"{self.app.models.chosen} {verb} ", "muted"))
        text += genres_text(self.artists, answer.predicted)
        if answer.confidence is not None:
            text.append(f" {answer.confidence:.0%}", "muted")
        if artist.genres:
            return text.append(
                *((" ✗", "bad") if self.artists.is_misclassified(artist) else (" ✓", "good"))
            )
        return text + hint("  `p` accepts")

    def _vote(self, width: int) -> Text:
        votes = self.found.votes if self.found else ()
        if not votes:
            return Text()
        dots = sum(cell_len(vote.genre) + vote.votes + 5 for vote in votes) + 4 <= width
        text = line(("Vote ", "muted"))
        for vote in votes:
            tally = f" {'●' * vote.votes}" if dots else ""
            text += span(
                f" {vote.genre}{tally} {vote.votes} ", genre_style(self.artists, vote.genre)
            )
        return text

    def _widths(self, width: int) -> tuple[int, int]:
        """Of the name and the genre. They do not depend on the artist, so columns stay put."""
        free = width - _bar_width(width) - 11
        if width >= _ONE_LINE:
            free = min(free * 11 // 20, 50)
        genres = widest(self.artists.genres, 5, free // 2 if width < _ONE_LINE else free * 7 // 15)
        return max(min(free - genres, 28), 6), genres

    def count(self) -> int:
        return len(self._neighbours)

    def row(self, index: int, width: int) -> list[Text]:
        neighbour = self._neighbours[index]
        names, genres = self._widths(width)
        share = neighbour.similarity / self._neighbours[0].similarity
        style = genre_style(self.artists, next(iter(neighbour.genres), None))
        first = line(
            (f"{index + 1:>2} ", "muted"),
            cell(neighbour.artist, names),
            " ",
            fitted(genres_text(self.artists, neighbour.genres), genres),
            f" {neighbour.similarity:.3f} ",
            bar(share, _bar_width(width), style),
        )
        terms = span(", ".join(neighbour.terms), "muted")
        return [line(first, " ", terms)] if width >= _ONE_LINE else [first, line("   ", terms)]

    def foot(self, width: int) -> list[Text]:
        if not self.artist or not self._neighbours:
            return []
        answer, why = self.artists.answers.get(self.artist.name), self._why
        if answer and answer.reason:
            return [cell(f"Take care: {answer.reason}", width, "warning")]
        text = hint("`w` Why")
        if (
            why
            and why.terms
            and (why.answer.artist, why.model) == (self.artist.name, self.app.models.chosen)
        ):
            text += span(f" {', '.join(why.answer.predicted)}: ", "muted")
            text += span(", ".join(term.name for term in why.terms))
        return [fitted(text, width)]

    def placeholder(self) -> Text:
        if self.artist and self.artist.name in self.app.crawler.question_about:
            return hint("The crawl has a question about this name. `!` settles it.")
        if self.artist and not self.artist.pages and not self.app.crawler.active:
            return hint("No pages yet.\n`c` crawls for everyone, `C` for this artist.")
        if self.found and self.found.reason:
            return span(f"No neighbours: {self.found.reason}.", "muted")
        if self.app.neighbours.problem or not self.artists.pages:
            return self.waiting_text()
        return hint("Reading the pages…")

    def action_open(self) -> None:
        if self._neighbours:
            self.artists.walk_to(self._neighbours[self.cursor].artist)

    def action_leave(self) -> None:
        self.go_to("Artists")

    def action_toggle_pool(self) -> None:
        self._among_all = not self._among_all
        self.invalidate()


def _bar_width(pane_width: int) -> int:
    return 4 if pane_width < 44 else 6
