"""Artists and genres, as the library holds them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Artist:
    name: str
    genres: tuple[str, ...]
    """Those that the user gave. The first is the label for single-label models."""
    accepted: tuple[str, ...]
    """Those accepted from a model: shown and exported, never trained on or scored."""
    pages: int
    """Kept pages of an HTML or plain-text type."""

    @property
    def all_genres(self) -> tuple[str, ...]:
        return self.genres + self.accepted


@dataclass(frozen=True)
class Genre:
    name: str
    artists: int


@dataclass(frozen=True, slots=True)
class Document:
    """An artist's labels, and the keys of the pages whose text makes its document."""

    artist: str
    genres: tuple[str, ...]
    accepted: tuple[str, ...]
    page_keys: tuple[str, ...]
    """Sorted. Two pages have one key if they have the same bytes and Content-Type."""
