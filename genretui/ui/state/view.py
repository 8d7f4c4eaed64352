"""Which artists the list shows, and in what order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from genretui import api
from genretui.core.artists import Artist
from genretui.core.names import search_key

KINDS = ("misclassified", "unlabelled", "short of pages")
ORDERS = ("name", "genre", "pages", "confidence")

Answers = Mapping[str, "api.Answer"]
_folded = cache(search_key)


@dataclass(frozen=True)
class View:
    query: str = ""
    kind: str = ""
    """One of `KINDS`, or the title of `names`."""
    names: frozenset[str] | None = None

    def apply(self, artists: Sequence[Artist], answers: Answers, pages: int) -> list[Artist]:
        """`pages` is how many an artist should have."""
        tests: dict[str, Callable[[Artist], bool]] = {
            "misclassified": lambda artist: is_wrong(artist, answers),
            "unlabelled": lambda artist: not artist.all_genres,
            "short of pages": lambda artist: artist.pages < pages,
        }
        if self.names is not None:
            artists = [artist for artist in artists if artist.name in self.names]
        elif self.kind:
            artists = list(filter(tests[self.kind], artists))
        if wanted := search_key(self.query.strip()):
            genres = {genre for artist in artists for genre in artist.all_genres}
            matching = {genre for genre in genres if wanted in _folded(genre)}
            return [
                artist
                for artist in artists
                if wanted in _folded(artist.name) or not matching.isdisjoint(artist.all_genres)
            ]
        return list(artists)

    def best_match(self, artists: Sequence[Artist]) -> Artist:
        """The artist whose name is the query, or starts with it, or holds it; else the first."""
        wanted = search_key(self.query.strip())

        def distance(artist: Artist) -> tuple[bool, ...]:
            name = _folded(artist.name)
            return name != wanted, not name.startswith(wanted), wanted not in name

        return min(artists, key=distance)


def is_wrong(artist: Artist, answers: Answers) -> bool:
    answer = answers.get(artist.name)
    return bool(answer and answer.wrong)


def sort(artists: list[Artist], order: str, answers: Answers) -> None:
    """Of artists that are in order of name, which then breaks ties."""

    def confidence(artist: Artist) -> float:
        answer = answers.get(artist.name)
        return (answer.confidence or 0) if answer else -1

    if order == "genre":
        artists.sort(key=lambda x: (not x.all_genres, [*map(_folded, x.all_genres[:1])]))
    elif order == "pages":
        artists.sort(key=lambda artist: artist.pages)
    elif order == "confidence":
        artists.sort(key=confidence, reverse=True)
