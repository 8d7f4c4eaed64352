"""LookupResult an artist's names in text."""

import re
from collections.abc import Iterable

from genretui.crawl.sources.wiki.titles import split_title
from genretui.crawl.vocabulary import UNSPACED, folded, unaccented

_LETTER = rf"[^\W_{UNSPACED}]"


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
    return r"[\W_]{0,3}".join(spelt) or re.escape(name)
