"""Families and their styles, from `tree.txt`, and what a user's name for a genre means."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.names import search_key

_WORD = re.compile(r"[^\W_]+")
_FIELD = re.compile(r" ([+=~>]) ")
# "Pop/Rock" is two genres, and "Pop Rock" is one.
_LISTED = re.compile(r"\s*(?:[/,;|+]| & )\s*")
_JOINED = re.compile(r"\s+(?:and|or|und|et|y|e)\s+|\s*&\s*", re.IGNORECASE)
_BRACKETED = re.compile(r"\s*[(\[][^)\]]*[)\]]")
_LONGEST_NAME = 6
# Everyday words, which name a genre only when they stand alone.
_WEAK_HEADS = frozenset(
    {"alt", "ballad", "beat", "club", "game", "score", "speech", "traditional", "vocal", "western"}
)


@lru_cache(4096)
def spelling_key(name: str) -> str:
    """Equal for names that differ in case, accents, spaces, hyphens or the way of writing "and".

    Commas and slashes count, since "Pop/Rock" is not "Pop Rock".
    """
    parts = name.replace(",", "/").split("/")
    return "/".join("".join(_words(part)) for part in parts) or name


def _words(name: str) -> list[str]:
    words = _WORD.findall(search_key(name).replace("&", " and "))
    return ["and" if word == "n" else word for word in words]


@dataclass(frozen=True)
class GenreTree:
    families: tuple[str, ...]
    parents: Mapping[str, tuple[str, ...]]
    """Of every genre. A style's first parent leads to its family."""
    spellings: Mapping[str, str]
    """From each name and each other spelling of it, as written, to the genre."""
    kindred: Mapping[str, tuple[str, ...]]
    """From kindred names and headings, as written, to the genres that they stand for."""
    _by_key: Mapping[str, tuple[tuple[str, ...], bool]]
    """The genres of each key, and whether it is a true spelling."""

    @property
    def names(self) -> list[str]:
        """Every family and style, in the order of the file."""
        return list(self.parents)

    def spelling(self, name: str) -> str | None:
        """The genre of which this is a true spelling: `RnB` is R&B, but `Urban` is only kin."""
        genres, is_spelling = self._look_up(name)
        return genres[0] if is_spelling else None

    def knows(self, name: str) -> bool:
        """Whether the name is listed as a whole, so that it should not be split."""
        return bool(self._look_up(name)[0])

    def read(self, name: str) -> tuple[str, ...]:
        """The genres that a name stands for: several for a union, and none if it is unknown."""
        if genres := self._look_up(name)[0]:
            return genres
        if (bare := _BRACKETED.sub("", name)) != name:
            return self.read(bare)
        for separator in (_LISTED, _JOINED):
            if len(parts := separator.split(name)) > 1:
                return tuple(dict.fromkeys(genre for part in parts for genre in self.read(part)))
        return self._head(_words(name))

    def family(self, name: str) -> str | None:
        """The family of a name; for a union, that of its first part."""
        genre = next(iter(self.read(name)), None)
        while genre is not None and genre not in self.families:
            genre = next(iter(self.parents[genre]), None)
        return genre

    def ancestors(self, name: str) -> tuple[str, ...]:
        """The genres that a name stands for, and then all that lie above them, nearest first."""
        found = list(self.read(name))
        for genre in found:
            found.extend(parent for parent in self.parents[genre] if parent not in found)
        return tuple(found)

    def within(self, name: str, broader: str) -> bool:
        """Whether an artist of the first genre is also of the second."""
        if spelling_key(name) == spelling_key(broader):
            return True
        # "Swedish doom metal" is read as Doom Metal, but does not hold all of it.
        parts = [broader] if self.knows(broader) else _LISTED.split(broader)
        held = {genre for part in parts for genre in self._look_up(part)[0]}
        return not held.isdisjoint(self.ancestors(name))

    def extended(
        self, aliases: Mapping[str, str] | None = None, parents: Mapping[str, str] | None = None
    ) -> "GenreTree":
        """With a user's other names for genres, and the genres that theirs lie under.

        Both outrank the built-in ones, and may name genres that the tree lacks.
        """
        if not aliases and not parents:
            return self
        above, spellings, by_key = dict(self.parents), dict(self.spellings), dict(self._by_key)
        tree = replace(self, parents=above, spellings=spellings, _by_key=by_key)

        def spell(name: str, genre: str) -> None:
            spellings[name] = genre
            by_key[spelling_key(name)] = (genre,), True

        def genre_for(name: str) -> str:
            if (genre := tree.spelling(name)) is None:
                genre, above[name] = name, tree.read(name)
                spell(name, name)
            return genre

        for alias, name in (aliases or {}).items():
            spell(alias, genre_for(name))
        for name, parent_name in (parents or {}).items():
            genre, parent = genre_for(name), genre_for(parent_name)
            if genre in tree.ancestors(parent):
                raise InputError(f"“{name}” cannot lie under “{parent_name}”, which is part of it.")
            above[genre] = (parent,)
        return tree

    def _look_up(self, name: str) -> tuple[tuple[str, ...], bool]:
        key, unknown = spelling_key(name), ((), False)
        return self._by_key.get(key) or self._by_key.get(key.removesuffix("music"), unknown)

    def _head(self, words: list[str]) -> tuple[str, ...]:
        """The longest known ending, as in "Swedish doom metal", or else start: "rock argentino"."""
        lengths = range(min(len(words) - 1, _LONGEST_NAME), 0, -1)
        for part in [words[-n:] for n in lengths] + [words[:n] for n in lengths]:
            phrase = " ".join(part)
            if phrase not in _WEAK_HEADS and (genres := self._look_up(phrase)[0]):
                return genres
        return ()


def parse_tree(text: str) -> GenreTree:
    """The format is described at the top of `tree.txt`."""
    families: list[str] = []
    parents: dict[str, tuple[str, ...]] = {}
    spellings: dict[str, str] = {}
    kindred: dict[str, tuple[str, ...]] = {}
    path: list[str] = []
    for depth, name, lists in _lines(text):
        if name.startswith("* "):
            kindred |= dict.fromkeys([name[2:], *lists.get("=", ())], lists[">"])
            continue
        path[depth:] = [name]
        if not depth:
            families.append(name)
        parents[name] = (*path[-2:-1], *lists.get("+", ()))
        spellings |= dict.fromkeys([name, *lists.get("=", ())], name)
        kindred |= dict.fromkeys(lists.get("~", ()), (name,))
    by_key = {spelling_key(name): (genres, False) for name, genres in kindred.items()}
    by_key |= {spelling_key(name): ((genre,), True) for name, genre in spellings.items()}
    return GenreTree(tuple(families), parents, spellings, kindred, by_key)


def _lines(text: str) -> Iterator[tuple[int, str, dict[str, tuple[str, ...]]]]:
    for line in text.splitlines():
        if line.strip() and not line.startswith("#"):
            name, *fields = _FIELD.split(line.strip())
            items = (tuple(field.split("; ")) for field in fields[1::2])
            depth = (len(line) - len(line.lstrip())) // 2
            yield depth, name, dict(zip(fields[::2], items, strict=True))


@cache
def builtin_tree() -> GenreTree:
    return parse_tree(Path(__file__).with_name("tree.txt").read_text(encoding="utf-8"))
