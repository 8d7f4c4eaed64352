"""Artists and genres, as the library holds them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Artist:
    name: str
    genres: tuple[str, ...]
    """Those that the user gave. The first is the label for single-label models."""
    accepted: tuple[str, ...]
    """Guesses accepted from a model: shown and exported, never trained on or scored."""
    pages: int
    """Kept pages of an HTML or plain-text type."""

    @property
    def all_genres(self) -> tuple[str, ...]:
        return self.genres + self.accepted

    @property
    def marked_genres(self) -> tuple[str, ...]:
        return marked(self.all_genres, self.accepted)


@dataclass(frozen=True)
class Genre:
    name: str
    artists: int
    guessed: int = 0
    """How many of those have it as an accepted guess."""


@dataclass(frozen=True, slots=True)
class Document:
    """An artist's labels, and the keys of the pages whose text makes its document."""

    artist: str
    genres: tuple[str, ...]
    accepted: tuple[str, ...]
    page_keys: tuple[str, ...]
    """Sorted. Two pages have one key if they have the same bytes and Content-Type."""

    @property
    def all_genres(self) -> tuple[str, ...]:
        return self.genres + self.accepted


def marked(genres: Iterable[str], accepted: Container[str]) -> tuple[str, ...]:
    """For showing: a guess says that it is one."""
    return tuple(f"{genre} (guess)" if genre in accepted else genre for genre in genres)
