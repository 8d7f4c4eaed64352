"""Finding the pages in a folder, among all that browsers and systems leave there."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.files import is_database
from genretui.core.limits import MAX_STREAM_BYTES
from genretui.importing.files import HTML_SUFFIXES, is_binary, read_chunks
from genretui.importing.formats.entries import Remarks

Steps = tuple[str, ...]
"""A path inside the folder."""

PAGE_SUFFIX = re.compile(r"(?<=.)\.([sx]?html|htm|txt|md)(\.gz)?$", re.IGNORECASE)
# A leading dot hides .git, but not ".38 Special" or "...And You Will Know Us".
_CLUTTER = re.compile(
    r"\.[_a-z~#].*|~\$.*|.*\.\w+~|__MACOSX|__pycache__|@eaDir|\$RECYCLE\.BIN|Thumbs\.db"
    r"|desktop\.ini|Icon\r",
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


def find_pages(root: Path, remarks: Remarks) -> Iterator[Steps]:
    """In a fixed order. Links are followed, except back to a folder above."""

    def walk(folder: Path, steps: Steps, above: tuple[Path, ...]) -> Iterator[Steps]:
        items = _items(folder)
        for item in items:
            path = Path(item)
            if _CLUTTER.fullmatch(item.name):
                remarks.skip("hidden file(s)")
            elif not item.is_dir():
                if item.is_file() and _is_page(path):
                    yield (*steps, item.name)
                else:
                    remarks.skip("file(s) of other types")
            elif _belongs_to_a_page(item.name, items, nested=bool(steps)):
                remarks.skip("folder(s) of a saved page's parts")
            elif (real := path.resolve()) not in above:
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
