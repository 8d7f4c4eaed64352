"""The demo's artists and what its pages say about them, read from the files in `data/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

ARTIST_FILES = ("alternative", "classic-rock", "country-pop", "hip-hop", "unlabelled")


@dataclass(frozen=True)
class DemoArtist:
    name: str
    genre: str | None
    title: str
    """Of the wiki article. A name that differs from it redirects, or has another meaning."""
    styles: str
    years: str
    labels: str
    album: str
    """The title of the album's wiki article."""
    career: str
    about_album: str
    records: str
    sound: str


@dataclass(frozen=True)
class OtherMeaning:
    """What the wiki has under an artist's bare name, where that is not the artist."""

    name: str
    text: str
    title: str | None = None
    """Of an article on something else. Without one, the page is a disambiguation page."""


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("genretui.demo") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def demo_artists() -> tuple[DemoArtist, ...]:
    return tuple(
        DemoArtist(**{"genre": table.get("genre"), "title": artist["name"], **artist})
        for table in map(_read, ARTIST_FILES)
        for artist in table["artist"]
    )


def other_meanings() -> dict[str, OtherMeaning]:
    return {row["name"]: OtherMeaning(**row) for row in _read("other-meanings")["meaning"]}


def starter_artists() -> list[tuple[str, str]]:
    """Each labelled artist's name and genre: all that the demo's crawl starts from."""
    return [(artist.name, artist.genre) for artist in demo_artists() if artist.genre]


def unlabelled_artists() -> list[str]:
    """Of other families than the starter artists, so that only the built-in model can answer."""
    return [artist.name for artist in demo_artists() if not artist.genre]
