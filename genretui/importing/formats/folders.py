"""Folders of saved pages, in which the paths name the genres and artists."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.files import is_database
from genretui.core.limits import MAX_STREAM_BYTES
from genretui.core.names import artist_key, genre_key
from genretui.importing.files import (
    HTML_SUFFIXES,
    decoded,
    file_key,
    is_binary,
    read_chunks,
    read_page,
)
from genretui.importing.formats.entries import Entry, ImportContext

Steps = tuple[str, ...]
"""A path inside the folder."""

PAGE_SUFFIX = re.compile(r"(?<=.)\.([sx]?html|htm|txt|md)(\.gz)?$", re.IGNORECASE)
# A leading dot hides .git, but not ".38 Special" or "...And You Will Know Us".
CLUTTER = re.compile(
    r"\.[_a-z~#].*|~\$.*|.*\.\w+~|__MACOSX|__pycache__|@eaDir|\$RECYCLE\.BIN|Thumbs\.db"
    r"|#recycle|lost\+found|System Volume Information|desktop\.ini|Icon\r",
    re.IGNORECASE,
)
_NOT_A_PAGE = re.compile(
    r"\.(css|js|json|jsonl|csv|tsv|xml|svg|rss|mht|mhtml|url|webloc|ini|log|bak|tmp|py|sh|m3u8?"
    r"|cue|lrc|nfo|jpe?g|png|gif|webp|ico|pdf|docx?|xlsx?|zip|mp[34]|m4a|flac|ogg|wav)(\.gz)?$",
    re.IGNORECASE,
)
_BROWSER_FOLDER = re.compile(
    r"(.+)[_.-](files|dateien|fichiers|archivos|arquivos|bestanden|file|filer|pliki)", re.IGNORECASE
)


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


def read_folder(root: Path, layout: str | None, context: ImportContext) -> Iterator[Entry]:
    known = Known.of(context.artists, context.genres)
    pages = list(_find_pages(root, context))
    if not pages:
        raise InputError(f"{root} holds no HTML or text pages.")
    if layout is None:
        layout = _layout_of(root, pages, known)
        context.notes.append(f"Read {root} as {layout}.")
    roles = layout.split("/")
    # Pages may lie in folders of their own, but a file that is an artist has just one place.
    fitting = [
        steps
        for steps in pages
        if len(steps) == len(roles) or (len(steps) > len(roles) and roles[-1] == "page")
    ]
    if not fitting:
        raise InputError(f"No page in {root} fits the layout {layout}.")
    context.skip("file(s) outside the layout", len(pages) - len(fitting))
    real_root = root.resolve()
    below_genres = Counter(steps[1:] for steps in fitting)
    numbered = roles[0] == "genre" and _are_numbered(fitting)
    for steps in fitting:
        named = dict(zip(roles, map(_readable, steps), strict=False))
        artist = named.get("artist") or _readable(real_root.name)
        if roles[-1] == "artist":
            artist = _stem(artist)
        if numbered:
            artist = f"{named['genre']}/{artist}"
        file = root.joinpath(*steps)
        # A file that moves to another genre's folder is still the same page.
        can_move = "genre" in named and below_genres[steps[1:]] == 1
        yield Entry(
            str(file),
            known.artist(artist),
            genres=[named["genre"]] if "genre" in named else [],
            page=read_page(file),
            source=_readable("/".join(steps)),
            location=real_root.joinpath(*(steps[1:] if can_move else steps)).as_uri(),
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
    return decoded(os.fsencode(name))[1] if re.search("[\udc80-\udcff]", name) else name


def _find_pages(root: Path, context: ImportContext) -> Iterator[Steps]:
    """In a fixed order. Links are followed inside the folder, except back to a folder above."""

    def walk(folder: Path, steps: Steps, above: tuple[Path, ...]) -> Iterator[Steps]:
        items = _items(folder)
        for item in items:
            path = Path(item)
            if CLUTTER.fullmatch(item.name):
                context.skip("hidden file(s)")
            elif not item.is_dir():
                if item.is_file() and _is_page(path):
                    if item.is_symlink():
                        context.check_inside(path, root)
                    yield (*steps, item.name)
                else:
                    context.skip("file(s) of other types")
            elif _belongs_to_a_page(item.name, items, nested=bool(steps)):
                context.skip("folder(s) of a saved page's parts")
            elif (real := path.resolve()) not in above:
                context.check_inside(path, root)
                yield from walk(path, (*steps, item.name), (*above, real))

    real_root = root.resolve()
    return walk(root, (), (real_root, *real_root.parents))


def _items(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            return sorted(items, key=lambda item: item.name)
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error


def _belongs_to_a_page(name: str, siblings: list[os.DirEntry[str]], *, nested: bool) -> bool:
    """A page may have been renamed since it was saved, so any page beside the folder will do."""
    found = _BROWSER_FOLDER.fullmatch(name)
    return found is not None and any(
        item.name.lower().endswith(HTML_SUFFIXES) and (nested or item.name.startswith(found[1]))
        for item in siblings
    )


def _is_page(path: Path) -> bool:
    if PAGE_SUFFIX.search(path.name):
        return True
    if _NOT_A_PAGE.search(path.name) or is_database(path):
        return False
    with closing(read_chunks(path, MAX_STREAM_BYTES)) as chunks:
        return not is_binary(next(chunks, b""))
