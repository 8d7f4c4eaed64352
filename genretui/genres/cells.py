"""Genre tags as taggers and services write them: numbers, lists, synonyms and junk.

Only tags are tidied. A label that a user chose is never split or respelt.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from genretui.core import cells
from genretui.core.names import search_key
from genretui.genres.tree import GenreTree, builtin_tree, spelling_key

_ID3_NUMBER = re.compile(r"^\s*[0-9]{1,3}\s*$|\((?:[0-9]{1,3}|RX|CR)\)")
_ADVERTISEMENT = re.compile(
    r"www\.|https?:|@|\w\.(com|net|org|info|ru|to|cc|me|pk|example)\b|\b(ripped|encoded|tagged) by"
    r"|kbps|mp3|download",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(unknown|no|default|general|unclassifiable|generalunclassifiable)?(genre|music)?|others?|none"
    r"|misc(ellaneous)?|na|null|undefined|unspecified|various|unbekannt|sonstige|andere|inconnu"
    r"|autres?|desconocido|otros?|outros?|[0-9]+"
)
_MOST_PARTS = 4  # Of a name such as "Folk, World, & Country".
_LONGEST_NAME = 60


def genres_in(cell: str, tree: GenreTree | None = None) -> list[str]:
    """The genres in a tag, as they are spelt there. Junk gives none."""
    tree = tree or builtin_tree()
    text = _ID3_NUMBER.sub(_id3_genre, html.unescape(cell)).replace("\0", ";").replace("\\\\", ";")
    genres: dict[str, str] = {}
    for part in cells.split(text, ";|\n"):
        if not _ADVERTISEMENT.search(part) and not _is_junk(part):
            for listed in _split(part, ",", tree):
                for name in map(_trimmed, _split(listed, "/", tree)):
                    if not _is_junk(name) and len(name) <= _LONGEST_NAME:
                        genres.setdefault(_key(name, tree), name)
    return list(genres.values())


class Spellings:
    """Gives each genre one spelling: the library's own, or else the commonest in the tags."""

    def __init__(self, own: Iterable[str] = (), tree: GenreTree | None = None) -> None:
        self._tree = tree or builtin_tree()
        self._own = {_key(name, self._tree): name for name in own}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def count(self, name: str, times: int = 1) -> str:
        """Notes a use of this spelling, and returns the key that all its spellings share."""
        key = _key(name, self._tree)
        self._counts[key][name] += times
        return key

    def commonest(self, key: str) -> str:
        counts = self._counts[key]
        return self._own.get(key) or min(
            counts, key=lambda name: (-counts[name], name != key, not name.istitle(), name)
        )


def _key(name: str, tree: GenreTree) -> str:
    return tree.spelling(name) or spelling_key(name)


def _id3_genre(number: re.Match[str]) -> str:
    return f";{_id3_genres().get(number[0].strip().strip('()').lstrip('0') or '0', '')};"


@cache
def _id3_genres() -> dict[str, str]:
    """By ID3v1's numbers, with Winamp's additions. Those past the list, such as 255, mean none."""
    names = Path(__file__).with_name("id3.txt").read_text(encoding="utf-8").splitlines()
    return {str(number): name for number, name in enumerate(names)}


def _split(text: str, separator: str, tree: GenreTree) -> Iterator[str]:
    """At each separator that is not part of a known name."""
    parts = text.split(separator)
    start = 0
    while start < len(parts):
        runs = range(min(start + _MOST_PARTS, len(parts)), start + 1, -1)
        end = next((e for e in runs if tree.knows(separator.join(parts[start:e]))), start + 1)
        if not _is_junk(name := separator.join(parts[start:end])):
            yield name
        start = end


def _trimmed(name: str) -> str:
    name = " ".join(name.split()).strip(' .,:_-*"[]<>{}').removeprefix("& ")
    return name[1:-1] if name[:1] + name[-1:] in ("''", "()") else name


def _is_junk(name: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(re.sub(r"[\W_]+", "", search_key(name))))
