"""The library's artists as last read: their answers, those that are listed, and the current one."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from textual.app import App
from textual.signal import Signal

from genretui.core.artists import Artist
from genretui.core.errors import GenretuiError
from genretui.core.names import artist_key, genre_key, search_key
from genretui.core.results import Classification
from genretui.library.store import Library
from genretui.ui.state.preferences import Preferences
from genretui.ui.state.tasks import Throttle

KINDS = ("misclassified", "unlabelled", "guessed", "short of pages")
ORDERS = ("name", "genre", "pages", "confidence")
_POLL_SECONDS = 0.25
_WIDTH_SAMPLE = 1_000
_folded = cache(search_key)


@dataclass(frozen=True)
class Filter:
    query: str = ""
    kind: str = ""
    """One of `KINDS`, or the title of `names`."""
    names: frozenset[str] | None = None


class ArtistList:
    def __init__(self, app: App[Any], library: Library, preferences: Preferences) -> None:
        self.reloaded: Signal[None] = Signal(app, "reloaded")
        """The library has been read again."""
        self.changed: Signal[None] = Signal(app, "changed")
        """So it has, or the answers, the filter or the order have changed."""
        self.selected: Signal[None] = Signal(app, "selected")
        """Another artist is the current one."""
        self.answers: Mapping[str, Classification] = {}
        """The chosen model's, for the artists without a label."""
        self.held_out: Mapping[str, Classification] = {}
        """The chosen model's cross-validated answers, for those with one."""
        self.filter = Filter()
        self.marked: set[str] = set()
        self.wanted_pages = 0
        self.listed: list[Artist] = []
        self.cursor = 0
        """In `listed`. It stays put while the current artist is one that the filter hides."""
        self.current: Artist | None = None
        self._app, self._library, self._preferences = app, library, preferences
        self._places: dict[str, int] = {}
        self._ranks: dict[str, int] = {}
        self._history: list[str] = []
        self._rereading = Throttle(app, self.catch_up, least=0.4, ratio=8)
        self._adopt(*_read(library.path))

    def watch_library(self) -> None:
        """Notice what a crawl, or any other program, writes."""
        self._app.set_interval(_POLL_SECONDS, self._rereading.request)

    async def catch_up(self) -> None:
        try:
            if self._library.revision == self.revision:
                return
            revision, artists = await asyncio.to_thread(_read, self._library.path)
        except GenretuiError as error:
            self._app.notify(str(error), severity="error")
            await asyncio.sleep(10)  # As long as the notice stays.
            return
        if revision > self.revision:
            self._adopt(revision, artists)
            self.reloaded.publish(None)

    def named(self, name: str) -> Artist | None:
        """However the name's case and form were typed."""
        key = artist_key(name)
        same = (artist for artist in self.all if artist_key(artist.name) == key)
        return self.by_name.get(name) or next(same, None)

    def answer_for(self, artist: Artist) -> Classification | None:
        return (self.held_out if artist.genres else self.answers).get(artist.name)

    def shown_genres(self, artist: Artist) -> tuple[str, ...]:
        """The user's, or else a guess, or else the prediction."""
        answer = self.answers.get(artist.name)
        return artist.genres or artist.accepted or (answer.predicted if answer else ())

    def genre_of(self, artist: Artist) -> str | None:
        return next(iter(self.shown_genres(artist)), None)

    @property
    def chosen(self) -> list[Artist]:
        """Whom an edit is for: the marked artists, or else the current one."""
        marked = [artist for artist in self.all if artist.name in self.marked]
        return marked or ([self.current] if self.current else [])

    def toggle_marks(self, artists: Collection[Artist]) -> None:
        names = {artist.name for artist in artists}
        self.marked = self.marked - names if names <= self.marked else self.marked | names
        self.changed.publish(None)

    def unmark(self) -> None:
        self.marked = set()
        self.changed.publish(None)

    def is_misclassified(self, artist: Artist) -> bool:
        answer = self.held_out.get(artist.name)
        return bool(artist.genres and answer and not answer.correct)

    def show_answers(
        self, answers: Mapping[str, Classification], held_out: Mapping[str, Classification]
    ) -> None:
        self.answers, self.held_out = answers, held_out
        self._rank_genres()
        self._relist()

    def select(self, name: str) -> None:
        if (artist := self.named(name)) and artist is not self.current:
            self.current = artist
            self.cursor = self._places.get(artist.name, self.cursor)
            self.selected.publish(None)

    def select_at(self, place: int) -> None:
        if self.listed:
            self.select(self.listed[max(0, min(place, len(self.listed) - 1))].name)

    def reveal(self, name: str) -> None:
        """Select an artist, and clear the filter if that hides it."""
        if (artist := self.named(name)) and artist.name not in self._places:
            self.set_filter(Filter())
        self.select(name)

    def walk_to(self, name: str) -> None:
        """Select an artist, so that `walk_back` can return."""
        if self.current and self.current.name != name:
            self._history.append(self.current.name)
        self.select(name)

    def walk_back(self) -> None:
        if name := self.came_from:
            while self._history.pop() != name:
                pass
            self.select(name)

    @property
    def came_from(self) -> str | None:
        return next((name for name in reversed(self._history) if name in self.by_name), None)

    @property
    def order(self) -> str:
        return self._preferences.order

    def set_order(self, order: str) -> None:
        self._preferences.order = order
        self._preferences.save()
        self._relist()

    def set_filter(self, wanted: Filter) -> None:
        """The cursor goes to a name that is the query, else starts with it, else holds it."""
        self.filter, query = wanted, search_key(wanted.query.strip())

        def distance(artist: Artist) -> tuple[bool, ...]:
            name = _folded(artist.name)
            return name != query, not name.startswith(query), query not in name

        before = self.current
        self._relist()
        if self.listed and (query or not before or before.name not in self._places):
            self.select(min(self.listed, key=distance).name if query else self.listed[0].name)

    def show_only(self, title: str, names: Collection[str]) -> None:
        self.set_filter(Filter(kind=title, names=frozenset(names)))

    def show_genre(self, genre: str) -> None:
        self.show_only(genre, [x.name for x in self.all if genre in self.shown_genres(x)])

    def _adopt(self, revision: int, artists: list[Artist]) -> None:
        self.revision = revision
        self.all = artists
        self.by_name = {artist.name: artist for artist in artists}
        self.pages = sum(artist.pages for artist in artists)
        sizes = Counter(genre for artist in artists for genre in artist.all_genres)
        self.genres = {genre: sizes[genre] for genre in sorted(sizes, key=genre_key)}
        """How many artists have each."""
        self.mostly_unlabelled = 2 * sum(bool(artist.genres) for artist in artists) < len(artists)
        self.marked &= self.by_name.keys()
        self._rank_genres()
        self.current = self.by_name.get(self.current.name) if self.current else None
        self._relist()

    def _rank_genres(self) -> None:
        """A genre keeps its rank, and so its colour, while others come and go."""
        predicted = {genre for answer in self.answers.values() for genre in answer.predicted}
        shown = [*self.genres, *sorted(predicted - self.genres.keys())]
        self.genre_ranks = {x: self._ranks.setdefault(x, len(self._ranks)) for x in shown}
        marks = 2 * any(not artist.genres for artist in self.all)
        self.label_width = max(map(cell_len, ("genre", *shown))) + marks
        """What the longest genre needs, with its mark."""
        sample = self.all[:: len(self.all) // _WIDTH_SAMPLE + 1]
        sizes = sorted(map(cell_len, filter(None, map(self.genre_of, sample))))
        self.usual_label_width = max(sizes[len(sizes) * 19 // 20] if sizes else 0, 5) + marks
        """Enough for 95% of the artists, so that one rare long genre does not cut every name."""

    def _relist(self) -> None:
        """If the current artist has just left the list, the one in its place becomes current."""
        was_listed = self.current is None or self.current.name in self._places
        self.listed = self._sorted(self._filtered())
        self._places = {artist.name: place for place, artist in enumerate(self.listed)}
        if self.current and self.current.name in self._places:
            self.cursor = self._places[self.current.name]
        elif was_listed:
            self.select_at(self.cursor)
        self.changed.publish(None)

    def _filtered(self) -> list[Artist]:
        tests: dict[str, Callable[[Artist], bool]] = {
            "misclassified": self.is_misclassified,
            "unlabelled": lambda artist: not artist.genres,
            "guessed": lambda artist: bool(artist.accepted),
            "short of pages": lambda artist: artist.pages < self.wanted_pages,
        }
        artists = self.all
        if self.filter.names is not None:
            artists = [artist for artist in artists if artist.name in self.filter.names]
        elif self.filter.kind:
            artists = list(filter(tests[self.filter.kind], artists))
        if query := search_key(self.filter.query.strip()):
            genres = {genre for genre in self.genre_ranks if query in _folded(genre)}
            return [
                x for x in artists if query in _folded(x.name) or genres & {*self.shown_genres(x)}
            ]
        return artists

    def _sorted(self, artists: list[Artist]) -> list[Artist]:
        """They come in order of name, which then breaks ties."""

        def doubt(artist: Artist) -> float:
            answer = self.answer_for(artist)
            return -(answer.confidence or 0) if answer else 1

        keys: dict[str, Callable[[Artist], Any]] = {
            "genre": lambda artist: (not (genre := self.genre_of(artist)), _folded(genre or "")),
            "pages": lambda artist: artist.pages,
            "confidence": doubt,
        }
        return sorted(artists, key=keys[self.order]) if self.order in keys else artists


def _read(path: Path) -> tuple[int, list[Artist]]:
    with Library(path) as library:
        return library.revision, library.artists.all()
