"""Folders of saved pages, in which the paths name the genres and artists."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.names import artist_key, genre_key
from genretui.importing.files import file_key, read_page, text_of
from genretui.importing.formats.entries import Entry, Remarks
from genretui.importing.formats.walking import PAGE_SUFFIX, Steps, find_pages


@dataclass(frozen=True)
class Known:
    """What the library holds, which settles a layout and what a folder's name stands for."""

    artists: dict[str, list[str]]
    """By `file_key`."""
    genres: set[str]

    @classmethod
    def of(cls, artists: Iterable[str], genres: Iterable[str]) -> "Known":
        by_key = defaultdict(list)
        for name in artists:
            by_key[file_key(name)].append(name)
        return cls(dict(by_key), set(map(genre_key, genres)))

    def artist(self, file_name: str) -> str:
        matches = self.artists.get(file_key(file_name), [])
        return matches[0] if len(matches) == 1 else file_name


def read_folder(root: Path, layout: str | None, known: Known, remarks: Remarks) -> Iterator[Entry]:
    pages = list(find_pages(root, remarks))
    if not pages:
        raise InputError(f"{root} holds no HTML or text pages.")
    if layout is None:
        layout = _layout_of(root, pages, known)
        remarks.notes.append(f"Read {root} as {layout}.")
    roles = layout.split("/")
    # Pages may lie in folders of their own, but a file that is an artist has just one place.
    fitting = [
        steps
        for steps in pages
        if len(steps) == len(roles) or (len(steps) > len(roles) and roles[-1] == "page")
    ]
    if not fitting:
        raise InputError(f"No page in {root} fits the layout {layout}.")
    remarks.skip("file(s) outside the layout", len(pages) - len(fitting))
    numbered = roles[0] == "genre" and _are_numbered(fitting)
    for steps in fitting:
        named = dict(zip(roles, map(_readable, steps), strict=False))
        artist = named.get("artist") or _readable(root.resolve().name)
        if roles[-1] == "artist":
            artist = _stem(artist)
        if numbered:
            artist = f"{named['genre']}/{artist}"
        file = root.joinpath(*steps)
        yield Entry(
            str(file),
            known.artist(artist),
            genres=[named["genre"]] if "genre" in named else [],
            page=read_page(file),
            source=_readable("/".join(steps)),
        )


def _layout_of(root: Path, pages: list[Steps], known: Known) -> str:
    shallow = [steps for steps in pages if len(steps) == 2]
    deep = [steps for steps in pages if len(steps) > 2]
    if not shallow and not deep:
        raise _ambiguous(root, pages[0], "artist", "page")
    folders = {steps[0] for steps in shallow + deep}
    are_artists = _half_or_more([file_key(folder) in known.artists for folder in folders])
    are_genres = _half_or_more([genre_key(folder) in known.genres for folder in folders])
    if are_artists and not are_genres:
        return "artist/page"
    if deep and shallow:
        raise _ambiguous(root, deep[0], "genre/artist/page", "artist/page")
    if deep:
        return "genre/artist/page"
    files_are_artists = _half_or_more([file_key(_stem(n)) in known.artists for _, n in shallow])
    if not are_artists and (are_genres or files_are_artists):
        return "genre/artist"
    if are_genres or all(name.lower().endswith(".txt") for _, name in shallow):
        raise _ambiguous(root, shallow[0], "genre/artist", "artist/page")
    return "artist/page"


def _half_or_more(signs: list[bool]) -> bool:
    return 2 * sum(signs) >= len(signs)


def _ambiguous(root: Path, example: Steps, *layouts: str) -> InputError:
    options = " or ".join(f"--layout {layout}" for layout in layouts)
    return InputError(
        f"Two layouts fit {root}, which holds {'/'.join(example)}. Say which, with {options}."
    )


def _are_numbered(pages: list[Steps]) -> bool:
    """Whether each genre counts its own, so that sport/001 and arts/001 are not one artist."""
    places = {(genre, artist_key(_stem(name))) for genre, name, *_ in pages}
    names = {name for _, name in places}
    return len(names) < len(places) and all(re.search(r"\d", name) for name in names)


def _stem(file_name: str) -> str:
    """Only a page's suffix comes off, so that Dr. Dre keeps his name."""
    return PAGE_SUFFIX.sub("", file_name)


def _readable(name: str) -> str:
    """Archives made on Windows can leave file names that are not UTF-8."""
    return text_of(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name
