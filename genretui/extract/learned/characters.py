"""Counts of characters and hashes of words, for all the lines of a page at once."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LOWER, UPPER, WIDE, DIGIT, STOP, COMMA, COLON, QUOTE, BRACKET, DOTS, MARK, SYMBOL, SPACE = range(13)
"""Kinds of character. Letters without case count as lower case; a wide one is a whole syllable."""
KINDS = SPACE + 1
HASH_BITS = 18

_PUNCTUATION = {
    STOP: ".!?。！？।؟۔",
    COMMA: ",;、，；،",
    COLON: ":：",
    QUOTE: "\"'‘’“”„「」",
    BRACKET: "()[]（）",
    DOTS: "…",
    MARK: "©@",
    SPACE: " \t\r\n",
}
_WIDE_RANGES = ((0x3040, 0xD7A4), (0xF900, 0xFB00))
_LAST_CODE = 0xFFFF
_STEM_BYTES = 6
_STEM_MASKS = np.array([256**length - 1 for length in range(_STEM_BYTES + 1)], np.uint64)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@cache
def _tables() -> tuple[Array, Array]:
    """For each code point: its kind, and the low byte of its lower case."""
    kinds = np.full(_LAST_CODE + 1, SYMBOL, np.uint8)
    folded = np.arange(_LAST_CODE + 1).astype(np.uint8)
    for code in range(0x2000):
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Lu":
            kinds[code], folded[code] = UPPER, ord(character.lower()[0]) & 0xFF
        elif category[0] in "LM":
            kinds[code] = LOWER
        elif category == "Nd":
            kinds[code], folded[code] = DIGIT, ord("0")
    for start, stop in _WIDE_RANGES:
        kinds[start:stop] = WIDE
    for kind, characters in _PUNCTUATION.items():
        kinds[list(map(ord, characters))] = kind
    return kinds, folded


class Lines:
    """Many strings as one array of characters."""

    def __init__(self, lines: list[str]) -> None:
        joined = "\n".join(lines) + "\n" * 8  # A hash reads eight bytes at a time.
        codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.int32).astype(np.intp)
        kinds, folded = _tables()
        self.kinds = kinds.take(codes, mode="clip")
        self.folded = folded.take(codes, mode="clip")
        self.lengths = np.fromiter(map(len, lines), np.intp, len(lines))
        self.stops = (self.lengths + 1).cumsum() - 1
        self.starts = self.stops - self.lengths

    def kind_counts(self) -> Array:
        """(KINDS, lines). Each line counts one space more than it has."""
        cells = np.arange(0, len(self.lengths) * KINDS, KINDS).repeat(self.lengths + 1)
        cells += self.kinds[: len(cells)]
        return np.bincount(cells, minlength=len(self.lengths) * KINDS).reshape(-1, KINDS).T

    def words(self, count: int) -> Array:
        """(count, lines): hashes of each line's first words, padded with 0.

        Only a word's first few letters count, so `comment` and `comments` are the same.
        """
        starts, stops = self._word_edges(self.kinds <= DIGIT)
        return self._hashes(starts, stops, count)

    def names(self, count: int) -> Array:
        """As `words`, for class names: digits are left out and camelCase is split."""
        letters = self.kinds <= UPPER
        humps = np.flatnonzero((self.kinds[1:] == UPPER) & (self.kinds[:-1] == LOWER)) + 1
        starts, stops = (np.sort(np.append(edges, humps)) for edges in self._word_edges(letters))
        return self._hashes(starts, stops, count)

    @staticmethod
    def _word_edges(in_word: Array) -> tuple[Array, Array]:
        changes = in_word.copy()
        changes[1:] ^= in_word[:-1]
        edges = changes.nonzero()[0]
        return edges[::2], edges[1::2]

    def _hashes(self, starts: Array, stops: Array, count: int) -> Array:
        if not len(starts):
            return np.zeros((count, len(self.starts)), np.intp)
        wanted = starts.searchsorted(self.starts) + np.arange(count)[:, None]
        exists = wanted < starts.searchsorted(self.stops)
        starts, stops = starts.take(wanted, mode="clip"), stops.take(wanted, mode="clip")
        eights = np.ndarray(len(self.folded) - 7, "<u8", self.folded.data, strides=1)
        stems = eights[starts] & _STEM_MASKS.take(stops - starts, mode="clip")
        hashes = (stems * _GOLDEN_RATIO >> np.uint64(64 - HASH_BITS)).astype(np.intp)
        found: Array = hashes * exists
        return found
