"""Comparing an artist's names, and finding them or the titles of its records in text."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256

from genretui.core.crawling import Hints
from genretui.crawl.vocabulary import GENERIC_TITLE, UNSPACED, folded, unaccented

_LETTER = rf"[^\W_{UNSPACED}]"
_QUALIFIED = re.compile(r"(.+?)\s?\(([^()]*)\)")
_AND = re.compile(r"[&+]| '?n'? ")
# What shops add to a title: “(Deluxe Edition)”, “[Disc 1]”, “ - 2011 Remaster”.
_EDITION = re.compile(r"(?<=\S)\s?([(\[]| - ).*")
_WORD = re.compile(r"[^\W_]+")


def split_title(title: str) -> tuple[str, str]:
    """`Low (band)` gives `Low` and `band`."""
    found = _QUALIFIED.fullmatch(title) if title.endswith(")") else None
    return (found[1], found[2]) if found else (title, "")


def same_name(first: str, second: str) -> bool:
    """Blind to case, accents, punctuation, qualifiers, the forms of “and” and a leading “The”."""
    return _comparable(first) == _comparable(second)


def _comparable(title: str) -> str:
    name = _AND.sub("and", folded(split_title(title)[0]).removeprefix("the "))
    return re.sub(r"[\W_]+", "", name) or name


class Works:
    """The titles of albums and tracks in the user's files, which tell namesakes apart.

    A title that is the artist's own name, or that any artist may have, tells nothing.
    """

    def __init__(self, name: str, hints: Hints) -> None:
        self._albums = _distinctive(hints.albums, name)
        # One word may be in any text by chance.
        self._tracks = {title for title in _distinctive(hints.tracks, name) if " " in title.strip()}
        self._tracks -= self._albums

    def __bool__(self) -> bool:
        return bool(self._albums or self._tracks)

    @property
    def has_albums(self) -> bool:
        return bool(self._albums)

    @property
    def digest(self) -> str:
        titles = "\n".join(sorted(self._albums | self._tracks))
        return sha256(titles.encode(errors="replace")).hexdigest()[:12]

    def score(self, text: str) -> int:
        """Two for each album that the text names, and one for each track."""
        if not self:
            return 0
        words = _words(text)
        # A title of one word counts only with its capital.
        capitals = _words(" ".join(word for word in _WORD.findall(text) if not word.islower()))
        albums = (title in (words if " " in title.strip() else capitals) for title in self._albums)
        return 2 * sum(albums) + sum(title in words for title in self._tracks)

    def best(self, texts: Sequence[str]) -> int | None:
        """The place of the text that clearly names the most, if one does."""
        scores = list(map(self.score, texts))
        first, second, *_ = [*sorted(scores, reverse=True), 0, 0]
        return scores.index(first) if first and first >= 2 * second else None


def _distinctive(titles: Iterable[str], name: str) -> set[str]:
    bare = (folded(_EDITION.sub("", title)) for title in titles)
    own = (title for title in bare if not same_name(title, name))
    return {
        _words(title)
        for title in own
        if sum(map(str.isalpha, GENERIC_TITLE.sub("", title).removeprefix("the "))) >= 3
    }


def _words(text: str) -> str:
    """With a space at each end, so that one such text is found in another only as whole words."""
    return f" {' '.join(_WORD.findall(folded(text).replace('&', ' and ')))} "


class Names:
    """Blind to accents, punctuation, “&” for “and”, and a leading “The”."""

    def __init__(self, names: Iterable[str]) -> None:
        bare = (unaccented(split_title(name)[0]).strip() for name in names)
        self._names = sorted({re.sub(r"(?i)^the (?=.{4})", "", name) for name in bare if name})
        spelt = "|".join(map(_any_spelling, sorted(self._names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!{_LETTER})(?:{spelt})(?!{_LETTER})", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        return bool(self._pattern.search(unaccented(text)))

    def are_in_host(self, hostname: str) -> bool:
        return any(re.sub(r"\W", "", folded(name)) in hostname.split(".") for name in self._names)

    def without(self, text: str) -> str:
        return self._pattern.sub(" ", unaccented(text))

    def places(self, text: str) -> list[int]:
        """Where the text names the artist. “Low” does, but “low” is only a word."""
        found = self._pattern.finditer(unaccented(text))
        return [match.start() for match in found if not self._is_plain_word(match[0])]

    def short_mentions(self, text: str) -> int:
        """How often the last word of a name stands alone, as “Dylan” does for Bob Dylan."""
        rest = self.without(text)
        last_words = {name.split()[-1] for name in self._names if " " in name}
        surnames = (word for word in last_words if word.istitle() and len(word) > 2)
        return sum(len(re.findall(rf"\b{re.escape(word)}\b", rest)) for word in surnames)

    def could_mean_anything(self, text: str) -> bool:
        """Whether a name is a single word, or one that this text uses as a plain word."""
        found = self._pattern.findall(unaccented(text))
        return any(" " not in name or self._is_plain_word(name) for name in found)

    def _is_plain_word(self, found: str) -> bool:
        return found.islower() and found not in self._names


def _any_spelling(name: str) -> str:
    words = re.findall(r"[^\W_]+|&", name)
    spelt = ("(?:&|and)" if word.lower() in ("&", "and") else re.escape(word) for word in words)
    return r"[\W_]{0,4}".join(spelt) or re.escape(name)
