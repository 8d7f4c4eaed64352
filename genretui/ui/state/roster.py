"""The library's artists as last read, and which of them is the current one."""

import asyncio
from collections import Counter
from pathlib import Path

from genretui import api
from genretui.core.artists import Artist
from genretui.core.errors import GenretuiError
from genretui.core.names import artist_key, genre_key
from genretui.ui.state.hub import Hub, Topic
from genretui.ui.state.pacer import Pacer

_POLL_SECONDS = 0.25


class Roster:
    """Reads never wait for a writer, so the small ones are made in the event loop."""

    def __init__(self, library: "api.Library", hub: Hub) -> None:
        self._library = library
        self._hub = hub
        self._trail: list[str] = []
        self._rereading = Pacer(self.catch_up, least=0.4, ratio=8)
        self._adopt(*_read(library.path))
        self.current = self.artists[0] if self.artists else None
        self.adjacent: list[str] = []
        """Below and above the list's cursor, and so likely to be current next."""

    def start(self) -> None:
        self._hub.spawn(self._rereading.run)
        self._hub.spawn(self._watch)

    def named(self, name: str) -> Artist | None:
        """However the name's case and form were typed."""
        key = artist_key(name)
        same = (artist for artist in self.artists if artist_key(artist.name) == key)
        return self.by_name.get(name) or next(same, None)

    def select(self, name: str) -> None:
        if (artist := self.named(name)) and artist is not self.current:
            self.current = artist
            self._hub.publish(Topic.CURSOR)

    def walk_to(self, name: str) -> None:
        if self.current and self.current.name != name:
            self._trail.append(self.current.name)
        self.select(name)

    def walk_back(self) -> None:
        if name := self.came_from:
            del self._trail[len(self._trail) - 1 - self._trail[::-1].index(name) :]
            self.select(name)

    @property
    def came_from(self) -> str | None:
        return next((name for name in reversed(self._trail) if name in self.by_name), None)

    async def catch_up(self) -> None:
        try:
            if self._library.revision == self.revision:
                return
            revision, artists = await asyncio.to_thread(_read, self._library.path)
        except GenretuiError as error:
            self._hub.complain(error)
            await asyncio.sleep(10)  # As long as the message stays.
            return
        if revision > self.revision:
            self._adopt(revision, artists)
            self.current = self.by_name.get(self.current.name) if self.current else None
            self._hub.publish(Topic.ARTISTS)

    async def _watch(self) -> None:
        """Notice what a crawl, or any other program, writes."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._rereading.request()

    def _adopt(self, revision: int, artists: list[Artist]) -> None:
        self.revision = revision
        self.artists = artists
        self.by_name = {artist.name: artist for artist in artists}
        self.pages = sum(artist.pages for artist in artists)
        sizes = Counter(genre for artist in artists for genre in artist.all_genres)
        self.genres = {genre: sizes[genre] for genre in sorted(sizes, key=genre_key)}
        """How many artists have each."""
        self.genre_ranks = {genre: rank for rank, genre in enumerate(self.genres)}


def _read(path: Path) -> tuple[int, list[Artist]]:
    with api.Library(path) as library:
        return library.revision, library.artists.all()
