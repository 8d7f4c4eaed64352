"""Texts as arrays of word numbers, and the genre names in them.

The built-in model reads English alone, so it has a tokeniser of its own that is several times
quicker than the general one, and that keeps the capitals and punctuation round each word.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from genretui.core.names import search_key
from genretui.core.unicode import normalize
from genretui.engine.model import Bools, Ints

LONGEST_TEXT = 100_000
"""Characters. More text seldom changes an answer."""
MARKS = ",.-/\n\"'():;"
"""The punctuation that is told apart. Any other counts as a space."""

_LATIN_1 = [chr(code) for code in range(256)]
_FOLD = bytes(
    ord(key) if len(key := search_key(char)) == 1 and key.isascii() and key.isalnum() else 32
    for char in _LATIN_1
)
_IS_CAPITAL = np.array([char.isupper() for char in _LATIN_1])
_MARK_NUMBER = np.array([MARKS.find(char) + 1 for char in _LATIN_1], dtype=np.uint8)
_ENDS_PHRASE = np.array([False, *(mark not in "-'" for mark in MARKS)])

Numbers = NDArray[np.int32]


def words_of(text: str) -> list[str]:
    return _encoded(text).translate(_FOLD).decode().split()


def _encoded(text: str) -> bytes:
    """One byte a character. Those outside Latin-1 become "?"."""
    whole = normalize("NFC", text[:LONGEST_TEXT])
    return whole.encode("latin-1", "replace").replace(b"&", b" and ")


@dataclass(frozen=True)
class Scan:
    """The words of some texts, end to end."""

    words: Numbers
    """Each word's place in the vocabulary, or 0 if it has none."""
    capitals: Bools
    marks: NDArray[np.uint8]
    """What follows each word: 1 + its place in `MARKS`, or 0."""
    rows: Ints
    """The text that each word is in."""
    places: Ints
    """How many words of that text come before it."""
    lengths: Ints
    """Of each text, in words."""
    foreign: Ints
    """Each text's characters outside Latin-1."""


class Scanner:
    def __init__(self, vocabulary: Sequence[str], phrases: Sequence[str]) -> None:
        """The vocabulary starts with "", and has every word of the phrases."""
        self._number_of = {word.encode(): number for number, word in enumerate(vocabulary)}
        self._width = len(vocabulary)
        # A trie. A step from a state by a word has the code state × width + word.
        steps: dict[int, int] = {}
        endings: dict[int, int] = {}
        for number, phrase in enumerate(phrases):
            state = 0
            for word in phrase.encode().split():
                code = state * self._width + self._number_of[word]
                state = steps.setdefault(code, len(steps) + 1)
            endings[state] = number
        self._codes = np.array(sorted(steps))
        self._states = np.array([steps[code] for code in self._codes.tolist()])
        self._phrase_at = np.full(len(steps) + 1, -1)
        self._phrase_at[list(endings)] = list(endings.values())
        self._starts_phrase = np.isin(np.arange(self._width), self._codes)

    def scan(self, texts: Sequence[str]) -> Scan:
        encoded = [_encoded(text) for text in texts]
        joined = b"\n".join([b"", *encoded, b""])
        folded = joined.translate(_FOLD)
        inside = np.frombuffer(folded, np.uint8) != 32
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in encoded)]))
        lengths = np.diff(bounds)
        rows = np.repeat(np.arange(len(texts)), lengths)
        raw = np.frombuffer(joined, np.uint8)
        numbers = map(self._number_of.get, folded.split(), repeat(0))
        return Scan(
            words=np.fromiter(numbers, np.int32, len(starts)),
            capitals=_IS_CAPITAL[raw[starts]],
            marks=_MARK_NUMBER[raw[ends]],
            rows=rows,
            places=np.arange(len(rows)) - bounds[rows],
            lengths=lengths,
            foreign=np.array([text.count(b"?") for text in encoded], dtype=np.intp),
        )

    def find_phrases(self, scan: Scan) -> tuple[Ints, Ints, Ints]:
        """The first word, last word and number of each phrase that is not inside a longer one."""
        first = np.flatnonzero(self._starts_phrase[scan.words])
        last, phrases = np.full(len(first), -1), np.full(len(first), -1)
        alive, states, at = np.arange(len(first)), np.zeros(len(first), dtype=np.intp), first
        while len(alive):
            codes = states * self._width + scan.words[at]
            steps = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
            matched = self._codes[steps] == codes
            states = self._states[steps]
            ended = matched & (self._phrase_at[states] >= 0)
            last[alive[ended]], phrases[alive[ended]] = at[ended], self._phrase_at[states[ended]]
            going = matched & ~_ENDS_PHRASE[scan.marks[at]] & (at + 1 < len(scan.words))
            going[going] = scan.places[at[going] + 1] > 0
            alive, states, at = alive[going], states[going], at[going] + 1
        outermost = last > np.maximum.accumulate(np.append(-1, last))[:-1]
        return first[outermost], last[outermost], phrases[outermost]
